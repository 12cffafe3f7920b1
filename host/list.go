package host

import (
	"context"
	"encoding/base64"

	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// ListRequest asks for documents in order of doc id.
type ListRequest struct {
	// Source is a glob, a file or a folder.
	Source      string
	ContentType string
	// Limit is the greatest number of documents. Zero is no limit.
	Limit int
	// Cursor is the NextCursor of the previous reply.
	Cursor string
}

// ListReply is one page of documents.
type ListReply struct {
	Documents  []Listing `json:"documents"`
	NextCursor string    `json:"next_cursor,omitempty"`
}

// Listing is a document in a list.
type Listing struct {
	Document
	Chunks   int            `json:"chunks"`
	Metadata map[string]any `json:"metadata"`
	// Stale is as in [Result].
	Stale string `json:"stale,omitempty"`
}

// List returns documents. A cursor stays valid while the database changes.
func (e *Engine) List(ctx context.Context, req ListRequest) (*ListReply, error) {
	from, err := base64.RawURLEncoding.DecodeString(req.Cursor)
	if err != nil {
		return nil, fault.Invalid("Use the next_cursor of the previous reply.", "%q is not a cursor", req.Cursor)
	}
	if req.Limit < 0 {
		return nil, fault.Invalid("Ask for one document or more.", "the limit is %d", req.Limit)
	}
	matcher, err := compileFilter(corpus.Filter{Source: lookup.SourceFilter(e.access, req.Source), ContentType: req.ContentType})
	if err != nil {
		return nil, err
	}
	var reply *ListReply
	err = e.visible().View(ctx, func(db backend.Reader) error {
		reply = &ListReply{Documents: []Listing{}}
		for entry, err := range db.Entries(string(from)) {
			if err != nil {
				return err
			}
			if !matcher.Match(entry.Attributes()) {
				continue
			}
			if req.Limit > 0 && len(reply.Documents) == req.Limit {
				reply.NextCursor = base64.RawURLEncoding.EncodeToString([]byte(entry.DocID))
				break
			}
			stale, err := staleness(db, entry)
			if err != nil {
				return err
			}
			reply.Documents = append(reply.Documents, Listing{documentOf(entry), entry.Chunks, object(entry.Metadata), stale})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return reply, nil
}

// Failures returns up to limit of the files that could not be read, in order of source.
func (e *Engine) Failures(ctx context.Context, limit int) (failures []Problem, err error) {
	err = e.visible().View(ctx, func(db backend.Reader) error {
		failures = []Problem{}
		left := 0
		for _, n := range db.State().Counts.Problems {
			left += n
		}
		for f, err := range db.Files("") {
			if err != nil || len(failures) >= min(left, limit) {
				return err
			} else if f.Problem != nil {
				failures = append(failures, Problem{Source: userpath.Printable(f.Source), Reason: f.Problem.Message})
			}
		}
		return nil
	})
	return failures, err
}
