package ingest

import (
	"context"
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// Rebuild makes the database anew with the given settings, beside the old one,
// which answers searches until the swap. Every target is read again. Documents
// whose files cannot be read just now are carried over from their stored text.
//
// With reuse, a text that the old database embedded with the same model keeps its vectors.
func (r *Run) Rebuild(ctx context.Context, settings backend.Settings, targets []Target, reuse bool) error {
	old, before := r.lease, r.State
	draft, err := old.Draft(ctx, stages.Fingerprint(settings.Config, reuse))
	if err != nil {
		return err
	}
	r.out, r.Patient = draft, true
	if reuse {
		r.reusable = old
	}
	if err := r.seed(ctx, settings, targets); err != nil {
		return err
	}
	if before.Counts.Embedded > 0 {
		if err := r.keepVectors(ctx, before, reuse); err != nil {
			return err
		}
	}
	if err := r.update(ctx, targets); err != nil {
		return err
	}
	if err := r.carryOver(ctx); err != nil {
		return err
	}
	if err := r.describePictures(ctx); err != nil {
		return err
	}
	if err := r.fill(ctx); err != nil {
		return err
	}
	if c := r.State.Counts; r.noModel != nil && c.Embedded < min(c.Chunks, before.Counts.Embedded) {
		return wouldLoseVectors(r.noModel)
	}
	if _, had := before.Settings.Models[corpus.ImageSpace]; had && r.State.Counts.Pictures > 0 && r.Config.ImageEmbedder.Plugin() != config.NoEmbedder {
		if _, has := r.State.Settings.Models[corpus.ImageSpace]; !has {
			return fault.Fix(fault.New(fault.ModelUnavailable, "the rebuild was stopped, and the database is unchanged, because the model of pictures cannot be used"),
				"anole doctor says why. To do without it: anole config set image_embedder.plugin=none")
		}
	}
	if err := r.conclude(ctx); err != nil {
		return err
	}
	if err := draft.Publish(ctx); err != nil {
		return err
	}
	r.out, r.reusable = old, nil
	return nil
}

// keepVectors makes sure, before any work, that the new database will have
// vectors: from the model, or failing that from the old database.
func (r *Run) keepVectors(ctx context.Context, before backend.State, reuse bool) error {
	if s := r.embedder(); s != nil {
		r.Plugins.ForgetFailure(s)
		_, r.noModel = r.Plugins.Ready(ctx, s, true)
	}
	switch _, known := r.State.Settings.Models[corpus.TextSpace]; {
	case r.noModel == nil || ctx.Err() != nil:
		return ctx.Err()
	case !reuse:
		return wouldLoseVectors(r.noModel)
	case known:
		return nil
	}
	settings := r.State.Settings
	settings.Models = before.Settings.Models
	return r.Save(ctx, settings)
}

func wouldLoseVectors(cause error) error {
	return fault.Fix(fault.New(fault.ModelUnavailable, "the rebuild was stopped, and the database is unchanged, because the model cannot be used: %s", fault.Explain(cause)),
		"Make the model available and run the command again.", "Ingest with --embedder none --force-rebuild for a database without vectors")
}

// seed gives a draft the old records of the files, without their documents, so
// that deletions and attached metadata last. A resumed draft keeps its work on
// each file that the old database has not changed meanwhile.
func (r *Run) seed(ctx context.Context, settings backend.Settings, targets []Target) error {
	if err := r.Refresh(ctx); err != nil {
		return err
	}
	if err := r.copyWasm(ctx, settings.Modules); err != nil {
		return err
	}
	var change backend.Change
	flush := func(least int) (err error) {
		if len(change.Puts)+len(change.Removes) >= least {
			err, change = r.out.Commit(ctx, change), backend.Change{}
		}
		return err
	}
	err := pairFiles(ctx, r.lease, r.out, func(old, drafted *backend.File) error {
		switch {
		case old == nil && (backend.IsURL(drafted.Source) || !slices.ContainsFunc(targets, func(t Target) bool { return userpath.Within(t.Path, r.Home.Path(drafted.Source)) })):
			change.Removes = append(change.Removes, drafted.Source)
		case old != nil && (drafted == nil || !sameInput(old, drafted)):
			old.Recipe, old.Problem = "", nil
			change.Puts = append(change.Puts, backend.Put{File: *old})
		}
		return flush(16 * batchFiles)
	})
	if err == nil {
		err = flush(1)
	}
	if err != nil {
		return err
	}
	settings.Models = r.State.Settings.Models
	return r.Save(ctx, settings)
}

// sameInput reports whether two records of a source would have the same documents, but for the settings.
func sameInput(a, b *backend.File) bool {
	return !a.Deleted && !b.Deleted && a.Hash == b.Hash && (!backend.IsURL(a.Source) || a.Stamp == b.Stamp) &&
		stages.Fingerprint(a.Metadata, a.DocID, a.Page) == stages.Fingerprint(b.Metadata, b.DocID, b.Page)
}

func (r *Run) copyWasm(ctx context.Context, modules []backend.Module) error {
	wasm := map[string][]byte{}
	err := r.lease.View(ctx, func(db backend.Reader) error {
		for _, m := range modules {
			if data, err := db.Wasm(m.SHA256); err != nil {
				return err
			} else if data != nil {
				wasm[m.SHA256] = data
			}
		}
		return nil
	})
	if err != nil || len(wasm) == 0 {
		return err
	}
	return r.out.Commit(ctx, backend.Change{Wasm: wasm})
}

// carryOver copies the documents that the draft could not make from their files.
func (r *Run) carryOver(ctx context.Context) error {
	var sources []string
	failed := map[string]*backend.File{}
	err := pairFiles(ctx, r.lease, r.out, func(old, now *backend.File) error {
		switch {
		case old == nil:
		case now == nil:
			r.Report.Removed += len(old.Keys)
		case len(old.Keys) > 0 && len(now.Keys) == 0 && (now.Recipe == "" || now.Problem != nil):
			if sources = append(sources, old.Source); now.Problem != nil {
				failed[old.Source] = now
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	stored := storedSource(r.lease, sources, func(f *backend.File) bool {
		if now := failed[f.Source]; now != nil {
			f.Stamp, f.Hash, f.Recipe, f.Problem = now.Stamp, now.Hash, now.Recipe, now.Problem
		}
		return true
	})
	return r.pump(ctx, "copying", len(sources), func() (source, error) {
		return func(ctx context.Context, from int) ([]*item, error) {
			items, err := stored(ctx, from)
			// The old vectors may be another model's. Reuse finds them again if not.
			for _, it := range items {
				if it.file.Described = ""; r.Config.Mode != config.Multimodal {
					it.docs = slices.DeleteFunc(it.docs, func(doc *corpus.Document) bool { return doc.Picture != nil })
				}
				for _, doc := range it.docs {
					for i := range doc.Chunks {
						doc.Chunks[i].Embeddings = nil
					}
				}
			}
			return items, err
		}, nil
	})
}
