// Package transformer reads a model of the BERT family from the files that its authors publish. Package encoder runs
// what it reads, and package graph writes it out for ONNX Runtime. architecture.go lists the supported architectures.
package transformer

import (
	"fmt"
	"strings"

	"github.com/anole/anole/plugins/onnx/internal/digest"
)

// revision is part of every model's ID. It must go up with any change that makes new vectors unfit to be compared
// with stored ones, and every database must then be embedded again.
const revision = 2

// Model is all that decides a network's results.
type Model struct {
	Config
	// Weights is the path of a safetensors file.
	Weights string
	Int8    bool
	// Classifier makes the network give one score, and not each token's state.
	Classifier bool
}

// Fingerprint is a hash of the model, wherever its weights are and whatever runs it.
func (m Model) Fingerprint() (string, error) {
	sum, err := digest.File(m.Weights)
	// Databases store a hash of this. A new field may be written only for the
	// models that have it, or every one of them would have to be rebuilt.
	shape := fmt.Sprintln(m.Type, m.Vocabulary, m.Width, m.Inner, m.Layers, m.Heads,
		m.Positions, m.TokenTypes, m.Activation, m.Epsilon, m.FirstPosition, m.Labels)
	facts := fmt.Appendf(nil, "%d %s {%s} %t %t", revision, sum, strings.TrimSpace(shape), m.Int8, m.Classifier)
	return digest.Bytes(facts), err
}
