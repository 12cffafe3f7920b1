package onnx

import (
	"github.com/anole/anole/plugins/onnx/internal/cores"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// reranker serves every cross-encoder that it is asked for. It has no deadline
// of its own: the host stops a worker a second after giving up on its call.
type reranker struct {
	modelCache[*sentence.CrossEncoder]
	lane *cores.Lane
}

func newReranker() *reranker {
	r := &reranker{lane: cores.NewLane()}
	r.task = sentence.Ranking
	r.open = func(spec sentence.Spec) (*sentence.CrossEncoder, int, error) {
		encoder, err := sentence.OpenCrossEncoder(spec)
		return encoder, 0, err
	}
	return r
}

func (r *reranker) rerank(settings sdk.Settings, search sdk.Search, candidates []sdk.Candidate) ([]sdk.Score, error) {
	if search.Query == "" {
		return nil, sdk.Errorf(sdk.Unsupported, "a cross-encoder needs a query in words")
	}
	encoder, err := r.loaded(settings)
	if err != nil {
		return nil, err
	}
	passages := make([]string, len(candidates))
	for i, c := range candidates {
		passages[i] = passageOf(c)
	}
	logits, err := encoder.Logits(r.lane, search.Query, passages)
	if err != nil {
		return nil, err
	}
	return scoresOf(candidates, logits), nil
}
