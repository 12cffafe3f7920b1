package ingest

import (
	"context"
	"maps"
	"slices"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Delete removes the named documents in one transaction, or none if a name fits nothing, and returns them.
// Their text stays on the disk until [Ingester.Purge].
//
// A file keeps a record, so that it stays out until it changes. The user may also name a folder. The roots and sites at
// or below it are then forgotten, and with them the records that no other root would come to.
func (in *Ingester) Delete(ctx context.Context, names []string) (deleted []*backend.Entry, err error) {
	_, err = in.write(ctx, func(r *run) error {
		var change backend.Change
		err := r.lease.View(ctx, func(db backend.Reader) error {
			seen, err := in.Access.View(db)
			if err != nil {
				return err
			}
			selection, err := lookup.ToDelete(seen, in.Access, names)
			if err != nil {
				return err
			}
			deleted = selection.Documents
			change, err = deletion(db, in.Access, selection)
			return err
		})
		if err != nil {
			return err
		}
		return r.out.Commit(ctx, change)
	})
	return deleted, err
}

// Purge takes the text of deleted documents off the disk.
func (in *Ingester) Purge(ctx context.Context) (*Report, error) {
	return in.write(ctx, func(r *run) error { return r.finish(ctx, job{only: map[string]bool{}}) })
}

// deletion returns the change that deletes a selection.
func deletion(db backend.Reader, policy *access.Policy, selection lookup.Selection) (backend.Change, error) {
	isSelected := map[uint64]bool{}
	var sources []string
	for _, entry := range selection.Documents {
		isSelected[entry.Key] = true
		sources = append(sources, string(entry.Source))
	}
	next, forgotten, err := forgetFolders(db, policy, selection.Folders, isSelected)
	if err != nil {
		return backend.Change{}, err
	}
	change := backend.Change{Settings: &next, Erasure: backend.EraseNow}
	if err := db.Prefetch(backend.Wanted{Sources: sources}); err != nil {
		return change, err
	}
	slices.Sort(sources)
	for _, id := range slices.Compact(sources) {
		if forgotten[id] {
			continue
		}
		f, err := db.File(id)
		if err != nil {
			return change, err
		}
		rest := backend.File{Keys: slices.DeleteFunc(slices.Clone(f.Keys), func(key uint64) bool { return isSelected[key] })}
		docs, err := backend.Documents(db, &rest)
		if err != nil {
			return change, err
		}
		// What has no file cannot come back, and needs no record.
		if backend.IsURL(id) && len(docs) == 0 {
			forgotten[id] = true
			continue
		}
		change.Puts = append(change.Puts, backend.Put{File: plan.Deleted(*f, !policy.IsAssistant()), Documents: docs})
	}
	change.Removes = slices.Sorted(maps.Keys(forgotten))
	return change, nil
}

// forgetFolders returns the settings without the roots and sites in some folders, and the IDs of the records that go
// with them.
func forgetFolders(db backend.Reader, policy *access.Policy, folders []string, isSelected map[uint64]bool) (backend.Settings, map[string]bool, error) {
	home, next := policy.Home, db.State().Settings
	forgotten := map[string]bool{}
	next.Roots = rootsWithout(home, next, folders)
	next.Sites = nil
	for _, site := range db.State().Settings.Sites {
		if !userpath.WithinAny(folders, policy.Catalog.Of(site).Docs()) {
			next.Sites = append(next.Sites, site)
			continue
		}
		pages, err := policy.Catalog.Files(db, site)
		if err != nil {
			return next, nil, err
		}
		for _, page := range pages {
			forgotten[page.Source] = true
		}
	}
	for _, folder := range folders {
		isAround := func(root backend.Root) bool { return userpath.Within(home.RootPath(root), folder) }
		if slices.ContainsFunc(next.Roots, isAround) {
			continue
		}
		files, err := home.FilesUnder(db, folder)
		if err != nil {
			return next, nil, err
		}
		for _, f := range files {
			if f.Page == nil && (len(f.Keys) == 0 || isSelected[f.Keys[0]] || home.Has(f)) {
				forgotten[f.Source] = true
			}
		}
	}
	return next, forgotten, nil
}

// rootsWithout returns the roots that are left once some folders are deleted. Those of other machines are meant only if
// this one has none there.
func rootsWithout(home place.Home, s backend.Settings, folders []string) []backend.Root {
	isNamed := func(root backend.Root) bool { return userpath.WithinAny(folders, home.RootPath(root)) }
	hasOwn := slices.ContainsFunc(home.Roots(s), isNamed)
	remaining := userpath.Set{}
	for _, root := range slices.DeleteFunc(home.Roots(s), isNamed) {
		remaining[home.RootPath(root)] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Roots), func(root backend.Root) bool {
		// Without its globs, the root around it would take in what they leave out.
		keepsOut := len(root.Include)+len(root.Exclude) > 0 && remaining.Holds(home.RootPath(root))
		return isNamed(root) && !keepsOut && (root.Origin == home.Origin || !hasOwn)
	})
}
