// Package sentence embeds text with a sentence-transformers model in ONNX form.
package sentence

import (
	"fmt"
	"path/filepath"

	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/ort"
)

// Spec is a model on disk: its files, and how to use them.
type Spec struct {
	// Graph is the path of the ONNX file.
	Graph string
	// Tokenizer is the path of a tokenizer.json or a vocab.txt. TokenizerConfig
	// is the path of the tokenizer_config.json that goes with a vocab.txt, if any.
	Tokenizer, TokenizerConfig string
	// Dimensions is zero if only a run can tell.
	Dimensions int
	Recipe
}

// Recipe is everything but files that decides a text's vector.
type Recipe struct {
	// Window is the most tokens that the model reads, with the two around a text.
	Window  int
	Pooling Pooling
	// QueryPrompt and PassagePrompt go before a text.
	QueryPrompt, PassagePrompt string
	// SkipPrompt leaves the prompt's tokens out of the pooling.
	SkipPrompt bool
	Lowercase  bool
}

// revision must go up with any change to this code that moves a vector, such
// as how context and text are joined.
const revision = 1

// Fingerprint is a hash of all that decides the vectors, and of nothing else:
// not where the files are, nor what the model is called.
func (s Spec) Fingerprint() (string, error) {
	sig, err := ort.ReadSignature(s.Graph)
	if err != nil {
		return "", fmt.Errorf("%s: %w", filepath.Base(s.Graph), err)
	}
	files := []string{s.Graph, s.Tokenizer}
	if s.TokenizerConfig != "" {
		files = append(files, s.TokenizerConfig)
	}
	for _, name := range sig.DataFiles {
		if !filepath.IsLocal(name) {
			return "", fmt.Errorf("%s keeps weights outside its folder, in %s", filepath.Base(s.Graph), name)
		}
		files = append(files, filepath.Join(filepath.Dir(s.Graph), name))
	}
	// Databases store the result. A new field may be written only when it is
	// set, or every one of them would have to be rebuilt.
	facts := fmt.Appendf(nil, "%d %d %s %q %q %t %t",
		revision, s.Window, s.Pooling, s.QueryPrompt, s.PassagePrompt, s.SkipPrompt, s.Lowercase)
	for _, path := range files {
		sum, err := digest.File(path)
		if err != nil {
			return "", err
		}
		facts = append(facts, " "+sum...)
	}
	return digest.Bytes(facts), nil
}
