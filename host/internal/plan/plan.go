// Package plan decides what must change for a database to mirror a source.
//
// It is pure: it compares a listing with the stored records, and touches neither a disk nor a plugin. An ingest, a sync,
// a watch and a rebuild differ only in what they give it, so each rule about a file's state stands here once.
package plan

import (
	"cmp"
	"iter"
	"strings"

	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
)

// Settings are all that a plan depends on, apart from the listing and the records.
type Settings struct {
	// Home tells this machine's records from those of a cluster's other writers.
	Home location.Home
	// Fingerprint identifies everything but the bytes that goes into the documents of a record.
	Fingerprint func(*backend.File) string
	// Mode and MaxSize are the database's mode, and the size of the largest file that it reads.
	Mode    string
	MaxSize int64
	// Reread asks for every item to be loaded again, as a rebuild does.
	Reread bool
	// Assistant says that the request is not the user's own.
	Assistant bool
}

// Kind is what an action does.
type Kind uint8

// The kinds of action.
const (
	// Keep leaves a record and its documents alone.
	Keep Kind = iota
	// Read opens an item. [Settle] then says what follows from its bytes.
	Read
	// Mark changes a record, and leaves its documents alone.
	Mark
	// Hold keeps the documents of an item that could not be looked at, and marks them as stale.
	Hold
	// Remove deletes a record and its documents, after all reading, so that a renamed file finds its old vectors.
	Remove
	// Withdraw is Remove for what must go before anything else happens, and must not stay on the disk.
	Withdraw
)

// An Action is what to do about one item or record.
type Action struct {
	Kind Kind
	// Item is nil if the source has not listed the record.
	Item *source.Item
	// Old is nil if there is no record.
	Old *backend.File
	// New is the record to store for Mark and Hold. It is nil for a record that is held already.
	// For Remove and Withdraw it is the record that stays behind without documents, if one does.
	New *backend.File
	// Reason says which rule withdraws a record, if one does. Advice is a warning for the user.
	Reason, Advice string
}

// ID returns that of the item or the record.
func (a Action) ID() string {
	if record := cmp.Or(a.Old, a.New); record != nil {
		return record.Source
	}
	return a.Item.ID
}

// Actions compares a listing with the records that have its prefixes, which must come in order.
// It yields as it goes, so that the records of unchanged files need not be held in memory.
func Actions(l *source.Listing, records iter.Seq[*backend.File], s Settings) iter.Seq[Action] {
	return func(yield func(Action) bool) {
		claimants := claimantsOf(l)
		vanished := vanishings{}
		for item, old := range pairs(l.Items, records) {
			if item == nil && l.AreaOf(old.Source) == nil {
				continue
			}
			// The id that a record holds may be wanted by another item, as when a page of a site has moved.
			if old != nil && claimants[old.DocID] != "" && claimants[old.DocID] != old.Source {
				if !yield(Action{Kind: Withdraw, Old: old}) {
					return
				}
				old = nil
			}
			verdict := item
			if item == nil && old != nil {
				verdict = folderVerdict(l, old.Source)
			}
			if verdict == nil && old != nil {
				vanished.add(l.AreaOf(old.Source), old)
			}
			if action, needed := decide(verdict, old, s); needed && !yield(action) {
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

// claimantsOf returns the ID of the item that wants each chosen doc id.
func claimantsOf(l *source.Listing) map[backend.Name]string {
	claimants := map[backend.Name]string{}
	for _, item := range l.Items {
		if item.DocID != "" && item.Displaces == nil {
			claimants[backend.Name(item.DocID)] = item.ID
		}
	}
	return claimants
}

// pairs yields the items and the records by ID. One of each pair may be nil.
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

// folderVerdict returns that of the nearest folder above an ID that has one, or nil.
func folderVerdict(l *source.Listing, id string) *source.Item {
	for folder := range foldersAbove(id) {
		if item, found := l.Folders[folder]; found {
			return &item
		}
	}
	return nil
}

// foldersAbove yields the IDs of the folders that hold an ID, the nearest first.
func foldersAbove(id string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folder := id
		for slash := strings.LastIndexByte(folder, '/'); slash > 0; slash = strings.LastIndexByte(folder, '/') {
			folder = folder[:slash]
			if !yield(folder) {
				return
			}
		}
		isRelative := !strings.HasPrefix(id, "/") && !strings.Contains(id, ":/")
		if isRelative {
			yield(".")
		}
	}
}
