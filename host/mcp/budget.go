package mcp

import (
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
)

const (
	budget = rpc.Budget
	// slack leaves room for the fields that say a reply was cut.
	slack = 400
)

// cut is how a reply says that there is more.
type cut struct {
	Truncated bool   `json:"truncated,omitempty"`
	Note      string `json:"note,omitempty"`
}

// slim leaves out metadata so large that it would crowd out the text.
func slim(metadata map[string]any) map[string]any {
	if size := len(rpc.Encode(metadata)); size > budget/2 {
		return map[string]any{"omitted": fmt.Sprintf("the metadata takes %d bytes; anole read --json shows it", size)}
	}
	return metadata
}

type searchReply struct {
	*host.SearchReply
	NextCursor string `json:"next_cursor,omitempty"`
	cut
}

// fitSearch returns as many results as fit, from the given one on.
func fitSearch(full *host.SearchReply, from int) any {
	if whole := rpc.Encode(full); from == 0 && len(whole) <= budget {
		return json.RawMessage(whole)
	}
	results := full.Results[min(from, len(full.Results)):]
	reply := searchReply{SearchReply: full}
	full.Results, full.Query = nil, rpc.Prefix(full.Query, budget/8)
	room := budget - slack - len(rpc.Encode(reply))
	n := rpc.Fitting(results, room)
	if n == 0 && len(results) > 0 {
		first, text := &results[0], results[0].Text
		first.Metadata, first.Text = slim(first.Metadata), ""
		if first.Text = rpc.Prefix(text, room-len(rpc.Encode(first))); first.Text != text {
			reply.cut = cut{true, "The passage is cut; read_document with its citation gives the rest. "}
		}
		n = 1
	}
	if n < len(results) {
		reply.NextCursor = strconv.Itoa(from + n)
		reply.cut = cut{true, reply.Note + fmt.Sprintf("%d more results did not fit; search again with cursor set to next_cursor.", len(results)-n)}
	}
	full.Results, full.ResultsCount = results[:n], n
	return reply
}

type readReply struct {
	*host.ReadReply
	cut
}

func fitRead(full *host.ReadReply, offset int) readReply {
	reply, text := readReply{ReadReply: full}, full.Text
	full.Metadata, full.Text = slim(full.Metadata), ""
	full.Links, full.Backlinks = full.Links[:rpc.Fitting(full.Links, budget/8)], full.Backlinks[:rpc.Fitting(full.Backlinks, budget/8)]
	if sections := full.Outline; sections != nil {
		// The offset of an outline counts headings.
		sections, full.Outline = sections[min(offset, len(sections)):], nil
		full.Outline = sections[:rpc.Fitting(sections, budget-slack-len(rpc.Encode(reply)))]
		if len(full.Outline) < len(sections) {
			full.NextOffset = offset + max(1, len(full.Outline))
			reply.cut = cut{true, "The outline goes on; ask for it again with offset set to next_offset."}
		}
		return reply
	}
	if full.Text = rpc.Prefix(text, budget-slack-len(rpc.Encode(reply))); full.Text != text {
		full.NextOffset = offset + utf8.RuneCountInString(full.Text)
	}
	if full.NextOffset > 0 {
		reply.cut = cut{true, "The text goes on; read again with offset set to next_offset."}
	}
	return reply
}

type listReply struct {
	*host.ListReply
	cut
}

func fitList(reply *host.ListReply) listReply {
	for i := range reply.Documents {
		reply.Documents[i].Metadata = slim(reply.Documents[i].Metadata)
	}
	if n := max(1, rpc.Fitting(reply.Documents, budget-budget/8)); n < len(reply.Documents) {
		reply.Cut(n)
	}
	return listReply{reply, cut{Truncated: reply.NextCursor != ""}}
}

type ingestReply struct {
	host.IngestReply
	cut
}

// fitIngest shortens the lists of files. A job keeps the full reply, so this is a copy.
func fitIngest(full *host.IngestReply) *ingestReply {
	if full == nil {
		return nil
	}
	r := &ingestReply{IngestReply: *full}
	r.Errors = r.Errors[:rpc.Fitting(r.Errors, budget/2)]
	r.Skipped = r.Skipped[:rpc.Fitting(r.Skipped, budget/5)]
	r.Warnings = r.Warnings[:rpc.Fitting(r.Warnings, budget/5)]
	if len(r.Errors) < len(full.Errors) || len(r.Skipped) < len(full.Skipped) || len(r.Warnings) < len(full.Warnings) {
		r.cut = cut{true, fmt.Sprintf("The lists are cut: in all there are %d errors, %d skipped files and %d warnings. get_stats counts files by reason.",
			len(full.Errors), len(full.Skipped), len(full.Warnings))}
	}
	return r
}
