package mcp

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
)

func TestRepliesLeaveOutRepeatsUnlessFull(t *testing.T) {
	files := map[string]string{"a.md": "---\nteam: ops\n---\n" + strings.Repeat("The oak grows slowly. ", 120)}
	for isFull, metadata := range map[bool]int{false: 1, true: 3} {
		s := serving(t, files, Options{FullReplies: isFull, Ingest: host.IngestRequest{Paths: []string{"."}}})
		text := string(rpc.Encode(s.call("search", fields{"query": "oak", "top_k": 3})))
		if strings.Count(text, `"team"`) != metadata || strings.Contains(text, `"snippet"`) != isFull {
			t.Errorf("with full replies %v: %s", isFull, text)
		}
		if strings.Count(text, `"doc_id":"a.md"`) != 3 || strings.Count(text, `"date"`) != 3 {
			t.Errorf("a hit lacks its document: %s", text)
		}
		if reply := s.call("search", fields{"query": "kjhgfd"}); isFull == (reply["results_count"] == 0.0) {
			t.Errorf("with full replies %v: %v", isFull, reply)
		}
	}
}

func TestLongOutlineComesInPages(t *testing.T) {
	const headings = 1500
	var page strings.Builder
	for n := range headings {
		fmt.Fprintf(&page, "# Heading %d\n\nText.\n\n", n)
	}
	s := serving(t, map[string]string{"a.md": page.String()}, Options{Ingest: host.IngestRequest{Paths: []string{"."}}})
	var all []any
	for args := (fields{"source": "a.md", "outline": true, "offset": 0}); args["offset"] != nil; {
		reply := s.call("read_document", args)
		all = append(all, reply["outline"].([]any)...)
		args["offset"] = reply["next_offset"]
	}
	if len(all) != headings {
		t.Fatalf("the pages have %d headings", len(all))
	}
	last := all[headings-1].(fields)
	s.has(s.call("read_document", fields{"source": last["citation"]}), "Heading 1499", "!Heading 1498")
}

func TestListCoversEveryDatabase(t *testing.T) {
	dir := enter(t, map[string]string{"one/a.md": "oak", "one/c.md": "fir", "two/b.md": "elm"})
	var engines []*host.Engine
	for _, folder := range []string{"one", "two"} {
		engine := open(t, host.Options{Database: folder + ".db"})
		_, err := engine.Ingest(t.Context(), host.IngestRequest{Paths: []string{folder}})
		must(t, err)
		engines = append(engines, engine)
	}
	s := connect(t, dir, engines[0], Options{Others: engines[1:]}, time.Minute)
	first := s.call("list_documents", fields{"limit": 2})
	s.has(first, "one/a.md", "one/c.md", "!two/b.md")
	s.has(s.call("list_documents", fields{"cursor": first["next_cursor"]}), "two/b.md", "!one/c.md", "!next_cursor")
}
