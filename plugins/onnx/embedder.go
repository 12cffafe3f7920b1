package onnx

import (
	"github.com/anole/anole/plugins/onnx/internal/cores"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// embedder serves every sentence model that it is asked for.
type embedder struct {
	modelCache[*sentence.Encoder]
	lanes lanes
}

// lanes keep queries apart from passages, so that a search never queues behind an ingest.
type lanes struct{ queries, passages *cores.Lane }

func newLanes() lanes { return lanes{queries: cores.NewLane(), passages: cores.NewLane()} }

func (l lanes) of(purpose sdk.Purpose) *cores.Lane {
	if purpose == sdk.Query {
		return l.queries
	}
	return l.passages
}

func newEmbedder() *embedder {
	e := &embedder{lanes: newLanes()}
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
	return encoder.Embed(e.lanes.of(purpose), purpose, inputs), nil
}
