package host

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/anole/anole/host/internal/links"
	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// ReadRequest asks for a document's text, or a part of it.
type ReadRequest struct {
	// Source is a doc id, a source, a path, or the end of one source.
	Source string
	// Chunk, if not nil, narrows the text to that chunk and Context chunks on either side.
	Chunk   *int
	Context int
	// Offset and MaxChars select characters of that text. Zero MaxChars is no limit.
	Offset, MaxChars int
	// Picture asks for [ReadReply.Image].
	Picture bool
}

// ReadReply is the text as the loader extracted it.
type ReadReply struct {
	Document
	// Chunks is how many the whole document has.
	Chunks int `json:"chunks"`
	// Chunk, Citation and Location are set when a chunk was asked for.
	Chunk    *int   `json:"chunk,omitempty"`
	Citation string `json:"citation,omitempty"`
	Location
	Text     string         `json:"text"`
	Metadata map[string]any `json:"metadata"`
	// Stale is as in [Result].
	Stale string `json:"stale,omitempty"`
	// Links and Backlinks are the doc ids of the documents that it links to, and
	// of those that link to it: at most 200 each. They come when Offset is zero.
	Links     []string `json:"links,omitzero"`
	Backlinks []string `json:"backlinks,omitzero"`
	// NextOffset is where to go on from, if MaxChars cut the text.
	NextOffset int `json:"next_offset,omitempty"`
	// Passage is the bytes of the chunk that was asked for, in the text before Offset and MaxChars cut it.
	Passage sdk.Range `json:"-"`
	// Image is the stored copy of a document that is a picture.
	Image *sdk.Image `json:"-"`
}

// Read returns stored text. It never opens the file.
func (e *Engine) Read(ctx context.Context, req ReadRequest) (*ReadReply, error) {
	if req.Context < 0 || req.Offset < 0 || req.MaxChars < 0 {
		return nil, fault.Invalid("Give zero or more.", "context, offset and max_chars cannot be negative")
	}
	var reply *ReadReply
	err := e.visible().View(ctx, func(db backend.Reader) error {
		entries, err := lookup.Documents(db, e.access, req.Source)
		if err != nil {
			return err
		}
		if len(entries) > 1 {
			return lookup.Ambiguous(req.Source, entries)
		}
		entry := entries[0]
		reply = &ReadReply{Document: documentOf(entry), Chunks: entry.Chunks, Chunk: req.Chunk, Metadata: object(entry.Metadata)}
		if reply.Stale, err = staleness(db, entry); err != nil {
			return err
		}
		part := sdk.Range{End: entry.Bytes}
		if req.Chunk != nil {
			if part, err = reply.narrow(db, entry, *req.Chunk, req.Context); err != nil {
				return err
			}
		}
		if req.Picture && entry.Picture != "" {
			picture, err := db.Picture(entry.Key)
			if err != nil {
				return err
			}
			reply.Image = &picture.Image
		}
		if graph := links.In(db); req.Offset == 0 {
			if reply.Links, err = graph.From(entry); err != nil {
				return err
			}
			if reply.Backlinks, err = graph.To(entry); err != nil {
				return err
			}
		}
		reply.Text, err = db.Text(entry.Key, part)
		return err
	})
	if err != nil {
		return nil, err
	}
	length := utf8.RuneCountInString(reply.Text)
	if req.Offset > length {
		return nil, fault.Invalid("Use the next_offset of the previous reply.", "the offset %d is past the text's %d characters", req.Offset, length)
	}
	_, reply.Text = cutChars(reply.Text, req.Offset)
	if req.MaxChars > 0 && req.MaxChars < length-req.Offset {
		reply.Text, _ = cutChars(reply.Text, req.MaxChars)
		reply.NextOffset = req.Offset + req.MaxChars
	}
	return reply, nil
}

// narrow cites a run of chunks and returns its text's range, which has each
// overlap once.
func (r *ReadReply) narrow(db backend.Reader, entry *backend.Entry, n, context int) (sdk.Range, error) {
	if n < 0 || n >= entry.Chunks {
		return sdk.Range{}, fault.Fix(fault.New(fault.NotFound, "%s has no chunk %d", entry.DocID, n),
			fmt.Sprintf("Ask for a chunk from 0 to %d.", entry.Chunks-1))
	}
	first, err := db.Chunk(entry.Key, n-min(context, n))
	if err != nil {
		return sdk.Range{}, err
	}
	last, err := db.Chunk(entry.Key, n+min(context, entry.Chunks-1-n))
	if err != nil {
		return sdk.Range{}, err
	}
	own, err := db.Chunk(entry.Key, n)
	if err != nil {
		return sdk.Range{}, err
	}
	r.Passage = sdk.Range{Start: own.Start - first.Start, End: own.End - first.Start}
	place := first.Place
	place.Lines[1], place.Rows[1] = max(place.Lines[1], last.Lines[1]), max(place.Rows[1], last.Rows[1])
	r.Citation, r.Location = citation(r.Source, place), locationOf(place)
	return sdk.Range{Start: first.Start, End: max(first.End, own.End, last.End)}, nil
}

func cutChars(s string, n int) (head, tail string) {
	for at := range s {
		if n == 0 {
			return s[:at], s[at:]
		}
		n--
	}
	return s, ""
}
