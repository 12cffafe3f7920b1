package ingest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/internal/backend"
)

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
func (c *reconciler) readWithFallbacks(ctx context.Context, read pendingRead) error {
	old, err := readRecord(ctx, c.lease, read.ID())
	if err != nil {
		return err
	}
	if old == nil || old.Status == backend.StatusDeleted || old.Status == backend.StatusUnreachable {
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
	b, err := c.open(ctx, []pendingRead{read}, l, rules)
	if err != nil {
		return err
	}
	err = c.whileWatching(ctx, func(ctx context.Context) error {
		if err := l.load(ctx, b); err != nil {
			return err
		}
		return l.chunkBatch(ctx, b)
	})
	if err != nil {
		return err
	}

	current, err := readRecord(ctx, c.lease, read.ID())
	if err != nil {
		return err
	}
	latest, err := c.newLoader()
	if err != nil {
		return err
	}
	hasSameRecord := current != nil && recordFingerprint(current) == recordFingerprint(old)
	if !hasSameRecord || latest.settingsFingerprint() != l.settingsFingerprint() {
		if _, isPostponed := c.postponed[read.ID()]; !isPostponed {
			c.postponed[read.ID()] = read
		}
		return nil
	}

	c.enrichers.Begin(c.now, c.out)
	if err := c.enrichers.Fresh(ctx, &b.Batch); err != nil {
		return err
	}
	if err := c.commitEntries(ctx, b); err != nil {
		return err
	}
	return c.refresh(ctx)
}

// whileWatching does some work without the lease, and meanwhile indexes the changes that the job's watch sees.
func (c *reconciler) whileWatching(ctx context.Context, work func(context.Context) error) error {
	const pollInterval = 100 * time.Millisecond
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
		case <-time.After(pollInterval):
		}
		if !c.job.feed.hasChanges() {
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
