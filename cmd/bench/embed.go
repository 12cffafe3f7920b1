package main

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/anole/anole/plugins/onnx"
	"github.com/anole/anole/sdk"
)

// embedBatch is how many texts go into one call. An interrupt is noticed between calls.
const embedBatch = 250

// stockEmbedder is called directly, without an engine or a worker.
var stockEmbedder = onnx.Module().Embedders[0]

// loadModel downloads and loads an embedding model. Prepare must be polled until it names the model.
func loadModel(ctx context.Context, embedder sdk.Embedder, settings sdk.Settings) error {
	for ctx.Err() == nil {
		status, err := embedder.Prepare(settings, sdk.Fetch)
		if err != nil || status.Model != nil {
			return err
		}
	}
	return ctx.Err()
}

func embedderInputs(texts []string) []sdk.Input {
	inputs := make([]sdk.Input, len(texts))
	for i, text := range texts {
		inputs[i].Text = text
	}
	return inputs
}

// embedTexts returns a unit vector for each text. That of a long text is the mean of its windows' vectors.
func embedTexts(ctx context.Context, settings sdk.Settings, purpose sdk.Purpose, texts []string) ([][]float32, error) {
	if err := loadModel(ctx, stockEmbedder, settings); err != nil {
		return nil, err
	}
	var vectors [][]float32
	for batch := range slices.Chunk(texts, embedBatch) {
		embeddings, err := stockEmbedder.Embed(settings, purpose, embedderInputs(batch))
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, e := range embeddings {
			if e.Err != nil {
				return nil, e.Err
			}
			sum := e.Windows[0].Vector
			for _, window := range e.Windows[1:] {
				for i, x := range window.Vector {
					sum[i] += x
				}
			}
			vectors = append(vectors, unitLength(sum))
		}
	}
	return vectors, nil
}

func unitLength(v []float32) []float32 {
	var squares float32
	for _, x := range v {
		squares += x * x
	}
	factor := float32(1 / math.Sqrt(float64(squares)))
	for i := range v {
		v[i] *= factor
	}
	return v
}
