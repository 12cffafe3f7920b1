package supervisor

import (
	"context"
	"fmt"
	"time"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// batch is a call to a batched export, apart from its items.
type batch[In, Out any] struct {
	wire   wire.Batch[In, Out]
	kind   sdk.Kind
	header wire.Header
	pace   time.Duration
	// errOf returns the place of a result's error.
	errOf func(*Out) *error
	// check holds a result without an error to the contract.
	check func(In, *Out) error
}

// run returns one result for each item. If the batch fails as a whole, each
// item is sent again by itself. Halving would take fewer calls, but a guilty
// item would then use up a deadline at every step.
func (b batch[In, Out]) run(ctx context.Context, s *Supervisor, p Plugin, items []In) ([]Out, error) {
	if len(items) == 0 {
		return nil, nil
	}
	results, err := b.send(ctx, s, p, items)
	switch code := codeOf(err); {
	case err == nil:
		return b.checked(p, items, results)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case p.Strict || code == sdk.InvalidSettings || code == sdk.Unavailable:
		return nil, blame(b.kind, p.Name, err)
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
	b.header.Plugin, b.header.Settings = p.Name, p.Settings
	request, err := b.wire.Request(b.header, items)
	if err != nil {
		return nil, fmt.Errorf("cannot be sent this input: %w", err)
	}
	reply, err := s.exchange(ctx, p, call{b.wire.Export, request, p.Limits.timeout(len(request), b.pace)})
	if err != nil {
		return nil, err
	}
	results, err := b.wire.Reply(reply, len(items))
	return results, undecoded(err)
}

func (b batch[In, Out]) checked(p Plugin, items []In, results []Out) ([]Out, error) {
	for i := range results {
		err := *b.errOf(&results[i])
		if codeOf(err) == sdk.InvalidSettings {
			// A Go loader or chunker has no way to say so but for one item.
			return nil, blame(b.kind, p.Name, err)
		}
		if err == nil {
			if err = b.check(items[i], &results[i]); err != nil && p.Strict {
				return nil, blame(b.kind, p.Name, malformed(err))
			} else if err != nil {
				err = malformed(err)
			}
		}
		if err != nil {
			results[i] = b.failed(p, err)
		}
	}
	return results, nil
}

func (b batch[In, Out]) failed(p Plugin, err error) Out {
	var result Out
	*b.errOf(&result) = blame(b.kind, p.Name, err)
	return result
}
