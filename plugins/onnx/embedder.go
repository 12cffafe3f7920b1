package onnx

import (
	"github.com/anole/anole/plugins/onnx/internal/cores"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// embedder serves every sentence model that it is asked for.
type embedder struct {
	shelf[*sentence.Encoder]
	// A query has its own lane, so it never queues behind an ingest.
	queries, passages *cores.Lane
}

func newEmbedder() *embedder {
	e := &embedder{queries: cores.NewLane(), passages: cores.NewLane()}
	e.task = sentence.Embedding
	e.open = func(spec sentence.Spec) (*sentence.Encoder, int, error) {
		encoder, err := sentence.OpenEncoder(spec)
		if err != nil {
			return nil, 0, err
		}
		return encoder, encoder.Dimensions, nil
	}
	return e
}

func (e *embedder) embed(settings sdk.Settings, purpose sdk.Purpose, inputs []sdk.Input) ([]sdk.Embedding, error) {
	encoder, err := e.loaded(settings)
	if err != nil {
		return nil, err
	}
	lane := e.passages
	if purpose == sdk.Query {
		lane = e.queries
	}
	return encoder.Embed(lane, purpose, inputs), nil
}
