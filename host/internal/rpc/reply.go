package rpc

import (
	"bytes"
	"encoding/json"
	"sort"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/internal/fault"
)

// Encode returns compact JSON.
func Encode(value any) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(value); err != nil {
		return Encode(fault.From(err))
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte{'\n'})
}

// result wraps a reply for the client. It has the reply twice, because some clients read only the text and others only
// the structured content.
func result(reply any, failed bool) *mcp.CallToolResult {
	if whole, ok := reply.(*mcp.CallToolResult); ok {
		return whole
	}
	data, encoded := reply.(json.RawMessage)
	if !encoded {
		data = Encode(reply)
	}
	return &mcp.CallToolResult{
		Content: []mcp.Content{mcp.NewTextContent(string(data))}, StructuredContent: data, IsError: failed,
	}
}

// Fitting returns how many of the first items fit in room bytes.
func Fitting[T any](items []T, room int) int {
	for i, item := range items {
		room -= len(Encode(item)) + 1
		if room < 0 {
			return i
		}
	}
	return len(items)
}

// Prefix returns the longest start of s that fits in room bytes as JSON.
func Prefix(s string, room int) string {
	s = s[:min(len(s), max(room, 0))]
	n := sort.Search(len(s), func(n int) bool { return len(Encode(strings.ToValidUTF8(s[:n+1], ""))) > room })
	return strings.ToValidUTF8(s[:n], "")
}

// fitError bounds an error, which may quote an argument of any length.
func fitError(full *fault.Error, budget int) *fault.Error {
	e := *full
	e.Message = Prefix(e.Message, budget/4)
	e.Resolution.Options = e.Resolution.Options[:Fitting(e.Resolution.Options, budget/4)]
	return &e
}
