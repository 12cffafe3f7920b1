package ingest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/anole/anole/internal/backend"
)

// Delete removes documents in one transaction. Their files keep a record, so
// that they stay out until they change.
func (r *Run) Delete(ctx context.Context, entries []*backend.Entry) error {
	doomed := map[uint64]bool{}
	var sources []string
	for _, e := range entries {
		doomed[e.Key] = true
		sources = append(sources, string(e.Source))
	}
	slices.Sort(sources)
	var change backend.Change
	err := r.out.View(ctx, func(db backend.Reader) error {
		change.Puts = nil
		for _, source := range slices.Compact(slices.Clone(sources)) {
			f, err := db.File(source)
			if err != nil {
				return err
			}
			f.Deleted, f.Problem = true, nil
			put := backend.Put{File: *f}
			for _, key := range f.Keys {
				if doomed[key] {
					continue
				}
				doc, err := db.Document(key)
				if err != nil {
					return err
				}
				put.Documents = append(put.Documents, doc)
			}
			change.Puts = append(change.Puts, put)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := r.out.Commit(ctx, change); err != nil {
		return err
	}
	if err := r.forgetMissingRoots(ctx); err != nil {
		return err
	}
	return r.Tidy(ctx)
}

// forgetMissingRoots drops the roots that have neither a folder nor documents
// any more, which every sync would otherwise warn about.
func (r *Run) forgetMissingRoots(ctx context.Context) error {
	settings := r.State.Settings
	err := r.out.View(ctx, func(db backend.Reader) error {
		settings.Roots = nil
		for _, root := range r.State.Settings.Roots {
			path := r.Home.Path(string(root.Source))
			if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
				files, err := FilesUnder(db, r.Home, path)
				if err != nil {
					return err
				}
				if !slices.ContainsFunc(files, func(f *backend.File) bool { return len(f.Keys) > 0 }) {
					continue
				}
			}
			settings.Roots = append(settings.Roots, root)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.Save(ctx, settings)
}
