package ingest

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
)

// planningShare bounds the time that a run spends on planning again after interruptions. It works this many times as
// long as its last plan took before it lets itself be interrupted.
const planningShare = 5

// A pipeline takes batches through three stages that overlap, so that the embedding model is never kept waiting. Each
// stage holds one batch, so memory does not grow with the corpus.
type pipeline[B any] struct {
	// produce returns the next batch, or nil at the end.
	produce func(context.Context) (*B, error)
	enrich  func(context.Context, *B) error
	commit  func(context.Context, *B) error
	// interrupted is asked after each batch whether to stop early. It may be nil.
	interrupted func() bool
}

// run ends when all batches are committed, or soon after an interruption. Planned is when the caller began to plan this
// work; see planningShare.
func (p pipeline[B]) run(ctx context.Context, planned time.Time) error {
	uninterruptedUntil := time.Now().Add(planningShare * time.Since(planned))
	produced := make(chan *B)
	enriched := make(chan *B)
	stopped := make(chan struct{})
	group, ctx := errgroup.WithContext(ctx)

	group.Go(func() error {
		defer close(produced)
		for {
			b, err := p.produce(ctx)
			if err != nil || b == nil {
				return err
			}
			select {
			case produced <- b:
			case <-stopped:
				// Making this batch again costs less than keeping another process waiting.
				return nil
			}
		}
	})

	group.Go(func() error {
		defer close(enriched)
		defer close(stopped)
		for b := range produced {
			if err := p.enrich(ctx, b); err != nil {
				return err
			}
			select {
			case enriched <- b:
			case <-ctx.Done():
				return ctx.Err()
			}
			if p.interrupted != nil && time.Now().After(uninterruptedUntil) && p.interrupted() {
				break
			}
		}
		return nil
	})

	group.Go(func() error {
		for b := range enriched {
			if err := p.commit(ctx, b); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}
