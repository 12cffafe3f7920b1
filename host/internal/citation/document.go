// Package citation names documents and places in them, and finds the place that a name stands for.
package citation

import (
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
		ID: e.ID, DocID: userpath.Printable(string(e.DocID)), Source: userpath.Printable(string(e.Source)),
		Title: e.Title, ContentType: e.ContentType, ContentID: e.Picture,
		Date: filter.DateOf(e.Attributes()).Format(time.DateOnly),
	}
	if d.Title == "" {
		name := path.Base(d.Source)
		// A key with an extension is the name of a file within the file.
		if key := corpus.KeyInFile(d.DocID, d.Source); path.Ext(key) != "" {
			name = key[strings.LastIndexAny(key, "/#")+1:]
		}
		if d.Title = strings.TrimSuffix(name, path.Ext(name)); d.Title == "" {
			d.Title = name
		}
	}
	return d
}

// Staleness says why a document may be out of date, or returns "".
func Staleness(db backend.Reader, e *backend.Entry) (string, error) {
	if counts := db.State().Counts; counts.Held == 0 && len(counts.Problems) == 0 {
		return "", nil
	}
	f, err := db.File(string(e.Source))
	if f == nil {
		return "", err
	}
	return f.Stale(), err
}
