package source

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// Added is bytes that have no file: a text, or a picture from the web.
// No other listing covers its record, so it stays until it is deleted.
type Added struct {
	// ID is a URL.
	ID   string
	Data []byte
	// Details must have an Extension.
	Details Details
}

// TextID returns the ID of the text that is added under a doc id.
func TextID(docID string) string { return "text://" + url.PathEscape(docID) }

// WebID returns the ID of what is added from a URL.
func WebID(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	return strings.ToLower(scheme) + "://" + rest
}

// List implements [Source].
func (a *Added) List(context.Context, *backend.Settings, stages.Loaders) (*Listing, error) {
	details := a.Details
	details.ReplaceMetadata = true
	details.Universal = true
	details.Once = true
	version := backend.Stamp{Size: int64(len(a.Data)), Modified: time.Now().UnixNano()}

	l := newListing()
	l.Items = []Item{{ID: a.ID, Version: version, Named: true, Revive: true, Details: &details}}
	l.Prefixes = []string{a.ID}
	l.RootOf = func(id string) *Root {
		if id != a.ID {
			return nil
		}
		return &Root{Name: id}
	}
	return l, nil
}

// Open implements [Source].
func (a *Added) Open(_ context.Context, item *Item, _ int64) ([]byte, backend.Stamp, error) {
	return a.Data, item.Version, nil
}
