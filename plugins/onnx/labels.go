package onnx

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/anole/anole/plugins/onnx/internal/cores"
	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/graph"
	"github.com/anole/anole/plugins/onnx/internal/hub"
	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/ort"
	"github.com/anole/anole/plugins/onnx/internal/pixels"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
	"github.com/anole/anole/sdk"
)

const (
	labelModel  = "google/vit-base-patch16-224"
	labelCommit = "3f49326eb077187dfe1c2a2bb15fbd74e6ab91e3"
)

var (
	labelIdentity = sdk.Model{ID: labelCommit, Name: labelModel, Images: true}
	labelConfig   = hub.File{
		Repo: labelModel, Commit: labelCommit, Name: "config.json", Size: 69665,
		Sum: "abdf73cc4ce79495a83f32a8c9265daa7a1363f5a3efa4704c88a6e7f45ad19d",
	}
	labelWeights = hub.File{
		Repo: labelModel, Commit: labelCommit, Name: "model.safetensors", Size: 346293852,
		Sum: "1cea07110a4a47edc51420b2dda6f3b8b58e7256e8f44b4ea6aa9696162ccb5d",
	}
	// Cropping to the central square keeps shapes true, and gives steadier labels than squeezing the whole picture.
	labelPreprocessor = pixels.Preprocessor{
		Side: graph.ViTSide, Shortest: graph.ViTSide,
		Mean: [3]float32{0.5, 0.5, 0.5}, Std: [3]float32{0.5, 0.5, 0.5},
	}
)

// labeller captions a picture with the likeliest of ImageNet's thousand labels.
type labeller struct {
	preparer preparer
	lane     *cores.Lane

	mu      sync.Mutex
	session *ort.Session
	// names has a list of synonyms for each of the classifier's outputs.
	names map[int]string
}

func labelsCaptioner() sdk.Captioner {
	l := &labeller{lane: cores.NewLane()}
	settings := []sdk.Setting{{
		Name: "model", Type: sdk.String, Default: labelModel, Choices: []string{labelModel},
		Description: "The classifier.",
	}, {
		Name: "labels", Type: sdk.Integer, Default: 10, Range: []float64{1, 50},
		Description: "Labels in a caption.",
	}}
	known := sdk.KnownModel{
		Name: labelModel, Images: true, Bytes: labelWeights.Size, Description: "Labels for photographs",
	}
	return sdk.Captioner{
		Info: sdk.Info{
			Name:        "labels",
			Description: "Names what a photograph most likely shows, with a model on this machine.",
			Settings:    settings,
			Models:      []sdk.KnownModel{known},
			Prepare:     func(_ sdk.Settings, goal sdk.Goal) (sdk.Status, error) { return l.preparer.prepare(l, goal) },
		},
		Caption: l.caption,
	}
}

func (*labeller) locate() (config string, model transformer.Model, _ error) {
	config, hasConfig := labelConfig.Find()
	weights, hasWeights := labelWeights.Find()
	if !hasConfig || !hasWeights {
		return "", model, missingModel(labelModel)
	}
	return config, graph.ViT(weights), nil
}

func (l *labeller) inspect() (sdk.Model, error) {
	_, _, err := l.locate()
	return labelIdentity, cmp.Or(ort.Supported(), err, findRuntime(acceptWithoutLoading))
}

func (l *labeller) load() (sdk.Model, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session != nil {
		return labelIdentity, nil
	}
	config, model, err := l.locate()
	err = cmp.Or(ort.Supported(), err, findRuntime(ort.Start))
	if err != nil {
		return labelIdentity, err
	}
	folder, err := graph.Folder(model)
	if err != nil {
		return labelIdentity, err
	}
	path, err := folder.Find()
	if err != nil {
		return labelIdentity, err
	}
	var labels struct{ ID2Label map[int]string }
	if err := readJSON(config, &labels); err != nil {
		return labelIdentity, err
	}
	l.names = labels.ID2Label
	inputs := []onnxfile.Port{{Name: "pixel_values", Type: onnxfile.Float32}}
	l.session, err = ort.Open(path, inputs, "logits", ort.AsWritten)
	return labelIdentity, err
}

func readJSON(path string, into any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (l *labeller) fetch(report download.Report) error {
	return fetchWithRuntime(report, func() error {
		for _, f := range []hub.File{labelConfig, labelWeights} {
			if err := f.Fetch(report); err != nil {
				return err
			}
		}
		_, model, err := l.locate()
		if err != nil {
			return err
		}
		folder, err := graph.Folder(model)
		if err != nil {
			return err
		}
		return folder.Write(report)
	})
}

func (l *labeller) caption(settings sdk.Settings, pictures []sdk.Image) ([]sdk.Caption, error) {
	if err := l.preparer.await(l); err != nil {
		return nil, err
	}
	captions := make([]sdk.Caption, len(pictures))
	l.lane.Each(len(pictures), func(i int) {
		captions[i].Text, captions[i].Err = l.label(pictures[i], settings.Int("labels"))
	})
	return captions, nil
}

func (l *labeller) label(picture sdk.Image, count int) (string, error) {
	values, err := labelPreprocessor.Read(picture)
	if err != nil {
		return "", err
	}
	shape := []int64{1, 3, graph.ViTSide, graph.ViTSide}
	logits, err := l.session.Run(ort.Inputs{"pixel_values": {Shape: shape, Floats: values}})
	if err != nil {
		return "", err
	}
	order := make([]int, len(logits.Floats))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(logits.Floats[b], logits.Floats[a]) })
	names := make([]string, count)
	for i := range names {
		names[i] = l.names[order[i]]
	}
	return strings.Join(names, "; "), nil
}
