package ingest

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"time"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// rebuild does a job in a draft with the given settings, beside the old database, which answers searches until the
// swap. Every item is loaded again, and whatever the plan keeps without reading it is copied from the old database.
//
// With reuse, a text that the old database embedded with the same model keeps its vectors.
func (r *run) rebuild(ctx context.Context, next backend.Settings, j job, reuse bool) error {
	before, planned := r.now, r.now
	planned.Settings = next
	var err error
	if planned.Config, err = config.Decode(next.Config); err != nil {
		return err
	}
	if next.Models, err = r.enrichers.Replace(ctx, r.lease, before, planned, reuse); err != nil {
		return err
	}
	draft, err := r.lease.Draft(ctx, stages.Fingerprint(next.Config, next.Models, reuse))
	if err != nil {
		return err
	}
	r.out, r.dropped = draft, map[string]bool{}
	if err := r.prepareDraft(ctx, next); err != nil {
		return err
	}
	if err := r.reconcile(ctx, job{sources: j.sources}); err != nil {
		return err
	}
	if err := r.copyKept(ctx); err != nil {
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
	r.out, r.dropped = r.lease, nil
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
		if old == nil || len(drafted.Keys) == 0 || inputOf(drafted) != inputOf(old) {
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

// inputOf identifies all that a record's documents depend on, apart from the settings.
func inputOf(f *backend.File) string {
	var added backend.Stamp
	if backend.IsURL(f.Source) && f.Item.Address == "" {
		added = f.Stamp
	}
	return stages.Fingerprint(f.Status, f.Hash, added, f.Metadata, f.DocID, f.Page, f.Origins, len(f.Keys))
}

// drafted returns, by ID, the records that a resumed draft already has for some of the items.
func (r *run) drafted(ctx context.Context, reads []reading, rules plan.Settings) (map[string]*backend.File, error) {
	if !r.isRebuilding() {
		return nil, nil
	}
	rules.Reread = false
	records := map[string]*backend.File{}
	return records, r.out.View(ctx, func(db backend.Reader) error {
		var wanted backend.Wanted
		for _, read := range reads {
			wanted.Sources = append(wanted.Sources, read.ID())
		}
		if err := db.Prefetch(wanted); err != nil {
			return err
		}
		for _, read := range reads {
			f, err := db.File(read.ID())
			if err != nil {
				return err
			}
			if f != nil && f.Status == backend.StatusIndexed && plan.IsCurrent(read.Item, f, rules) {
				records[f.Source] = f
			}
		}
		return nil
	})
}

// copyKept copies into the draft the documents that were neither loaded again nor removed: those that are held, those
// of a file that has failed, and all that no source of the job answers for.
func (r *run) copyKept(ctx context.Context) error {
	var ids []string
	marked := map[string]*backend.File{}
	err := pairFiles(ctx, r.lease, r.out, func(old, drafted *backend.File) {
		switch {
		case r.dropped[old.Source]:
		case drafted == nil:
			ids = append(ids, old.Source)
		case len(old.Keys) > 0 && len(drafted.Keys) == 0:
			ids = append(ids, old.Source)
			marked[old.Source] = drafted
		}
	})
	if err != nil {
		return err
	}
	r.enrichers.Use(r.now, r.out)
	r.enrichers.Begin(r.now)
	err = pipeline[enrich.Batch]{
		produce: storedFiles(r.lease, ids),
		enrich: func(ctx context.Context, b *enrich.Batch) error {
			for _, f := range b.Files {
				if record := marked[f.Record.Source]; record != nil {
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

// pairFiles gives visit each record of one database, with that of the same ID in another, or nil.
func pairFiles(ctx context.Context, one, another backend.Viewer, visit func(f, other *backend.File)) error {
	nextOther, stop := iter.Pull2(backend.AllFiles(ctx, another))
	defer stop()
	other, otherErr, _ := nextOther()
	for f, err := range backend.AllFiles(ctx, one) {
		for err == nil && other != nil && other.Source < f.Source {
			other, otherErr, _ = nextOther()
		}
		if err != nil || otherErr != nil {
			return cmp.Or(err, otherErr)
		}
		if other != nil && other.Source == f.Source {
			visit(f, other)
		} else {
			visit(f, nil)
		}
	}
	return nil
}
