// Package source says what there is to index. Folders, a site's catalog, added text and a plugin's address are each a
// [Source], and nothing that comes after the listing asks which kind it was.
package source

import (
	"context"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

// A Source lists items and opens their bytes.
type Source interface {
	// List says what the source has now. It brings its own entry in the settings up to date, without changing any
	// slice or map that they share. What it cannot look at is in the listing, so it fails only when ctx ends.
	List(ctx context.Context, s *backend.Settings, loaders stages.Loaders) (*Listing, error)
	// Open returns the bytes of a wanted item, and the version that they are of. It refuses more than limit bytes.
	// An item that has gone since it was listed gives [fs.ErrNotExist].
	Open(ctx context.Context, item *Item, limit int64) ([]byte, backend.Stamp, error)
}

// An Observer is told of what a listing depends on just before that is read, so that a watcher misses no change to it.
// Its functions may be nil.
type Observer struct {
	// Enter is called with each folder, and Consult with each ignore file.
	Enter, Consult func(path string)
}

// Verdict is what a source says of an item.
type Verdict uint8

// The verdicts.
const (
	// Wanted is for what should be in the index.
	Wanted Verdict = iota
	// Skipped is for what a rule keeps out.
	Skipped
	// NoLoader is for what is shared, but cannot be read with the plugins at hand.
	NoLoader
	// Unknown is for what could not be looked at, which is not the same as gone.
	Unknown
)

// An Item is one thing that a source has: a file, a page or a text.
type Item struct {
	// ID is the source of its documents, and the key of its record.
	ID string
	// Version differs whenever its bytes may.
	Version backend.Stamp
	Verdict Verdict
	// Named says that the user asked for this very item, so it is read whatever it holds.
	Named bool
	// Revive says that this request names it, which undoes a deletion.
	Revive bool
	// Traits is shared by items that are alike, because a listing may have very many.
	*Traits
}

// Traits are what a source knows of an item apart from its bytes.
type Traits struct {
	// Reason explains any verdict but Wanted. Advice, if any, is the warning to give if documents are held for it.
	Reason, Advice string

	// Metadata is attached to the documents of a new item. With ReplaceMetadata, it replaces that of a known one too.
	Metadata        map[string]any
	ReplaceMetadata bool
	// DocID, if set, names its document. Displaces is the record whose document has that id now, and gives it up.
	DocID     string
	Displaces *backend.File
	// Page goes into its record, where it decides who sees the item.
	Page *backend.Page
	// Listed goes into its record, if a source plugin has listed it.
	Listed backend.Item
	// Extension, if set, chooses the loader in place of the ID.
	Extension string
	// Shape, if not nil, turns what the loader gives into the documents to store.
	Shape func([]sdk.Document) []sdk.Document

	// OnlyIfStored keeps a record up to date, but makes none.
	OnlyIfStored bool
	// Universal says that the ID means the same thing on every machine that writes to a cluster.
	Universal bool
	// Once says that the bytes cannot be had again. A failure then leaves no record, as no later run could retry it.
	Once bool
}

// A Listing is what a source has at one moment.
type Listing struct {
	// Items are in order of ID.
	Items []Item
	// Folders has the verdicts that hold for everything below an ID, unless an item says otherwise.
	Folders map[string]Item
	// EmptyFolders has the device of each folder that holds nothing, by ID. It tells where a disk is not mounted.
	EmptyFolders map[string]uint64

	// Prefixes are what the IDs of the source's records start with. Others may start with them too.
	Prefixes []string
	// AreaOf returns the area of an ID that would have been listed if it still existed, and nil for any other.
	AreaOf func(id string) *Area

	// Skipped, Errors and Warnings are for the reply.
	Skipped, Errors []Problem
	Warnings        []string
}

// An Area is a part of a source that can vanish as a whole, such as a folder that was ingested.
type Area struct {
	// Name is what anole delete takes to remove it.
	Name string
	// Emptied says that it holds nothing any more, and that nobody is there to confirm that this was meant.
	Emptied bool
}

// Problem is something that was not indexed, and why.
type Problem struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
}

func newListing() *Listing {
	return &Listing{Folders: map[string]Item{}, EmptyFolders: map[string]uint64{}}
}

// sortItems puts the items in order. Of two with one ID, the one that was added first stays.
func (l *Listing) sortItems() {
	slices.SortStableFunc(l.Items, func(a, b Item) int { return strings.Compare(a.ID, b.ID) })
	l.Items = slices.CompactFunc(l.Items, func(a, b Item) bool { return a.ID == b.ID })
}
