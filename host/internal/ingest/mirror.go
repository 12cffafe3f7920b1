package ingest

import (
	"cmp"
	"context"
	"maps"

	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// mirror is the whole sequence: list, plan, apply and enrich. Scans take long to read, so they come after all that, and
// are then enriched in their turn.
func (r *run) mirror(ctx context.Context, j job) error {
	if err := r.reconcile(ctx, j); err != nil {
		return err
	}
	for {
		if err := r.finish(ctx, j); err != nil {
			return err
		}
		if len(r.postponed) == 0 {
			return nil
		}
		if err := r.readPostponed(ctx, j); err != nil {
			return err
		}
	}
}

// finish does all that follows once the text is stored: it enriches the documents, and tidies the index.
func (r *run) finish(ctx context.Context, j job) error {
	if err := r.finishText(ctx, j); err != nil {
		return err
	}
	for _, enricher := range r.enrichers.WithModels() {
		if _, err := r.clearBacklog(ctx, enricher, j); err != nil {
			return r.explainStop(ctx, err)
		}
	}

	seen, err := settings.Read(ctx, r.Access.Viewer(r.out), r.Plugins)
	if err != nil {
		return err
	}
	next := r.now.Settings
	noModel := r.enrichers.Conclude(seen.Counts)
	// A job for a few files may not have tried the model, so it cannot tell that an earlier failure is over.
	if noModel != "" || j.only == nil {
		next.NoModel = noModel
	}
	if err := r.save(ctx, next); err != nil {
		return err
	}
	return r.out.Tidy(ctx)
}

// finishText makes the stored text final: it applies new transformers, and gives pictures their alt texts. It then
// erases from the disk the removed text that must not stay there.
func (r *run) finishText(ctx context.Context, j job) error {
	if err := r.transformStored(ctx); err != nil {
		return err
	}
	changed, err := r.clearBacklog(ctx, r.enrichers.AltTexts(), job{})
	if err != nil {
		return err
	}
	// A picture whose alt texts have changed needs a new vector.
	if j.only != nil {
		maps.Copy(j.only, changed)
	}
	return r.purge(ctx, j.purgeAll)
}

// applySettings does what cannot wait for the next sync after a change of settings.
func (r *run) applySettings(ctx context.Context) error {
	if err := r.transformStored(ctx); err != nil {
		return err
	}
	if err := r.purge(ctx, false); err != nil {
		return err
	}
	return r.out.Tidy(ctx)
}

// purge erases removed text, if that is due. Failing to is no reason to fail the run, as the next one tries again.
func (r *run) purge(ctx context.Context, all bool) error {
	isDue := r.now.Erasure == backend.EraseNow || r.now.Erasure == backend.EraseAtSync && all
	if !isDue || r.isRebuilding() {
		return nil
	}
	err := r.lease.Purge(ctx)
	if err != nil && ctx.Err() == nil {
		r.report.warn(NotPurged(err))
	}
	return cmp.Or(ctx.Err(), r.refresh(ctx))
}

// NotPurged is the warning that removed text is still on the disk.
func NotPurged(cause error) string {
	return "the removed text can no longer be found, but stays in the database's files until the next ingest " +
		"or sync: " + fault.Explain(cause)
}

// explainStop tells a user who has interrupted the backlog that the database can be used as it is.
func (r *run) explainStop(ctx context.Context, err error) error {
	if ctx.Err() == nil || r.isRebuilding() {
		return err
	}
	return fault.Fix(fault.New(fault.Cancelled, "stopped before all vectors were made: %w", err),
		"Every file can be searched by keyword, and the vectors so far are kept. Run anole sync to make the rest.")
}

// pause lets other processes write, and then indexes the changes that the job's watch has seen. A job can take hours,
// and neither an edit nor a new ignore rule should wait that long. It reports whether the watch had changes.
//
// The steps of a run call pause, which runs the same steps for the changes. Their job has no feed, so the recursion
// ends there.
func (r *run) pause(ctx context.Context, j job) (changed bool, err error) {
	if err := r.withoutLease(ctx, func() {}); err != nil {
		return false, err
	}
	paths := j.feed.take()
	if len(paths) == 0 {
		return false, nil
	}
	changes := job{sources: j.feed.sources(paths)}
	if err := r.reconcile(ctx, changes); err != nil {
		return true, err
	}
	return true, r.finishText(ctx, changes)
}
