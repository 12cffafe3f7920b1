// Package plan decides the fate of every file: whether it is read, left alone, kept as stale or removed.
//
// It compares what a source lists with the records that the database has, and touches neither a disk nor a plugin. An
// ingest, a sync, a watch and a rebuild differ only in what they give it, so each rule is written once. The rules are
// in the order in which a file meets them:
//
//   - decide.go: a file is listed. Is its record up to date, or must it be read or removed? Begin here.
//   - opened.go: the file has been opened. Have its bytes changed, may they be indexed, and what if loading fails?
//   - vanished.go: a record's file is no longer listed. Is it gone, or is its disk only not mounted?
//
// [Actions], in this file, pairs the items with their records, and action.go has what it can answer. Whether a file is
// wanted at all, or skipped by an ignore rule or for want of a loader, is the verdict that package source gives it.
package plan

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
)

// Actions compares a listing with the stored records under its prefixes, which must come in order of ID. It gives each
// action to emit at once, so that the records of unchanged files need not be held in memory.
func Actions(l *source.Listing, records iter.Seq2[*backend.File, error], s Settings, emit func(Action)) error {
	claimants := claimantsOf(l)
	vanished := map[*source.Root][]*backend.File{}
	// compare takes an item and the record with its ID. One of the two may be nil.
	compare := func(item *source.Item, old *backend.File) {
		// Another item may now want the record's doc id, as when a page of a site has moved to another file.
		if old != nil && claimants[old.DocID] != "" && claimants[old.DocID] != old.Source {
			emit(Action{Kind: Withdraw, Old: old})
			old = nil
		}
		// A file is not listed if a folder above it is skipped or unreachable, and then shares that verdict.
		if item == nil && old != nil {
			item = folderVerdict(l, old.Source)
		}
		if item != nil {
			action, needed := decide(item, old, s)
			if needed {
				emit(action)
			}
		} else if old != nil {
			root := l.RootOf(old.Source)
			vanished[root] = append(vanished[root], old)
		}
	}

	items := l.Items
	for record, err := range records {
		if err != nil {
			return err
		}
		for ; len(items) > 0 && items[0].ID < record.Source; items = items[1:] {
			compare(&items[0], nil)
		}
		if len(items) > 0 && items[0].ID == record.Source {
			compare(&items[0], record)
			items = items[1:]
		} else if l.RootOf(record.Source) != nil {
			// Any other record shares a prefix with the listing, but belongs to another source.
			compare(nil, record)
		}
	}
	for i := range items {
		compare(&items[i], nil)
	}

	byName := func(a, b *source.Root) int { return strings.Compare(a.Name, b.Name) }
	for _, root := range slices.SortedFunc(maps.Keys(vanished), byName) {
		isMassRemoval := looksUnmounted(root, vanished[root], s)
		for _, old := range vanished[root] {
			emit(decideVanished(l, root, old, isMassRemoval, s))
		}
	}
	return nil
}

// claimantsOf maps each doc id that an item has chosen to that item's ID.
func claimantsOf(l *source.Listing) map[backend.Name]string {
	claimants := map[backend.Name]string{}
	for _, item := range l.Items {
		if item.DocID != "" && item.Displaces == nil {
			claimants[backend.Name(item.DocID)] = item.ID
		}
	}
	return claimants
}

// folderVerdict returns the verdict on the nearest folder above an ID that has one, or nil.
func folderVerdict(l *source.Listing, id string) *source.Item {
	for folder := range foldersAbove(id) {
		if item, found := l.Folders[folder]; found {
			return &item
		}
	}
	return nil
}
