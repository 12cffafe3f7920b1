package mcp

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/internal/rpc/rpctest"
)

var everything = []string{"all"}

func serving(t *testing.T, files map[string]string, opts Options) *session {
	dir := enter(t, files)
	return connect(t, dir, open(t, host.Options{}), opts, time.Minute)
}

func (s *session) toolNames() (names []string) {
	for _, tool := range s.tools() {
		names = append(names, tool.Name)
	}
	return names
}

// has checks a reply's JSON for fragments. One that starts with ! must be absent.
func (s *session) has(reply any, fragments ...string) {
	s.Helper()
	text := string(rpc.Encode(reply))
	for _, fragment := range fragments {
		if wanted, absent := strings.CutPrefix(fragment, "!"); strings.Contains(text, wanted) == absent {
			s.Errorf("want %s in %.1500s", fragment, text)
		}
	}
}

func TestSchemasSuitEveryClientAndAreHonest(t *testing.T) {
	tools := serving(t, nil, Options{Toolsets: everything}).tools()
	rpctest.Lint(t, tools)
	destroyers := strings.Fields("add_file add_text delete_document ingest ingest_image")
	writers := slices.Concat(destroyers, strings.Fields("job_status rebuild_index reload_catalog"))
	for _, tool := range tools {
		a := tool.Annotations
		writes := slices.Contains(writers, tool.Name)
		destroys := slices.Contains(destroyers, tool.Name)
		fetches := tool.Name == "ingest" || tool.Name == "ingest_image"
		if *a.ReadOnlyHint == writes || *a.DestructiveHint != destroys || *a.OpenWorldHint != fetches {
			t.Errorf("%s: %s", tool.Name, rpc.Encode(a))
		}
	}

	readers := serving(t, nil, Options{Toolsets: everything, ReadOnly: true}).toolNames()
	isWriter := func(name string) bool { return slices.Contains(writers, name) }
	if len(tools) != 26 || len(readers) != len(tools)-len(writers) || slices.ContainsFunc(readers, isWriter) {
		t.Errorf("of %d tools, these are read-only: %v", len(tools), readers)
	}
}

func TestTheDefaultListIsShort(t *testing.T) {
	s := serving(t, nil, Options{})
	want := "delete_document get_mode_info get_stats get_system_stats ingest ingest_image job_status list_documents " +
		"list_reranking_strategies list_supported_models multimodal_search read_document rebuild_index search"
	if got := strings.Join(s.toolNames(), " "); got != want {
		t.Errorf("tools: %s", got)
	}
	data, err := json.Marshal(s.tools())
	must(t, err)
	// A word, three digits or a run of signs is a token. That is a little more than a real tokenizer counts.
	if tokens := len(regexp.MustCompile(`[A-Z]?[a-z]+|\d{1,3}|[^\w\s]{1,3}|\S`).FindAll(data, -1)); tokens >= 3000 {
		t.Errorf("%d tokens in %d bytes", tokens, len(data))
	}
	if _, err := newServer(open(t, host.Options{}), Options{Toolsets: []string{"core", "nope"}}); err == nil {
		t.Error("an unknown toolset was accepted")
	}
}
