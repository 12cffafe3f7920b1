// Package fit cuts replies to a budget of bytes. A reply that was cut says so, and says how to get the rest.
package fit

import (
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
)

// Slack leaves room for the fields that say a reply was cut.
const Slack = 400

// Cut is embedded in a reply to say that there is more, and how to get it.
type Cut struct {
	Truncated bool   `json:"truncated,omitempty"`
	Note      string `json:"note,omitempty"`
}

// Noted returns the mark of a reply that was cut.
func Noted(format string, args ...any) Cut {
	return Cut{Truncated: true, Note: fmt.Sprintf(format, args...)}
}

// limitMetadata leaves out metadata so large that it would crowd out the text.
func limitMetadata(metadata map[string]any, budget int) map[string]any {
	size := len(rpc.Encode(metadata))
	if size <= budget/2 {
		return metadata
	}
	return map[string]any{"omitted": fmt.Sprintf("the metadata takes %d bytes; anole read --json shows it", size)}
}

// SearchReply is a part of a search's results.
type SearchReply struct {
	*host.SearchReply
	More
}

// Search returns as many results as fit, from the given one on. If all fit, it returns their JSON.
func Search(full *host.SearchReply, from, budget int) any {
	whole := rpc.Encode(full)
	if from == 0 && len(whole) <= budget {
		return json.RawMessage(whole)
	}
	all := full.Results
	full.Results = nil
	full.Query = rpc.Prefix(full.Query, budget/8)
	reply := SearchReply{SearchReply: full}
	room := budget - Slack - len(rpc.Encode(reply))
	full.Results, reply.More = Page(all, from, room)
	full.ResultsCount = len(full.Results)
	if len(full.Results) == 1 && rpc.Fitting(full.Results, room) == 0 && shorten(&full.Results[0], room) {
		reply.Cut = Noted("The passage is cut; read_document with its citation gives the rest. %s", reply.Note)
	}
	return reply
}

// shorten makes a hit fit on its own, and reports whether it has lost text.
func shorten(hit *host.Result, room int) bool {
	text := hit.Text
	hit.Text = ""
	hit.Metadata = limitMetadata(hit.Metadata, room)
	hit.Text = rpc.Prefix(text, room-len(rpc.Encode(hit)))
	return hit.Text != text
}

// ReadReply is a part of a document's text or outline.
type ReadReply struct {
	*host.ReadReply
	Cut
}

// Read cuts a document's text, or its outline, to what fits. Offset is where the text starts in the document, or the
// index of the first heading that is wanted.
func Read(full *host.ReadReply, offset, budget int) ReadReply {
	text := full.Text
	full.Text = ""
	full.Metadata = limitMetadata(full.Metadata, budget)
	reply := ReadReply{ReadReply: full, Cut: cutLinks(full, budget/8)}
	if full.Outline != nil {
		sections := full.Outline[min(offset, len(full.Outline)):]
		full.Outline = nil
		full.Outline = sections[:rpc.Fitting(sections, budget-Slack-len(rpc.Encode(reply)))]
		if len(full.Outline) < len(sections) {
			full.NextOffset = offset + max(1, len(full.Outline))
			reply.Cut = Noted("%sThe outline goes on; ask for it again with offset set to next_offset.", reply.Note)
		}
		return reply
	}
	full.Text = rpc.Prefix(text, budget-Slack-len(rpc.Encode(reply)))
	if full.Text != text {
		full.NextOffset = offset + utf8.RuneCountInString(full.Text)
	}
	if full.NextOffset > 0 {
		reply.Cut = Noted("%sThe text goes on; read again with offset set to next_offset.", reply.Note)
	}
	return reply
}

// cutLinks gives each list of links some room, and returns a mark if either has lost any.
func cutLinks(reply *host.ReadReply, room int) Cut {
	links := len(reply.Links)
	backlinks := len(reply.Backlinks)
	reply.Links = reply.Links[:rpc.Fitting(reply.Links, room)]
	reply.Backlinks = reply.Backlinks[:rpc.Fitting(reply.Backlinks, room)]
	if len(reply.Links) == links && len(reply.Backlinks) == backlinks {
		return Cut{}
	}
	return Noted("Only the first of %d links and %d backlinks fit. ", links, backlinks)
}

// More is the mark of a reply that has only some of a search's results.
type More struct {
	NextCursor string `json:"next_cursor,omitempty"`
	Cut
}

// Page returns the results that fit from the given one on, and at least one if there is any.
func Page[T any](all []T, from, room int) ([]T, More) {
	rest := all[min(from, len(all)):]
	n := max(1, rpc.Fitting(rest, room))
	if n >= len(rest) {
		return rest, More{}
	}
	cut := Noted("%d more results did not fit; search again with cursor set to next_cursor.", len(rest)-n)
	return rest[:n], More{NextCursor: strconv.Itoa(from + n), Cut: cut}
}

// ListReply is a page of a list.
type ListReply struct {
	*host.ListReply
	Cut
}

// List keeps the first documents that fit.
func List(reply *host.ListReply, budget int) ListReply {
	for i := range reply.Documents {
		reply.Documents[i].Metadata = limitMetadata(reply.Documents[i].Metadata, budget)
	}
	n := max(1, rpc.Fitting(reply.Documents, budget-budget/8))
	if n < len(reply.Documents) {
		reply.Cut(n)
	}
	return ListReply{reply, Cut{Truncated: reply.NextCursor != ""}}
}

// IngestReply is an ingest's reply whose lists may be incomplete.
type IngestReply struct {
	host.IngestReply
	Cut
}

// Ingest shortens the lists of files. A job keeps the full reply, so this is a copy.
func Ingest(full *host.IngestReply, budget int) *IngestReply {
	if full == nil {
		return nil
	}
	room := budget - 2*Slack
	r := &IngestReply{IngestReply: *full}
	r.Errors = r.Errors[:rpc.Fitting(r.Errors, room/2)]
	r.Skipped = r.Skipped[:rpc.Fitting(r.Skipped, room/5)]
	r.Warnings = r.Warnings[:rpc.Fitting(r.Warnings, room/5)]
	if len(r.Errors) < len(full.Errors) || len(r.Skipped) < len(full.Skipped) || len(r.Warnings) < len(full.Warnings) {
		r.Cut = Noted("The lists are cut: in all there are %d errors, %d skipped files and %d warnings. "+
			"The resource rag://stats counts files by reason.", len(full.Errors), len(full.Skipped), len(full.Warnings))
	}
	return r
}
