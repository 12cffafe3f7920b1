// Package sentence runs the two kinds of model that sentence-transformers has: an [Encoder] embeds a text, and a
// [CrossEncoder] scores a pair of texts.
//
// Begin with [Spec], which folder.go and params.go read from a model's files. engine.go then hands it to the built-in
// encoder or to ONNX Runtime.
package sentence

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/plugins/onnx/internal/tokenizer"
	"github.com/anole/anole/plugins/onnx/internal/transformer"
)

// Task is what a model is for.
type Task string

// The two tasks, named as messages call their models.
const (
	Embedding Task = "sentence model"
	Ranking   Task = "cross-encoder"
)

// Spec is a model on disk: its files, and how to use them.
type Spec struct {
	// Graph is the path of an ONNX file that came with the model. Without one,
	// Transformer is set, and the model is run from its weights.
	Graph       string
	Transformer *transformer.Model
	// Packed is the built-in encoder's weights, where the cache cannot hold them.
	Packed []byte
	// Tokenizer is the path of a tokenizer.json or a vocab.txt. TokenizerConfig
	// is the path of the tokenizer_config.json that goes with a vocab.txt, if any.
	Tokenizer, TokenizerConfig string
	// Dense is the layers between the pooling and the vector.
	Dense []Dense
	// Dimensions is zero if only a run can tell.
	Dimensions int
	Params
}

// Params are the settings that, together with the model's files, decide a text's vector.
type Params struct {
	// Window is the most tokens that the model reads, including the [EndTokens].
	Window  int
	Pooling Pooling
	// QueryPrompt and PassagePrompt go before a text.
	QueryPrompt, PassagePrompt string
	// SkipPrompt leaves the prompt's tokens out of the pooling.
	SkipPrompt bool
	Lowercase  bool
}

// EndTokens is how many special tokens frame a text: one before it, and one after it.
const EndTokens = 2

// revision must go up with any change to this code that moves a vector, such
// as how context and text are joined.
const revision = 1

// Fingerprint is a hash of all that decides the vectors, and of nothing else:
// not where the files are, nor what the model is called.
func (s Spec) Fingerprint() (string, error) {
	// Databases store the result. A new field may be written only when it is
	// set, or every one of them would have to be rebuilt.
	facts := fmt.Appendf(nil, "%d %d %s %q %q %t %t",
		revision, s.Window, s.Pooling, s.QueryPrompt, s.PassagePrompt, s.SkipPrompt, s.Lowercase)
	var data []string
	var err error
	if s.Transformer == nil {
		data, err = s.dataFiles()
	} else {
		var sum string
		sum, err = s.Transformer.Fingerprint()
		facts = append(facts, " "+sum...)
	}
	if err != nil {
		return "", err
	}
	for _, d := range s.Dense {
		facts = fmt.Appendf(facts, " dense %t %t", d.Bias, d.Tanh)
		data = append(data, d.Weights)
	}
	for _, path := range append([]string{s.Graph, s.Tokenizer, s.TokenizerConfig}, data...) {
		if path == "" {
			continue
		}
		sum, err := digest.File(path)
		if err != nil {
			return "", err
		}
		facts = append(facts, " "+sum...)
	}
	return digest.Bytes(facts), nil
}

// dataFiles returns the paths of the weights that Graph keeps outside itself.
func (s Spec) dataFiles() (paths []string, err error) {
	sig, err := onnxfile.ReadSignature(s.Graph)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(s.Graph), err)
	}
	for _, name := range sig.DataFiles {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s keeps weights outside its folder, in %s", filepath.Base(s.Graph), name)
		}
		paths = append(paths, filepath.Join(filepath.Dir(s.Graph), name))
	}
	return paths, nil
}

// ReadTokenizer loads the model's tokenizer, and needs none of its other files.
func (s Spec) ReadTokenizer() (tokenizer.Tokenizer, error) {
	data, err := os.ReadFile(s.Tokenizer)
	if err != nil {
		return nil, err
	}
	var config []byte
	if s.TokenizerConfig != "" {
		config, err = os.ReadFile(s.TokenizerConfig)
		if err != nil {
			return nil, err
		}
	}
	var t tokenizer.Tokenizer
	if filepath.Ext(s.Tokenizer) == ".txt" {
		t, err = tokenizer.ParseVocab(data, config, s.Lowercase)
	} else {
		t, err = tokenizer.Parse(data, s.Lowercase)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(s.Tokenizer), err)
	}
	return t, nil
}
