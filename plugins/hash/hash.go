// Package hash is an embedder that needs no model. It hashes words into a
// vector, so texts are close when they share words, whatever they mean.
package hash

import (
	"math"
	"slices"
	"strconv"

	"github.com/anole/anole/plugins/internal/setting"
	"github.com/anole/anole/sdk"
)

const (
	// version is part of the model's ID. It must change whenever the vectors do.
	version = "1"

	// contextWeight keeps the title and headings, which many chunks share,
	// from drowning a chunk's own words.
	contextWeight = 0.5
)

var dimensionsSetting = sdk.Setting{
	Name:        "dimensions",
	Type:        sdk.Integer,
	Description: "Length of the vectors. Fewer words collide in longer ones.",
	Default:     384,
	Range:       []float64{8, 8192},
}

// Embedder returns the "hash" embedder.
func Embedder() sdk.Embedder {
	return sdk.Embedder{
		Info: sdk.Info{
			Name:        "hash",
			Version:     version,
			Description: "Hashes words into vectors. Needs no model, and knows no synonyms.",
			Settings:    []sdk.Setting{dimensionsSetting},
			Prepare:     prepare,
		},
		Embed: embed,
	}
}

func prepare(settings sdk.Settings, _ sdk.Goal) (sdk.Status, error) {
	n, err := setting.Int(settings, dimensionsSetting)
	if err != nil {
		return sdk.Status{}, err
	}
	id := "hash-v" + version + "-" + strconv.Itoa(n)
	return sdk.Status{Model: &sdk.Model{ID: id, Name: "hash", Dimensions: n}}, nil
}

func embed(settings sdk.Settings, _ sdk.Purpose, inputs []sdk.Input) ([]sdk.Embedding, error) {
	n, err := setting.Int(settings, dimensionsSetting)
	if err != nil {
		return nil, err
	}
	out := make([]sdk.Embedding, len(inputs))
	for i, in := range inputs {
		if in.Image != nil {
			out[i].Err = sdk.Errorf(sdk.Unsupported,
				"the hash embedder reads only text; choose a CLIP model for pictures")
			continue
		}
		out[i].Windows = []sdk.Window{{Range: sdk.Range{End: len(in.Text)}, Vector: vector(in, n)}}
	}
	return out, nil
}

// vector adds each word to one dimension, with a sign taken from its hash so
// that collisions cancel out on average.
func vector(in sdk.Input, dimensions int) []float32 {
	v := make([]float32, dimensions)
	add := func(text string, weight float32) {
		forEachWord(text, func(word uint64) {
			i := (word >> 1) % uint64(dimensions)
			if word&1 == 0 {
				v[i] += weight
			} else {
				v[i] -= weight
			}
		})
	}
	add(in.Text, 1)
	add(in.Context, contextWeight)

	// Without words, or with words that cancel, the text as a whole picks a
	// direction: a zero vector has no cosine.
	if !slices.ContainsFunc(v, func(x float32) bool { return x != 0 }) {
		v[hashString(in.Text)%uint64(dimensions)] = 1
	}
	// The square root stops a repeated word from dominating. It is exactly
	// rounded on every machine, which a logarithm is not.
	for i, x := range v {
		v[i] = float32(math.Copysign(math.Sqrt(math.Abs(float64(x))), float64(x)))
	}
	return v
}
