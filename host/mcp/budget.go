package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

const (
	// budget is the most text in one reply: the smallest of the clients' limits.
	// It counts bytes, which are never fewer than characters.
	budget = 40_000
	// slack leaves room for the fields that say a reply was cut.
	slack = 400
)

func encode(value any) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		return encode(fault.From(err))
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte{'\n'})
}

// result carries a reply twice, because some clients read only the text and
// others only the structured content.
func result(reply any, failed bool) *mcp.CallToolResult {
	if whole, ok := reply.(*mcp.CallToolResult); ok {
		return whole
	}
	data, encoded := reply.(json.RawMessage)
	if !encoded {
		data = encode(reply)
	}
	return &mcp.CallToolResult{
		Content: []mcp.Content{mcp.NewTextContent(string(data))}, StructuredContent: data, IsError: failed,
	}
}

// cut is how a reply says that there is more.
type cut struct {
	Truncated bool   `json:"truncated,omitempty"`
	Note      string `json:"note,omitempty"`
}

// fitting returns how many of the first items fit in room bytes.
func fitting[T any](items []T, room int) int {
	for i, item := range items {
		if room -= len(encode(item)) + 1; room < 0 {
			return i
		}
	}
	return len(items)
}

// prefix returns the longest start of s that fits in room bytes as JSON.
func prefix(s string, room int) string {
	s = s[:min(len(s), max(room, 0))]
	n := sort.Search(len(s), func(n int) bool { return len(encode(strings.ToValidUTF8(s[:n+1], ""))) > room })
	return strings.ToValidUTF8(s[:n], "")
}

// slim leaves out metadata so large that it would crowd out the text.
func slim(metadata map[string]any) map[string]any {
	if size := len(encode(metadata)); size > budget/2 {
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
	if whole := encode(full); from == 0 && len(whole) <= budget {
		return json.RawMessage(whole)
	}
	results := full.Results[min(from, len(full.Results)):]
	reply := searchReply{SearchReply: full}
	full.Results, full.Query = nil, prefix(full.Query, budget/8)
	room := budget - slack - len(encode(reply))
	n := fitting(results, room)
	if n == 0 && len(results) > 0 {
		first, text := &results[0], results[0].Text
		first.Metadata, first.Text = slim(first.Metadata), ""
		if first.Text = prefix(text, room-len(encode(first))); first.Text != text {
			reply.cut = cut{true, "The passage is cut; read_document gives the rest of its chunk. "}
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
	if full.Text = prefix(text, budget-slack-len(encode(reply))); full.Text != text {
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

// fitList returns how many of the documents fit.
func fitList(reply *host.ListReply) int {
	for i := range reply.Documents {
		reply.Documents[i].Metadata = slim(reply.Documents[i].Metadata)
	}
	return max(1, fitting(reply.Documents, budget-budget/8))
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
	r.Errors = r.Errors[:fitting(r.Errors, budget/2)]
	r.Skipped = r.Skipped[:fitting(r.Skipped, budget/5)]
	r.Warnings = r.Warnings[:fitting(r.Warnings, budget/5)]
	if len(r.Errors) < len(full.Errors) || len(r.Skipped) < len(full.Skipped) || len(r.Warnings) < len(full.Warnings) {
		r.cut = cut{true, fmt.Sprintf("The lists are cut: in all there are %d errors, %d skipped files and %d warnings. get_stats counts files by reason.",
			len(full.Errors), len(full.Skipped), len(full.Warnings))}
	}
	return r
}

// fitError bounds an error, which may quote an argument of any length.
func fitError(full *fault.Error) *fault.Error {
	e := *full
	e.Message = prefix(e.Message, budget/4)
	e.Resolution.Options = e.Resolution.Options[:fitting(e.Resolution.Options, budget/4)]
	return &e
}
