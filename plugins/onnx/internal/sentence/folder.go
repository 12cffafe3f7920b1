package sentence

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

// WeightsFile is the name of a model's weights.
const WeightsFile = "model.safetensors"

// Files gives the path of a model's file from its name in the layout that sentence-transformers saves, or "" if the
// model has no such file.
//
// What the files leave out gets that library's default: mean pooling, and a window as long as the model allows.
type Files func(name string) string

// Folder returns the files in a folder.
func Folder(dir string) Files {
	return func(name string) string {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return ""
		}
		return path
	}
}

// ReadWeights reads how to use a model from its safetensors. It does not open
// them, so it can refuse a model whose weights are not here yet.
func (f Files) ReadWeights(task Task, quantized bool) (Spec, error) {
	configPath := f("config.json")
	if configPath == "" {
		return Spec{}, errors.New("it has no config.json")
	}
	data, err := os.ReadFile(configPath)
	if err != nil {
		return Spec{}, err
	}
	config, err := transformer.ParseConfig(data)
	switch {
	case err != nil:
		return Spec{}, err
	case task == Ranking && config.Labels != 1:
		return Spec{}, errScoreCount(config.Labels)
	case task == Ranking && !config.HasHead():
		return Spec{}, fmt.Errorf("a cross-encoder of the type %s is not run from its weights", config.Type)
	case task == Embedding && config.Labels > 0 && f("1_Pooling/config.json") == "":
		return Spec{}, errClassifier
	}
	s, err := f.read(task == Embedding)
	s.Transformer = &transformer.Model{
		Config: config, Weights: f(WeightsFile), Int8: quantized, Classifier: task == Ranking,
	}
	s.Window = min(s.Window, config.Window())
	if task == Embedding {
		s.Dimensions = cmp.Or(s.Dimensions, config.Width)
	}
	return s, err
}

// ReadGraph reads how to use a model from the given ONNX file.
func (f Files) ReadGraph(task Task, graph string) (Spec, error) {
	sig, err := onnxfile.ReadSignature(graph)
	if err != nil {
		return Spec{}, fmt.Errorf("%s: %w", filepath.Base(graph), err)
	}
	return f.ReadSignature(task, graph, sig)
}

// UsualSignature is that of most exports for a task.
func UsualSignature(task Task) onnxfile.Signature {
	output := "last_hidden_state"
	if task == Ranking {
		output = scoreOutput
	}
	return onnxfile.Signature{Outputs: []onnxfile.Port{{Name: output}}}
}

// ReadSignature is [Files.ReadGraph] for a graph that need not be here yet.
func (f Files) ReadSignature(task Task, graph string, sig onnxfile.Signature) (Spec, error) {
	output, err := choosePorts(sig, task)
	if err != nil {
		return Spec{}, fmt.Errorf("%s: %w", filepath.Base(graph), err)
	}
	s, err := f.read(task == Embedding && output.Name != pooledOutput)
	s.Graph = graph
	if task == Embedding && len(output.Shape) > 0 {
		s.Dimensions = cmp.Or(s.Dimensions, int(output.Shape[len(output.Shape)-1]))
	}
	return s, err
}

// read reads everything but the network: the tokenizer's name, the window and the prompts. It also reads the pooling
// and the steps after it, if the network does not include them.
func (f Files) read(needsPooling bool) (Spec, error) {
	s := Spec{Tokenizer: f("tokenizer.json"), Params: Params{Pooling: Mean}}
	if s.Tokenizer == "" {
		s.Tokenizer = f("vocab.txt")
	}
	var err error
	switch {
	case s.Tokenizer == "":
		err = errors.New("it has neither tokenizer.json nor vocab.txt")
	case filepath.Ext(s.Tokenizer) == ".txt":
		s.TokenizerConfig = f("tokenizer_config.json")
	}
	if needsPooling {
		err = cmp.Or(s.readModules(f), err)
	}
	return s, cmp.Or(err, s.readWindow(f), s.readPrompts(f))
}

// decode reads a JSON file into each target. A missing file leaves them alone.
func (f Files) decode(name string, targets ...any) error {
	path := f(name)
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, target := range targets {
		if err := json.Unmarshal(data, target); err != nil {
			return fmt.Errorf("%s is damaged: %w", name, err)
		}
	}
	return nil
}
