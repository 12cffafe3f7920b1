package plugintest

import (
	"context"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// call is any of the batched exports. Its error is a crash, a breach of
// the contract, or a failure of the whole call.
type call[In, Out any] func(context.Context, *subject, []In) ([]result[Out], error)

// result is a plugin's answer for one item.
type result[Out any] struct {
	value   Out
	refusal error
}

func results[R, Out any](replies []R, split func(R) (Out, error)) []result[Out] {
	out := make([]result[Out], len(replies))
	for i, r := range replies {
		out[i].value, out[i].refusal = split(r)
	}
	return out
}

// callOne sends one item. It returns the plugin's refusal of that item as an error too.
func callOne[In, Out any](ctx context.Context, s *subject, c call[In, Out], in In) (none Out, err error) {
	out, err := c(ctx, s, []In{in})
	if err != nil {
		return none, err
	}
	return out[0].value, out[0].refusal
}

func load(ctx context.Context, s *subject, files []sdk.File) ([]result[[]sdk.Document], error) {
	replies, err := s.workers.Load(ctx, s.plugin, files)
	return results(replies, func(r wire.Loaded) ([]sdk.Document, error) { return r.Documents, r.Err }), err
}

func chunk(ctx context.Context, s *subject, docs []sdk.Document) ([]result[[]sdk.Range], error) {
	replies, err := s.workers.Chunk(ctx, s.plugin, docs)
	return results(replies, func(r wire.Chunked) ([]sdk.Range, error) { return r.Ranges, r.Err }), err
}

func callTransform(ctx context.Context, s *subject, docs []sdk.Document) ([]result[sdk.Change], error) {
	replies, err := s.workers.Transform(ctx, s.plugin, docs)
	return results(replies, func(r wire.Transformed) (sdk.Change, error) { return r.Change, r.Err }), err
}

func expand(ctx context.Context, s *subject, queries []string) ([]result[[]sdk.Alternative], error) {
	replies, err := s.workers.Expand(ctx, s.plugin, queries)
	return results(replies, func(r wire.Expanded) ([]sdk.Alternative, error) { return r.Alternatives, r.Err }), err
}

func embed(purpose sdk.Purpose) call[sdk.Input, []sdk.Window] {
	return func(ctx context.Context, s *subject, inputs []sdk.Input) ([]result[[]sdk.Window], error) {
		replies, err := s.workers.Embed(ctx, s.plugin, purpose, s.model.Dimensions, inputs)
		return results(replies, func(r sdk.Embedding) ([]sdk.Window, error) { return r.Windows, r.Err }), err
	}
}

func rerank(search sdk.Search) call[sdk.Candidate, sdk.Score] {
	return func(ctx context.Context, s *subject, hits []sdk.Candidate) ([]result[sdk.Score], error) {
		replies, err := s.workers.Rerank(ctx, s.plugin, search, hits)
		return results(replies, func(r sdk.Score) (sdk.Score, error) { return r, r.Err }), err
	}
}

func caption(ctx context.Context, s *subject, pictures []sdk.Image) ([]result[string], error) {
	replies, err := s.workers.Caption(ctx, s.plugin, pictures)
	return results(replies, func(r sdk.Caption) (string, error) { return r.Text, r.Err }), err
}
