package ingest

import (
	"context"
	"errors"
	"time"

	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// A pass is one enricher's way through its backlog: the stored files that lack what it gives, such as vectors. It may
// give up the write lease and take it again, and each time that it holds it is a turn.
type pass struct {
	*run
	enricher enrich.Enricher
	job      job
	// tried has the IDs of the files that this pass has dealt with, whether or not it succeeded.
	tried map[string]bool
	// done counts their units of work, for the progress.
	done int
}

// clearBacklog has an enricher give the stored files what they lack. It returns the IDs of those files.
func (r *run) clearBacklog(ctx context.Context, enricher enrich.Enricher, j job) (map[string]bool, error) {
	p := &pass{run: r, enricher: enricher, job: j, tried: map[string]bool{}}
	for {
		finished, err := p.turn(ctx)
		if finished || err != nil {
			return p.tried, err
		}
		changed, err := r.pause(ctx, j)
		if err != nil {
			return nil, err
		}
		if changed {
			// What has changed may lack something again.
			clear(p.tried)
		}
	}
}

// turn works until all is done, or something else should go first.
func (p *pass) turn(ctx context.Context) (finished bool, err error) {
	planned := time.Now()
	p.enrichers.Use(p.now, p.out)
	work, err := p.enricher.Survey(ctx, p.now)
	if work == nil || err != nil {
		return true, err
	}
	ids, units, err := p.backlog(ctx, work)
	if len(ids) == 0 || err != nil {
		return true, err
	}
	surveyed := time.Since(planned)

	ready, err := p.enricher.Prepare(ctx, false)
	if errors.Is(err, stages.ErrDownloading) {
		return false, p.withoutLease(ctx, func() { p.awaitDownload(ctx) })
	}
	if !ready {
		return true, err
	}

	total := p.done
	for _, id := range ids {
		total += units[id]
	}
	showProgress := func() {
		now := progress.Progress{Task: work.Task, Unit: work.Unit, Done: int64(p.done), Total: int64(total)}
		progress.Report(ctx, now)
	}
	showProgress()

	// The time that the model took to load does not count as planning.
	planned = time.Now().Add(-surveyed)
	left := len(ids)
	sizer := &batchSizer{limit: growthFor(len(p.tried) + len(ids))}
	err = pipeline[enrich.Batch]{
		produce: storedFiles(p.out, ids, sizer),
		enrich: func(ctx context.Context, b *enrich.Batch) error {
			start := time.Now()
			err := p.enricher.Enrich(ctx, b)
			sizer.record(b, time.Since(start))
			return err
		},
		commit: func(ctx context.Context, b *enrich.Batch) error {
			if err := p.commitEnriched(ctx, b); err != nil {
				return err
			}
			for _, f := range b.Files {
				p.tried[f.Record.Source] = true
				p.done += units[f.Record.Source]
			}
			left -= len(b.Files)
			showProgress()
			return nil
		},
		interrupted: func() bool { return p.shouldPause(p.job) },
	}.run(ctx, planned)
	if err != nil {
		return false, err
	}
	return left == 0, p.refresh(ctx)
}

// backlog returns the IDs of the files to work on. For those that the caller may see, it also returns the units of
// work.
func (p *pass) backlog(ctx context.Context, work *enrich.Work) (ids []string, units map[string]int, err error) {
	visibility := p.Access.Visibility(p.now.Settings)
	units = map[string]int{}
	candidates, err := p.enrichers.Candidates(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, f := range candidates {
		left := work.Left(f)
		if left == 0 || p.tried[f.Source] || p.job.only != nil && !p.job.only[f.Source] {
			continue
		}
		// A rebuild also enriches what the caller cannot see, or those files would lose their vectors.
		if work.Everywhere || p.isRebuilding() || visibility.Covers(f) {
			ids = append(ids, f.Source)
		}
		if visibility.Sees(f) {
			units[f.Source] = left
		}
	}
	return ids, units, nil
}

// awaitDownload waits until the enricher's model is there or has failed, or a watch has changes.
// The next turn finds out which it was.
func (p *pass) awaitDownload(ctx context.Context) {
	const pollInterval = 250 * time.Millisecond
	for ctx.Err() == nil && !p.job.feed.hasChanges() {
		brief, cancel := context.WithTimeout(ctx, pollInterval)
		_, err := p.enricher.Prepare(brief, true)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			return
		}
	}
}

// commitEnriched stores the files that an enricher has changed, and reports them.
func (r *run) commitEnriched(ctx context.Context, b *enrich.Batch) error {
	var change backend.Change
	for _, f := range b.Files {
		if f.Changed {
			change.Puts = append(change.Puts, backend.Put{File: f.Record, Documents: f.Documents})
		}
	}
	if err := r.commitBatch(ctx, change, b.Models); err != nil {
		return err
	}
	for _, f := range b.Files {
		r.report.addEnriched(f)
	}
	return nil
}
