// Package citation names places in documents, as in notes.md:4-9 or paper.pdf#page=3. [Of] writes such a citation,
// and [Resolve] finds the place again.
package citation

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/filter"
	"github.com/anole/anole/internal/userpath"
)

// Document names a document.
type Document struct {
	// ID stays the same when the file is edited.
	ID    uint64 `json:"id,omitzero"`
	DocID string `json:"doc_id"`
	// Title is the document's own, or else its file's name.
	Title       string `json:"title,omitzero"`
	Source      string `json:"source"`
	ContentType string `json:"content_type,omitzero"`
	// Date is the day that the document gives itself, or else its file's, as 2025-03-31.
	Date string `json:"date"`
	// ContentID is a hash of a picture's stored copy.
	ContentID string `json:"contentId,omitempty"`
}

// DocumentOf describes a stored document.
func DocumentOf(e *backend.Entry) Document {
	d := Document{
		ID:          e.ID,
		DocID:       userpath.Printable(string(e.DocID)),
		Title:       e.Title,
		Source:      userpath.Printable(string(e.Source)),
		ContentType: e.ContentType,
		Date:        filter.DateOf(e.Attributes()).Format(time.DateOnly),
		ContentID:   e.Picture,
	}
	if d.Title == "" {
		d.Title = titleFromName(d.DocID, d.Source)
	}
	return d
}

// MetadataOf returns an empty map for a document without metadata, so that its JSON is {} and not null.
func MetadataOf(e *backend.Entry) map[string]any {
	if e.Metadata == nil {
		return map[string]any{}
	}
	return e.Metadata
}

// titleFromName returns "notes" for docs/notes.md, and "report" for the attachment mail.eml#report.pdf.
func titleFromName(docID, source string) string {
	name := path.Base(source)
	key := corpus.KeyInFile(docID, source)
	if path.Ext(key) != "" {
		name = key[strings.LastIndexAny(key, "/#")+1:]
	}
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}

// Staleness says why a document may be out of date, or returns "".
func Staleness(db backend.Reader, e *backend.Entry) (string, error) {
	counts := db.State().Counts
	if counts.Unreachable == 0 && len(counts.Problems) == 0 {
		return "", nil
	}
	f, err := db.File(string(e.Source))
	if f == nil {
		return "", err
	}
	return f.Stale(), err
}
