package ingest

import (
	"cmp"
	"context"
	"maps"
	"time"

	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// rebuild does a job in a draft: a new database with the given settings, which takes the old one's place at the end.
// The old one answers searches until then. Every item is loaded again, and the documents that cannot be, such as added
// text, are copied from the old database. A rebuild that was stopped resumes its draft.
func (r *run) rebuild(ctx context.Context, planned settings.Snapshot, j job, reuse enrich.Reuse) (err error) {
	before := r.now
	next := planned.Settings
	next.Models, err = r.enrichers.Replace(ctx, r.lease, before, planned, reuse)
	if err != nil {
		return err
	}
	draft, err := r.lease.Draft(ctx, stages.Fingerprint(next.Config, next.Models, reuse == enrich.ReuseVectors))
	if err != nil {
		return err
	}

	r.out = draft
	r.dropped = map[string]bool{}
	if err := r.prepareDraft(ctx, next); err != nil {
		return err
	}
	if err := r.reconcile(ctx, job{sources: j.sources}); err != nil {
		return err
	}
	if err := r.copyRemaining(ctx); err != nil {
		return err
	}
	if err := r.finish(ctx, job{}); err != nil {
		return err
	}
	if err := r.enrichers.CheckReplacement(before, r.now); err != nil {
		return err
	}

	if err := draft.Publish(ctx); err != nil {
		return err
	}
	r.out = r.lease
	r.dropped = nil
	if err := r.refresh(ctx); err != nil {
		return err
	}
	// A draft that was resumed may have held text that has been withdrawn since.
	return r.purge(ctx, true)
}

// prepareDraft gives a draft its settings and modules. One that is resumed keeps its work on each file that has not
// changed in the old database meanwhile.
func (r *run) prepareDraft(ctx context.Context, next backend.Settings) error {
	if err := r.refresh(ctx); err != nil {
		return err
	}
	// A resumed draft may have vectors in a space in which the old database has none.
	maps.Copy(next.Models, r.now.Settings.Models)
	change := backend.Change{Settings: &next, Wasm: map[string][]byte{}}
	err := r.lease.View(ctx, func(db backend.Reader) error {
		for _, m := range next.Modules {
			wasm, err := db.Wasm(m.SHA256)
			if err != nil {
				return err
			}
			if wasm != nil {
				change.Wasm[m.SHA256] = wasm
			}
		}
		return nil
	})
	if err != nil {
		return err
	}

	err = pairFiles(ctx, r.out, r.lease, func(drafted, old *backend.File) {
		if old == nil || len(drafted.Keys) == 0 || contentFingerprint(drafted) != contentFingerprint(old) {
			change.Removes = append(change.Removes, drafted.Source)
		}
	})
	if err != nil {
		return err
	}
	if len(change.Removes) > 0 {
		change.Erasure = backend.EraseAtSync
	}
	return r.commit(ctx, change)
}

// copyRemaining copies into the draft the documents that were neither loaded again nor removed: those of a file that is
// unreachable or has failed, and those that no source of the job lists.
func (r *run) copyRemaining(ctx context.Context) error {
	var ids []string
	newRecords := map[string]*backend.File{}
	err := pairFiles(ctx, r.lease, r.out, func(old, drafted *backend.File) {
		switch {
		case r.dropped[old.Source]:
		case drafted == nil:
			ids = append(ids, old.Source)
		case len(old.Keys) > 0 && len(drafted.Keys) == 0:
			ids = append(ids, old.Source)
			newRecords[old.Source] = drafted
		}
	})
	if err != nil {
		return err
	}

	r.enrichers.Begin(r.now, r.out)
	err = pipeline[enrich.Batch]{
		produce: storedFiles(r.lease, ids, &batchSizer{limit: 1}),
		enrich: func(ctx context.Context, b *enrich.Batch) error {
			for _, f := range b.Files {
				if record, ok := newRecords[f.Record.Source]; ok {
					f.Record = *record
				}
				f.Changed = true
				enrich.Strip(f)
			}
			return r.enrichers.Fresh(ctx, b)
		},
		commit: r.commitEnriched,
	}.run(ctx, time.Now())
	return cmp.Or(err, r.refresh(ctx))
}
