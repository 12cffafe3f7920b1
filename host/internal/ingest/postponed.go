package ingest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// postpone notes an item that is to be read again, with its fallback loaders, once all else is searchable.
// It is only reported then.
func (r *run) postpone(read reading) {
	if r.postponed == nil {
		r.postponed = map[string]reading{}
	}
	r.postponed[read.ID()] = read
}

// postponeDue postpones those of some unchanged items for which a fallback can now do more, and reports the others.
func (c *reconciler) postponeDue(ctx context.Context, l *loader, unchanged []reading) {
	for _, read := range unchanged {
		switch {
		case l.isFallbackDue(ctx, read.Old):
			c.postpone(read)
		case read.Kind == plan.Keep:
			c.report.applied(read.Action)
		}
	}
}

// readPostponed reads the postponed items, and any that are added meanwhile. Each has a commit of its own.
func (r *run) readPostponed(ctx context.Context, j job) error {
	c := &reconciler{run: r, job: j, done: map[string]bool{}}
	for len(r.postponed) > 0 {
		for _, id := range slices.Sorted(maps.Keys(r.postponed)) {
			total := c.read + len(r.postponed)
			progress.Report(ctx, progress.Progress{Task: "reading scans", Done: int64(c.read), Total: int64(total)})
			read := r.postponed[id]
			delete(r.postponed, id)
			if err := c.readWithFallbacks(ctx, read); err != nil {
				return err
			}
		}
	}
	return nil
}

// readWithFallbacks loads one item without the lease, as that can take hours. It stores the result only if neither
// the record nor the plugins have changed by then.
func (c *reconciler) readWithFallbacks(ctx context.Context, read reading) error {
	old, err := c.record(ctx, read.ID())
	if err != nil {
		return err
	}
	if old == nil || old.Status == backend.StatusDeleted || old.Status == backend.StatusHeld {
		return nil
	}
	// The first reading has already taken the place of any other document.
	item := *read.Item
	item.Displaces = nil
	read.Action = plan.Action{Kind: plan.Read, Item: &item, Old: old}

	l, err := c.newLoader()
	if err != nil {
		return err
	}
	l.callsFallbacks = true
	rules := c.rules(l)
	rules.Reread = true
	b, err := c.open(ctx, []reading{read}, l, rules)
	if err != nil {
		return err
	}
	err = c.whileWatching(ctx, func(ctx context.Context) error {
		if err := l.load(ctx, b); err != nil {
			return err
		}
		return l.cut(ctx, b)
	})
	if err != nil {
		return err
	}

	current, err := c.record(ctx, read.ID())
	if err != nil {
		return err
	}
	latest, err := c.newLoader()
	if err != nil {
		return err
	}
	if current == nil || stateOf(current) != stateOf(old) || latest.fingerprint() != l.fingerprint() {
		if _, isPostponed := c.postponed[read.ID()]; !isPostponed {
			c.postpone(read)
		}
		return nil
	}
	c.enrichers.Use(c.now, c.out)
	c.enrichers.Begin(c.now)
	if err := c.enrichers.Fresh(ctx, &b.Batch); err != nil {
		return err
	}
	if err := c.commitEntries(ctx, b); err != nil {
		return err
	}
	return c.refresh(ctx)
}

// fingerprint identifies the settings that go into what a loader makes. Others, such as the reranker's, may change.
func (l *loader) fingerprint() string {
	inputs := []any{l.everything, l.config.Mode, l.config.MaxFileSize()}
	for _, fallback := range l.loaders.Fallbacks() {
		inputs = append(inputs, fallback.Fingerprint, fallback.Off)
	}
	return stages.Fingerprint(inputs...)
}

// stateOf identifies a record, apart from what enrichers add to it.
func stateOf(f *backend.File) string {
	return stages.Fingerprint(inputOf(f), f.Fingerprint, f.Parts, f.Fallbacks, f.Transformers)
}

// record returns the stored record with an ID, or nil.
func (r *run) record(ctx context.Context, id string) (f *backend.File, err error) {
	err = r.lease.View(ctx, func(db backend.Reader) error {
		f, err = db.File(id)
		return err
	})
	return f, err
}

// whileWatching does some work without the lease, and meanwhile indexes the changes that the job's watch sees.
func (c *reconciler) whileWatching(ctx context.Context, work func(context.Context) error) error {
	const lookEvery = 100 * time.Millisecond
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	c.release()
	ended := make(chan error, 1)
	go func() { ended <- work(working) }()
	for {
		select {
		case err := <-ended:
			if err != nil {
				return err
			}
			return c.acquire(ctx)
		case <-time.After(lookEvery):
		}
		if !c.job.watch.hasChanges() {
			continue
		}
		_, err := c.pause(ctx, c.job)
		c.release()
		if err != nil {
			cancel()
			return cmp.Or(err, <-ended)
		}
	}
}
