package plan

import (
	"cmp"

	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
)

// Settings are all that a plan depends on, apart from the listing and the records.
type Settings struct {
	// Home tells this machine's records from those of other machines that write to the same cluster.
	Home location.Home
	// Fingerprint identifies the plugins and settings that would make a record's documents now. If it differs from the
	// one in the record, the file must be read again even though its bytes are the same.
	Fingerprint func(*backend.File) string
	// Mode and MaxSize are the database's mode, and the size of the largest file that it reads.
	Mode    string
	MaxSize int64
	// Reread asks for every item to be loaded again, as a rebuild does.
	Reread bool
	// Assistant says that the request comes from an assistant, and not from the user.
	Assistant bool
}

// Kind is what an action does.
type Kind uint8

// The kinds of action. The last three follow only once an item has been opened; see opened.go.
const (
	// Keep leaves a record and its documents alone.
	Keep Kind = iota
	// UpdateRecord stores a record, and leaves its documents alone.
	UpdateRecord
	// Remove deletes the documents of a file that has gone. It is applied after all reading, so that a renamed file
	// finds its old vectors.
	Remove
	// Withdraw is Remove for documents that must not be there any longer, as when a new rule ignores their file. It is
	// applied as early as possible, and the text of what a rule withdraws is erased from the disk at once.
	Withdraw
	// Read opens an item. [DecideOpened] then says what follows from its bytes.
	Read

	// Load sends the bytes to their loader. [Loaded] or [Failed] then says what follows.
	Load
	// Replace stores a record with the documents that were loaded, if any.
	Replace
	// Refuse stores nothing. The record that comes with it only carries the problem to report.
	Refuse
)

// An Action is what to do about one item or record.
type Action struct {
	Kind Kind
	// Item is nil if the source has not listed the record.
	Item *source.Item
	// Old is nil if there is no record.
	Old *backend.File
	// New is the record to store for UpdateRecord. For Remove and Withdraw it is the record that stays behind without
	// documents, if one does.
	New *backend.File
	// Reason says which rule withdraws a record, if one does. Advice is a warning for the user.
	Reason, Advice string
}

// ID returns the ID that the action's item and record share.
func (a Action) ID() string {
	record := cmp.Or(a.Old, a.New)
	if record != nil {
		return record.Source
	}
	return a.Item.ID
}
