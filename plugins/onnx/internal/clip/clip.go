// Package clip runs a CLIP model in the layout of transformers.js, which has one ONNX graph for text and one for
// pictures. Begin with [Read] and [Model.Embed].
package clip

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"sync"

	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/ort"
	"github.com/anole/anole/plugins/onnx/internal/pixels"
	"github.com/anole/anole/sdk"
)

const (
	// window is the most tokens of a text that CLIP reads at once, without the start and end tokens.
	window = 75
	// longestWord is in bytes. It is more than a window holds, and bounds the work of merging.
	longestWord = 1000
)

const (
	configFile       = "config.json"
	preprocessorFile = "preprocessor_config.json"
	tokenizerFile    = "tokenizer.json"
)

// Files names the files of a model at one precision, the small ones first. Their order is a part of the model's ID.
func Files(quantized bool) []string {
	return []string{
		configFile, preprocessorFile, tokenizerFile, graphFile("text", quantized), graphFile("vision", quantized),
	}
}

func graphFile(tower string, quantized bool) string {
	if quantized {
		return "onnx/" + tower + "_model_quantized.onnx"
	}
	return "onnx/" + tower + "_model.onnx"
}

// Model is safe for concurrent use. Each half loads when it is first needed, so a
// server that only answers questions never holds the one for pictures.
type Model struct {
	ID         string
	Dimensions int

	preprocessor pixels.Preprocessor
	tokenizer    func() (*bpe, error)
	text, vision func() (*ort.Session, error)
}

// Read describes a model from the paths of its [Files]. The runtime must be started before it is run.
func Read(paths map[string]string, quantized bool) (*Model, error) {
	var sums []byte
	for _, name := range Files(quantized) {
		sum, err := digest.File(paths[name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		sums = append(sums, sum...)
	}

	var config struct {
		Dimensions int `json:"projection_dim"`
	}
	if err := readJSON(paths[configFile], &config); err != nil {
		return nil, fmt.Errorf("%s: %w", configFile, err)
	}
	preprocessor, err := readPreprocessor(paths[preprocessorFile])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", preprocessorFile, err)
	}

	lazyTower := func(name, output string) func() (*ort.Session, error) {
		path := paths[graphFile(name, quantized)]
		return sync.OnceValues(func() (*ort.Session, error) { return openTower(path, output) })
	}
	return &Model{
		ID:           "clip-" + digest.Bytes(sums)[:24],
		Dimensions:   cmp.Or(config.Dimensions, 512),
		preprocessor: preprocessor,
		tokenizer:    sync.OnceValues(func() (*bpe, error) { return readTokenizer(paths[tokenizerFile]) }),
		text:         lazyTower("text", "text_embeds"),
		vision:       lazyTower("vision", "image_embeds"),
	}, nil
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// readPreprocessor takes the values of OpenAI's original CLIP for those that the file leaves out.
func readPreprocessor(path string) (pixels.Preprocessor, error) {
	config := struct {
		Size     json.RawMessage
		CropSize json.RawMessage `json:"crop_size"`
		Mean     [3]float32      `json:"image_mean"`
		Std      [3]float32      `json:"image_std"`
	}{Mean: [3]float32{0.48145466, 0.4578275, 0.40821073}, Std: [3]float32{0.26862954, 0.26130258, 0.27577711}}
	err := readJSON(path, &config)
	return pixels.Preprocessor{
		Side: side(config.CropSize), Shortest: side(config.Size), Bicubic: true, Mean: config.Mean, Std: config.Std,
	}, err
}

// side reads a size, which is a number in older files and an object in newer ones.
func side(size json.RawMessage) (n int) {
	const usual, largest = 224, 2048
	var sides map[string]int
	if json.Unmarshal(size, &n) != nil && json.Unmarshal(size, &sides) == nil {
		n = cmp.Or(sides["shortest_edge"], sides["height"])
	}
	if n <= 0 {
		return usual
	}
	return min(n, largest)
}

// openTower loads one half of the model, which CLIP calls a tower: the text encoder or the image encoder.
func openTower(path, output string) (*ort.Session, error) {
	signature, err := onnxfile.ReadSignature(path)
	if err != nil {
		return nil, err
	}
	return ort.Open(path, signature.Inputs, output, ort.Optimized)
}

// Embed returns one window for a picture, and as many as a text needs.
func (m *Model) Embed(input sdk.Input) ([]sdk.Window, error) {
	if input.Image == nil {
		return m.embedText(input.Text)
	}
	vision, err := m.vision()
	if err != nil {
		return nil, err
	}
	values, err := m.preprocessor.Read(*input.Image)
	if err != nil {
		return nil, err
	}
	side := int64(m.preprocessor.Side)
	out, err := vision.Run(ort.Inputs{"pixel_values": {Shape: []int64{1, 3, side, side}, Floats: values}})
	return []sdk.Window{{Vector: out.Floats}}, err
}

func (m *Model) embedText(text string) (windows []sdk.Window, _ error) {
	t, err := m.tokenizer()
	if err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	tower, err := m.text()
	if err != nil {
		return nil, err
	}
	// An empty text gets one window too.
	for start := 0; start < len(text) || windows == nil; {
		ids, end := t.nextWindow(text, start)
		out, err := tower.Run(ort.TextInputs(ids, 0))
		if err != nil {
			return nil, err
		}
		windows = append(windows, sdk.Window{Range: sdk.Range{Start: start, End: end}, Vector: out.Floats})
		start = end
	}
	return windows, nil
}
