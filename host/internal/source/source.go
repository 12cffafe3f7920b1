// Package source says what there is to index. A [Source] lists its items, each with a [Verdict]: wanted, skipped,
// without a loader, or unreachable. Package plan then decides what to do about each, whatever its source.
//
// There are four kinds: [Folders], a [Site] catalog, which is a folder with an index of its pages, the [Remote] items
// that a plugin finds at an address such as a web site's, and [Added] text. Begin with the types in this file. A file
// in a folder gets its verdict in verdict.go, once package find has applied the ignore rules.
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
	// List says what the source has now, and brings the source's own entry in the settings up to date. The settings are
	// a shallow copy, so it must replace their slices and maps and not change them in place. What it cannot look at is
	// reported in the listing, so it fails only when ctx ends.
	List(ctx context.Context, s *backend.Settings, loaders stages.Loaders) (*Listing, error)
	// Open returns the bytes of a wanted item, and their version. It refuses more than limit bytes. An item that has
	// gone since it was listed gives [fs.ErrNotExist].
	Open(ctx context.Context, item *Item, limit int64) ([]byte, backend.Stamp, error)
}

// Verdict is what a source says of an item.
type Verdict uint8

// The verdicts.
const (
	// Wanted is for what should be in the index.
	Wanted Verdict = iota
	// Skipped is for what a rule keeps out.
	Skipped
	// NoLoader is for what would be wanted if any loader could read it.
	NoLoader
	// Unreachable is for what could not be looked at, such as the files on a disk that is not mounted. They may still
	// exist, so their documents are kept.
	Unreachable
)

// An Item is one thing that a source has: a file, a page or a text.
type Item struct {
	// ID is the key of the item's record, and the Source of its documents. For a file it is the path.
	ID string
	// Version changes whenever the item's bytes may have changed. Its record stores it as Stamp.
	Version backend.Stamp
	Verdict Verdict
	// Named says that the user has asked for this very item, so it is indexed even if it holds a private key.
	Named bool
	// Revive says that the present request names the item, which brings it back if it was deleted.
	Revive bool
	// Details is shared by items that are alike, because a listing may have very many.
	*Details
}

// Details are what a source knows of an item apart from its bytes, such as the metadata that the user has attached.
type Details struct {
	// Reason explains any verdict but Wanted. Advice, if set, is the warning to give if stale documents are kept
	// because of the verdict.
	Reason, Advice string

	// Metadata is attached to the documents of a new item. With ReplaceMetadata, it replaces that of a known one too.
	Metadata        map[string]any
	ReplaceMetadata bool
	// DocID, if set, is the id of the item's document. Displaces is the record that has this id now and must give it
	// up.
	DocID     string
	Displaces *backend.File
	// Page is set for a page of a site catalog. It is stored in the record, where it decides who sees the item.
	Page *backend.Page
	// Listed is set if a source plugin has listed the item. It is stored in the record too.
	Listed backend.Item
	// Extension, if set, chooses the loader in place of the extension in the ID.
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

	// Prefixes are what the IDs of the source's records start with. Records of other sources may start with them too.
	Prefixes []string
	// RootOf returns the root under which an ID would have been listed if it still existed. It returns nil for an ID
	// that the listing says nothing about, whose record must therefore be left alone.
	RootOf func(id string) *Root

	// Skipped, Errors and Warnings are for the reply.
	Skipped, Errors []Problem
	Warnings        []string
}

// A Root is a folder, a site or an address that was ingested. It can vanish as a whole, as when a disk is not mounted.
type Root struct {
	// Name is what anole delete takes to remove it.
	Name string
	// Emptied says that the root holds nothing any more, and that the user has not confirmed that this is meant.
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
