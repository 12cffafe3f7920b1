package browse

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/filter"
)

const (
	bySource = "source"
	byDate   = "date"
)

// endOfTime is a time in seconds that no date reaches. A date is subtracted from it, so that the newest sorts first.
const endOfTime = 1 << 40

// ListRequest asks for documents.
type ListRequest struct {
	// Source is a glob, a file or a folder. The other filters are as in a search.
	Source        string
	ContentType   string
	ExcludeSource string
	Filters       []corpus.Condition
	After, Before string
	// Sort is "source" (the default) for the order of doc ids, or "date" for the newest first.
	Sort string
	// Limit is the greatest number of documents. Zero is no limit.
	Limit int
	// Cursor is the NextCursor of the previous reply.
	Cursor string
}

// ListReply is one page of documents.
type ListReply struct {
	Documents  []Listing `json:"documents"`
	NextCursor string    `json:"next_cursor,omitempty"`
	// Warnings say why a filter admits nothing.
	Warnings []string `json:"warnings,omitempty"`
}

// Listing is a document in a list.
type Listing struct {
	citation.Document
	Chunks   int            `json:"chunks"`
	Metadata map[string]any `json:"metadata"`
	// Stale and Database are as in a search's result.
	Stale    string `json:"stale,omitempty"`
	Database string `json:"database,omitempty"`

	// position orders the listing among the documents of all databases. A cursor is an encoded position.
	position string
}

// Database is one database as a caller sees it.
type Database struct {
	DB     backend.Viewer
	Access *access.Policy
}

// Check refuses a request that no database could accept.
func (req *ListRequest) Check() error {
	_, err := base64.RawURLEncoding.DecodeString(req.Cursor)
	switch {
	case err != nil:
		return fault.Invalid("Use the next_cursor of the previous reply.", "%q is not a cursor", req.Cursor)
	case req.Limit < 0:
		return fault.Invalid("Ask for one document or more.", "the limit is %d", req.Limit)
	case !slices.Contains([]string{"", bySource, byDate}, req.Sort):
		return fault.Invalid("Choose source or date.", "documents cannot be sorted by %q", req.Sort)
	}
	return lookup.CheckFilter(req.filter())
}

func (req *ListRequest) filter() corpus.Filter {
	return corpus.Filter{
		Source: req.Source, ExcludeSource: req.ExcludeSource, ContentType: req.ContentType,
		Conditions: req.Filters, After: req.After, Before: req.Before,
	}
}

// List returns the documents of some databases, in one order. A cursor stays valid while they change.
func List(ctx context.Context, databases []Database, req ListRequest) (*ListReply, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	from, _ := base64.RawURLEncoding.DecodeString(req.Cursor) // It has been checked.
	reply := &ListReply{Documents: []Listing{}}
	for i, d := range databases {
		l := lister{req: req, from: string(from), policy: d.Access}
		if len(databases) > 1 {
			l.database = d.Access.Home.String()
			l.suffix = fmt.Sprintf("\x00%04d", i)
		}
		if err := d.DB.View(ctx, l.list); err != nil {
			return nil, err
		}
		reply.Documents = append(reply.Documents, l.found...)
		reply.Warnings = append(reply.Warnings, l.warnings...)
	}

	// A filter that fits nothing in one database needs no warning if it fits something in another.
	if len(databases) > 1 && len(reply.Documents) > 0 {
		reply.Warnings = nil
	}
	slices.SortFunc(reply.Documents, byPosition)
	if req.Limit > 0 && len(reply.Documents) > req.Limit {
		reply.Cut(req.Limit)
	}
	return reply, nil
}

// Cut shortens a page to n documents, and makes its cursor lead to the rest.
func (r *ListReply) Cut(n int) {
	r.NextCursor = base64.RawURLEncoding.EncodeToString([]byte(r.Documents[n].position))
	r.Documents = r.Documents[:n]
}

func byPosition(a, b Listing) int { return strings.Compare(a.position, b.position) }

// lister finds one database's documents for a page, and the one that would follow them.
type lister struct {
	req ListRequest
	// from is the position that the page starts at.
	from   string
	policy *access.Policy
	// If there are several databases, database is this one's name, and suffix makes its positions distinct.
	database, suffix string

	found    []Listing
	warnings []string
}

func (l *lister) list(db backend.Reader) error {
	narrowing, err := lookup.Narrow(db, l.policy, l.req.filter())
	if err != nil {
		return err
	}
	entries, err := l.entries(db, narrowing)
	if err != nil {
		return err
	}

	l.found = nil
	for _, position := range slices.Sorted(maps.Keys(entries)) {
		if l.req.Limit > 0 && len(l.found) > l.req.Limit {
			break
		}
		entry := entries[position]
		stale, err := citation.Staleness(db, entry)
		if err != nil {
			return err
		}
		l.found = append(l.found, Listing{
			Document: citation.DocumentOf(entry), Chunks: entry.Chunks, Metadata: citation.MetadataOf(entry),
			Stale: stale, Database: l.database, position: position,
		})
	}
	if len(l.found) == 0 && l.from == "" {
		err = narrowing.ExplainEmpty(db)
	}
	l.warnings = narrowing.Warnings
	return err
}

// entries returns, by position, at least those admitted documents that come first from the cursor on.
func (l *lister) entries(db backend.Reader, narrowing lookup.Narrowing) (map[string]*backend.Entry, error) {
	matcher, err := filter.Compile(narrowing.Filter)
	if err != nil {
		return nil, err
	}
	isByDate := l.req.Sort == byDate
	start := ""
	if !isByDate {
		start, _, _ = strings.Cut(l.from, "\x00")
	}

	entries := map[string]*backend.Entry{}
	for entry, err := range db.Entries(start) {
		if err != nil {
			return nil, err
		}
		position := string(entry.DocID) + l.suffix
		if isByDate {
			age := endOfTime - filter.DateOf(entry.Attributes()).Unix()
			position = fmt.Sprintf("%014d%s", age, position)
		}
		if position >= l.from && narrowing.Admits(entry.Key) && matcher.Match(entry.Attributes()) {
			entries[position] = entry
		}
		if !isByDate && l.req.Limit > 0 && len(entries) > l.req.Limit {
			break
		}
	}
	return entries, nil
}
