package ingest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Delete removes documents in one transaction. Their files keep a record, so
// that they stay out until they change. The roots at or below the folders are
// forgotten, and with them the records that no other root would come to.
func (r *Run) Delete(ctx context.Context, entries []*backend.Entry, folders []string) error {
	doomed := map[uint64]bool{}
	var sources []string
	for _, e := range entries {
		doomed[e.Key] = true
		sources = append(sources, string(e.Source))
	}
	slices.Sort(sources)
	settings := r.State.Settings
	named := func(root backend.Root) bool { return userpath.WithinAny(folders, r.rootPath(root)) }
	mine := slices.ContainsFunc(r.Home.Roots(settings), named)
	settings.Roots = slices.DeleteFunc(slices.Clone(settings.Roots), func(root backend.Root) bool {
		return named(root) && (root.Origin == r.Home.Origin || !mine)
	})
	if err := r.forgetSites(ctx, func(site backend.Site) bool { return userpath.WithinAny(folders, r.Catalog.Of(site).Docs()) }); err != nil {
		return err
	}
	settings.Sites = r.State.Settings.Sites
	var change backend.Change
	err := r.out.View(ctx, func(db backend.Reader) error {
		removes, err := r.uncovered(db, folders, settings.Roots, doomed)
		if err != nil {
			return err
		}
		change = backend.Change{Settings: &settings, Removes: slices.Clone(removes)}
		if err := db.Prefetch(backend.Wanted{Sources: sources}); err != nil {
			return err
		}
		for _, source := range slices.Compact(slices.Clone(sources)) {
			if _, removed := slices.BinarySearch(removes, source); removed {
				continue
			}
			f, err := db.File(source)
			if err != nil {
				return err
			}
			if f == nil {
				continue // it went with its site
			}
			f.Deleted, f.Problem = true, nil
			if f.Page == nil {
				f.DocID = "" // the id is free for another
			}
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
			// What has no file cannot come back, and needs no record.
			if backend.IsURL(source) && f.Page == nil && len(put.Documents) == 0 {
				change.Removes = append(change.Removes, source)
			} else {
				change.Puts = append(change.Puts, put)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := r.out.Commit(ctx, change); err != nil {
		return err
	}
	if err := r.Refresh(ctx); err != nil {
		return err
	}
	if err := r.forgetMissingRoots(ctx, func(string) bool { return true }); err != nil {
		return err
	}
	return r.Tidy(ctx)
}

// uncovered returns, in order, the sources under the folders that lie under none of the roots.
func (r *Run) uncovered(db backend.Reader, folders []string, roots []backend.Root, doomed map[uint64]bool) (sources []string, err error) {
	for _, folder := range folders {
		if slices.ContainsFunc(roots, func(root backend.Root) bool { return userpath.Within(r.rootPath(root), folder) }) {
			continue
		}
		files, err := r.Home.FilesUnder(db, folder)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if len(f.Keys) == 0 || doomed[f.Keys[0]] || r.Home.Has(f) {
				sources = append(sources, f.Source)
			}
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources), nil
}

func (r *Run) rootPath(root backend.Root) string { return r.Home.Path(string(root.Source)) }

// forgetMissingRoots drops those of the chosen roots that have neither a folder
// nor documents any more, which every sync would otherwise warn about.
func (r *Run) forgetMissingRoots(ctx context.Context, chosen func(path string) bool) error {
	settings := r.State.Settings
	err := r.out.View(ctx, func(db backend.Reader) error {
		settings.Roots = nil
		for _, root := range r.State.Settings.Roots {
			path := r.rootPath(root)
			if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && chosen(path) && root.Origin == r.Home.Origin {
				files, err := r.Home.FilesUnder(db, path)
				if err != nil {
					return err
				}
				// A draft has the records of documents that it has yet to copy.
				if !slices.ContainsFunc(files, func(f *backend.File) bool { return r.Home.Has(f) && (len(f.Keys) > 0 || r.rebuilding()) }) {
					continue
				}
			}
			settings.Roots = append(settings.Roots, root)
		}
		return nil
	})
	if err != nil || len(settings.Roots) == len(r.State.Settings.Roots) {
		return err
	}
	return r.Save(ctx, settings)
}
