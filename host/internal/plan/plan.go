// Package plan decides the fate of every file: whether it is read, left alone, kept as stale or removed.
//
// It compares what a source lists with the records that the database has, and touches neither a disk nor a plugin. An
// ingest, a sync, a watch and a rebuild differ only in what they give it, so each rule is written once. The rules are
// in the order in which a file meets them:
//
//   - decide.go: a file is listed. Is its record up to date, or must it be read or removed? Begin here.
//   - settle.go: the file has been opened. Have its bytes changed, may they be indexed, and what if loading fails?
//   - vanished.go: a record's file is no longer listed. Is it gone, or is its disk only not mounted?
//   - fallback.go: a file has scanned pages. Is another try with OCR worth it?
//
// [Actions], in this file, pairs the items with their records, and action.go has what it can answer. Whether a file is
// wanted at all, or skipped by an ignore rule or for want of a loader, is the verdict that package source gives it.
package plan

import (
	"iter"

	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
)

// Actions compares a listing with the stored records under its prefixes, which must come in order of ID. It yields each
// action at once, so that the records of unchanged files need not be held in memory.
func Actions(l *source.Listing, records iter.Seq[*backend.File], s Settings) iter.Seq[Action] {
	return func(yield func(Action) bool) {
		claimants := claimantsOf(l)
		vanished := vanishedRecords{}
		for item, old := range pairs(l.Items, records) {
			// A record can share a prefix with the listing, and yet belong to another source.
			if item == nil && l.AreaOf(old.Source) == nil {
				continue
			}
			// Another item may now want the record's doc id, as when a page of a site has moved to another file.
			if old != nil && claimants[old.DocID] != "" && claimants[old.DocID] != old.Source {
				if !yield(Action{Kind: Withdraw, Old: old}) {
					return
				}
				old = nil
			}

			// A file is not listed if a folder above it is skipped or unreadable, and then shares that verdict.
			if item == nil && old != nil {
				item = folderVerdict(l, old.Source)
			}
			if item == nil {
				if old != nil {
					area := l.AreaOf(old.Source)
					vanished[area] = append(vanished[area], old)
				}
				continue
			}
			action, needed := decide(item, old, s)
			if needed && !yield(action) {
				return
			}
		}
		for action := range vanished.actions(l, s) {
			if !yield(action) {
				return
			}
		}
	}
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

// pairs yields each item with the record of the same ID, in order. Either is nil if the other has no match.
func pairs(items []source.Item, records iter.Seq[*backend.File]) iter.Seq2[*source.Item, *backend.File] {
	return func(yield func(*source.Item, *backend.File) bool) {
		next := 0
		for record := range records {
			for ; next < len(items) && items[next].ID < record.Source; next++ {
				if !yield(&items[next], nil) {
					return
				}
			}
			var item *source.Item
			if next < len(items) && items[next].ID == record.Source {
				item = &items[next]
				next++
			}
			if !yield(item, record) {
				return
			}
		}
		for ; next < len(items); next++ {
			if !yield(&items[next], nil) {
				return
			}
		}
	}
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
