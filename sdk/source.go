package sdk

import "time"

// Source lists and reads what lies at an address, such as a site, an API or a database.
//
// The host reads only the items that are new or have another version, and removes those that a whole listing
// lacks. A listing that fails, or that is cut short, removes nothing.
type Source struct {
	Info
	// Schemes are the words before the colon in the addresses that it takes, such as "wiki".
	Schemes []string `json:"schemes,omitempty"`

	// List returns the items at one cursor, and the cursors that lead on from there.
	List func(Settings, ListRequest) (Listing, error) `json:"-"`
	// Read returns the bytes of an item, which the host then loads like a file.
	Read func(Settings, ReadRequest) ([]byte, error) `json:"-"`
}

// ListRequest asks a source for one step of its listing.
type ListRequest struct {
	// Address is what the user named, with its scheme.
	Address string `json:"address"`
	// Cursor was returned by an earlier step. It is zero in the first step.
	Cursor Cursor `json:"cursor,omitzero"`
	// Known has, in the first step, the version of each item that the host has stored, by ID.
	Known map[string]string `json:"known,omitempty"`
	// Complete says that Known is all that the last listing could find: none of it failed or was cut short.
	Complete bool `json:"complete,omitempty"`
	Web      *Web `json:"-"`
}

// Cursor is a position from which a listing continues: the next page of an API, or a link.
type Cursor struct {
	// Name tells cursors apart. The host visits each name once, so links may form loops.
	Name string `json:"name"`
	// State is anything else that the step will need.
	State string `json:"state,omitempty"`
}

// Listing is the result of one step.
type Listing struct {
	Items []Item `json:"items,omitempty"`
	// Next has the cursors to visit. The listing ends when none is left.
	Next []Cursor `json:"next,omitempty"`
	// Revisit asks the host to visit this step's cursor in the next listing too, if that one is Complete.
	// It is for a source that skips what is unchanged, and so would not come upon the cursor again.
	Revisit bool `json:"revisit,omitempty"`
	// Warnings tell the user what was left out.
	Warnings []string `json:"warnings,omitempty"`
}

// Item is one thing that a source has.
type Item struct {
	// ID names the item within its address, and is cited. It is a URL at the address's origin, or any other key.
	ID string `json:"id"`
	// Version differs whenever the item does. Without one, the item is read at every sync.
	Version string `json:"version,omitempty"`
	// Extension, such as ".html", chooses the loader. The default is that of the ID, or else ".txt".
	Extension string `json:"extension,omitempty"`
	// Title, Date and Metadata go to the item's documents, unless those have their own.
	Title    string         `json:"title,omitempty"`
	Date     time.Time      `json:"date,omitzero"`
	Metadata map[string]any `json:"metadata,omitempty"`
}

// ReadRequest asks a source for the bytes of an item that it has listed.
type ReadRequest struct {
	Address string `json:"address"`
	Item    Item   `json:"item"`
	Web     *Web   `json:"-"`
}
