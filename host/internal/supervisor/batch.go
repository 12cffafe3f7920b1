package supervisor

import (
	"context"
	"fmt"
	"time"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// A batch describes a call that takes a list of items and returns a result for each.
type batch[In, Out any] struct {
	wire   wire.Batch[In, Out]
	kind   sdk.Kind
	header wire.Header
	// timePerMiB is what the size of a request adds to its timeout.
	timePerMiB time.Duration
	// errOf returns a pointer to a result's error.
	errOf func(*Out) *error
	// check verifies that a result without an error keeps the contract.
	check func(In, *Out) error
}

// run returns one result for each item. If the batch fails as a whole, each item is sent again by itself. Bisecting
// would take fewer calls, but an item that hangs would then use up a whole timeout at every step.
func (b batch[In, Out]) run(ctx context.Context, s *Supervisor, p Plugin, items []In) ([]Out, error) {
	if len(items) == 0 {
		return nil, nil
	}
	results, err := b.send(ctx, s, p, items)
	code := codeOf(err)
	switch {
	case err == nil:
		return b.checked(p, items, results)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case p.Strict || code == sdk.InvalidSettings || code == sdk.Unavailable:
		return nil, pluginError(b.kind, p.Name, err)
	case len(items) == 1:
		return []Out{b.failed(p, err)}, nil
	}
	s.log.Debug("batch failed; sending its items one by one", "plugin", p.Name, "cause", err)
	results = make([]Out, len(items))
	for i := range items {
		one, err := b.run(ctx, s, p, items[i:i+1])
		if err != nil {
			return nil, err
		}
		results[i] = one[0]
	}
	return results, nil
}

func (b batch[In, Out]) send(ctx context.Context, s *Supervisor, p Plugin, items []In) ([]Out, error) {
	b.header.Plugin = p.Name
	b.header.Settings = p.Settings
	request, err := b.wire.Request(b.header, items)
	if err != nil {
		return nil, fmt.Errorf("cannot be sent this input: %w", err)
	}
	reply, err := s.exchange(ctx, p, call{b.wire.Export, request, p.Limits.timeout(len(request), b.timePerMiB)})
	if err != nil {
		return nil, err
	}
	results, err := b.wire.Reply(reply, len(items))
	return results, decodeError(err)
}

func (b batch[In, Out]) checked(p Plugin, items []In, results []Out) ([]Out, error) {
	for i := range results {
		refusal := *b.errOf(&results[i])
		if codeOf(refusal) == sdk.InvalidSettings {
			// Bad settings fail every item, but a loader or chunker written in Go can only report them for one.
			return nil, pluginError(b.kind, p.Name, refusal)
		}
		if refusal != nil {
			results[i] = b.failed(p, refusal)
			continue
		}

		breach := b.check(items[i], &results[i])
		if breach == nil {
			continue
		}
		if p.Strict {
			return nil, pluginError(b.kind, p.Name, malformed(breach))
		}
		results[i] = b.failed(p, malformed(breach))
	}
	return results, nil
}

func (b batch[In, Out]) failed(p Plugin, err error) Out {
	var result Out
	*b.errOf(&result) = pluginError(b.kind, p.Name, err)
	return result
}
