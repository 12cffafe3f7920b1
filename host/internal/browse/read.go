// Package browse reads and lists stored documents. It never opens their files. Begin with [Read] and [List].
package browse

import (
	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/host/internal/links"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// ReadRequest asks for a document's text, or a part of it.
type ReadRequest struct {
	// Source is a citation, a doc id, a source, a path, a [[wikilink]], or the end of one source.
	Source string
	// Chunk, if not nil, narrows the text to that chunk and Context chunks on either side.
	Chunk   *int
	Context int
	// Offset and MaxChars select characters of that text. Zero MaxChars is no limit.
	Offset, MaxChars int
	// Outline asks for [ReadReply.Outline] in place of the text.
	Outline bool
	// Picture asks for [ReadReply.Image].
	Picture bool
}

// ReadReply is the text as the loader extracted it.
type ReadReply struct {
	citation.Document
	// Chunks is how many the whole document has.
	Chunks int `json:"chunks"`
	// Chunk, Citation and Location are set when a chunk or a citation was asked for.
	Chunk    *int   `json:"chunk,omitempty"`
	Citation string `json:"citation,omitempty"`
	citation.Location
	// TableHeader names the columns, if the text starts among the rows of a table.
	TableHeader string         `json:"table_header,omitempty"`
	Text        string         `json:"text"`
	Metadata    map[string]any `json:"metadata"`
	// Outline has the headings, if they were asked for.
	Outline []Section `json:"outline,omitzero"`
	// Stale is as in a search's result.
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

// Read returns a document's text, a part of it, or its outline.
func Read(db backend.Reader, policy *access.Policy, offsets *Offsets, req ReadRequest) (*ReadReply, error) {
	if req.Context < 0 || req.Offset < 0 || req.MaxChars < 0 {
		return nil, fault.Invalid("Give zero or more.", "context, offset and max_chars cannot be negative")
	}
	entry, span, err := citation.Resolve(db, policy, req.Source)
	if err != nil {
		return nil, err
	}
	if req.Chunk != nil {
		chunk, err := citation.Chunks(db, entry, *req.Chunk, *req.Chunk)
		if err != nil {
			return nil, err
		}
		span = &chunk
	}

	reply, err := describe(db, entry, req)
	if err != nil {
		return nil, err
	}
	if req.Outline {
		reply.Outline, err = outline(db, entry)
		return reply, err
	}

	part := sdk.Range{End: entry.Bytes}
	if span != nil {
		part, err = reply.narrow(db, entry, *span, req.Context)
		if err != nil {
			return nil, err
		}
	}
	reply.Text, reply.NextOffset, err = offsets.page(db, entry, part, req.Offset, req.MaxChars)
	return reply, err
}

// describe returns a reply without its text.
func describe(db backend.Reader, entry *backend.Entry, req ReadRequest) (reply *ReadReply, err error) {
	reply = &ReadReply{Document: citation.DocumentOf(entry), Chunks: entry.Chunks}
	reply.Metadata = citation.MetadataOf(entry)
	reply.Stale, err = citation.Staleness(db, entry)
	if err != nil {
		return nil, err
	}
	if req.Picture && entry.Picture != "" {
		picture, err := db.Picture(entry.Key)
		if err != nil {
			return nil, err
		}
		reply.Image = &picture.Image
	}
	if req.Offset > 0 {
		return reply, nil
	}

	graph := links.In(db)
	reply.Links, err = graph.From(entry)
	if err != nil {
		return nil, err
	}
	reply.Backlinks, err = graph.To(entry)
	return reply, err
}

// narrow makes the reply cite a span with some chunks on either side, and returns the range of their text.
func (r *ReadReply) narrow(db backend.Reader, entry *backend.Entry, own citation.Span, context int) (sdk.Range, error) {
	var err error
	wide := own
	if context > 0 {
		first := own.First - min(context, own.First)
		last := own.Last + min(context, entry.Chunks-1-own.Last)
		wide, err = citation.Chunks(db, entry, first, last)
		if err != nil {
			return sdk.Range{}, err
		}
		wide.End = max(wide.End, own.End)
	}

	r.Chunk = &own.First
	r.Location = wide.Location()
	r.Passage = sdk.Range{Start: own.Start - wide.Start, End: own.End - wide.Start}
	r.TableHeader, err = wide.Header(db, entry.Key)
	if err != nil {
		return sdk.Range{}, err
	}
	r.Citation, err = citation.Of(db, entry, wide)
	return wide.Range, err
}
