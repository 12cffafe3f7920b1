package ingest

import (
	"context"
	"maps"
	"slices"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// deletedWithFolder is the reason in the record of a file whose whole root the user has deleted.
const deletedWithFolder = "deleted with its folder"

// Delete removes the named documents in one transaction, or none if a name fits nothing, and returns them. Their text
// stays on the disk until [Ingester.Purge].
//
// A deleted file keeps a record, so that the next sync does not bring it back unless it has changed. If the user names
// a folder, the roots and sites at or below it are forgotten, and its records keep the files out only until the user
// ingests the folder again. An address that the user names is forgotten with all its records.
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

// Purge erases the text of deleted documents from the disk. It enriches nothing.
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
	next, toRemove, err := forgetFolders(db, policy, selection.Folders)
	if err != nil {
		return backend.Change{}, err
	}
	uncovered, err := uncoveredFiles(db, policy.Home, next, selection.Folders, isSelected)
	if err != nil {
		return backend.Change{}, err
	}
	for _, address := range selection.Addresses {
		next.DropAddress(address.Name)
	}
	for _, item := range selection.Items {
		toRemove[item.Source] = true
	}

	change := backend.Change{Settings: &next, Erasure: backend.EraseNow}
	// No root covers these files any more, but an assistant may still ingest them, so the deletion must be on record.
	for _, id := range slices.Sorted(maps.Keys(uncovered)) {
		f := uncovered[id]
		wasIndexed := len(f.Keys) > 0 || f.Status == backend.StatusDeleted
		// In a cluster, the record would also keep out the copies that other machines still have.
		isOnlyHere := policy.Home.Has(f) && len(f.Origins) <= 1
		if !wasIndexed || !isOnlyHere || !userpath.Exists(policy.Home.Path(f.Source)) {
			toRemove[f.Source] = true
			continue
		}
		record := plan.Deleted(*f, true)
		record.Reason = deletedWithFolder
		change.Puts = append(change.Puts, backend.Put{File: record})
	}

	// Any other file loses the selected documents, and keeps the rest.
	if err := db.Prefetch(backend.Wanted{Sources: sources}); err != nil {
		return change, err
	}
	slices.Sort(sources)
	for _, id := range slices.Compact(sources) {
		if toRemove[id] || uncovered[id] != nil {
			continue
		}
		f, err := db.File(id)
		if err != nil {
			return change, err
		}
		otherKeys := slices.DeleteFunc(slices.Clone(f.Keys), func(key uint64) bool { return isSelected[key] })
		docs, err := backend.Documents(db, &backend.File{Keys: otherKeys})
		if err != nil {
			return change, err
		}
		// What was added without a file cannot come back, and needs no record.
		if isAdded(f) && len(docs) == 0 {
			toRemove[id] = true
			continue
		}
		record := plan.Deleted(*f, !policy.IsAssistant())
		change.Puts = append(change.Puts, backend.Put{File: record, Documents: docs})
	}
	change.Removes = slices.Sorted(maps.Keys(toRemove))
	return change, nil
}

// forgetFolders returns the settings without the roots and sites in some folders, and the IDs of those sites' pages.
func forgetFolders(
	db backend.Reader, policy *access.Policy, folders []string,
) (backend.Settings, map[string]bool, error) {
	next := db.State().Settings
	toRemove := map[string]bool{}
	next.Roots = rootsWithout(policy.Home, next, folders)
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
			toRemove[page.Source] = true
		}
	}
	return next, toRemove, nil
}

// uncoveredFiles returns, by ID, the records in those of the deleted folders that no remaining root covers.
func uncoveredFiles(
	db backend.Reader, home location.Home, next backend.Settings, folders []string, isSelected map[uint64]bool,
) (map[string]*backend.File, error) {
	uncovered := map[string]*backend.File{}
	for _, folder := range folders {
		isAround := func(root backend.Root) bool { return userpath.Within(home.RootPath(root), folder) }
		if slices.ContainsFunc(next.Roots, isAround) {
			continue
		}
		files, err := home.FilesUnder(db, folder)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if f.Page == nil && (len(f.Keys) == 0 || isSelected[f.Keys[0]] || home.Has(f)) {
				uncovered[f.Source] = f
			}
		}
	}
	return uncovered, nil
}

// undoFolderDeletions lets the files of a deleted folder come back when the user ingests that folder again.
func (r *run) undoFolderDeletions(ctx context.Context, paths []string) error {
	if r.Access.IsAssistant() || r.now.IsNew() {
		return nil
	}
	tree := r.Access.Tree(r.now.Settings)
	var change backend.Change
	err := r.lease.View(ctx, func(db backend.Reader) error {
		for _, path := range paths {
			root, _ := tree.Root(path)
			if root.ByUser || !userpath.IsFolder(path) {
				continue
			}
			files, err := r.Access.Home.FilesUnder(db, path)
			if err != nil {
				return err
			}
			for _, f := range files {
				if f.Status == backend.StatusDeleted && f.Reason == deletedWithFolder {
					change.Removes = append(change.Removes, f.Source)
				}
			}
		}
		return nil
	})
	if err != nil || len(change.Removes) == 0 {
		return err
	}

	slices.Sort(change.Removes)
	change.Removes = slices.Compact(change.Removes)
	return r.commit(ctx, change)
}

// rootsWithout returns the roots that are left once some folders are deleted. In a cluster, the roots of other machines
// are deleted only if this machine has none in those folders.
func rootsWithout(home location.Home, s backend.Settings, folders []string) []backend.Root {
	isNamed := func(root backend.Root) bool { return userpath.WithinAny(folders, home.RootPath(root)) }
	hasOwn := slices.ContainsFunc(home.Roots(s), isNamed)
	remaining := userpath.Set{}
	for _, root := range slices.DeleteFunc(home.Roots(s), isNamed) {
		remaining[home.RootPath(root)] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Roots), func(root backend.Root) bool {
		// A root with globs stays if it lies in another root, which would otherwise index what the globs leave out.
		keepsOut := len(root.Include)+len(root.Exclude) > 0 && remaining.Holds(home.RootPath(root))
		return isNamed(root) && !keepsOut && (root.Origin == home.Origin || !hasOwn)
	})
}
