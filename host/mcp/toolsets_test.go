package mcp

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

func TestChosenIDs(t *testing.T) {
	files := map[string]string{
		"a/report.md": "oak", "b/report.md": "elm", "c.md": "fir", "d.bin": "ELF\x00\x01\x02\x00\x00\x03",
		"late.md": strings.Repeat("text\n", 20_000) + "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("A", 64),
	}
	s := serving(t, files, Options{Toolsets: everything})
	s.has(s.call("add_text", fields{"doc_id": "memo/1", "text": "ash", "metadata": fields{"team": "ops"}}),
		`"doc_id":"memo/1"`, `"chunks_created":1`, `"model":"hash"`)
	s.call("add_text", fields{"doc_id": "memo/1", "text": "yew"})
	s.has(s.call("add_file", fields{"filepath": "a/report.md"}), `"doc_id":"report.md"`)
	s.has(s.call("add_file", fields{"file_path": "a/report.md"}), `"doc_id":"report.md"`, `"documents_unchanged":1`)
	s.has(s.call("add_file", fields{"file_path": "b/report.md"}), `"doc_id":"b/report.md"`, "is taken by a/report.md")
	s.has(s.call("add_file", fields{"file_path": "d.bin"}), "INVALID_ARGUMENT", "binary", "add_text", "!get_mode_info")
	s.has(s.call("add_file", fields{"file_path": "late.md"}), "may hold secrets", "ask the user", "!add_text")
	s.has(s.call("add_file", fields{"file_path": "a"}), "INVALID_ARGUMENT")
	s.call("ingest", fields{"path": "."})
	s.has(s.call("add_text", fields{"doc_id": "c.md", "text": "pine"}), "INVALID_ARGUMENT", "indexed file")
	s.has(s.call("rebuild_index", nil), `"documents":4`)
	s.has(s.call("search", fields{"query": "ash yew oak elm fir", "search_mode": "fulltext", "top_k": 9}),
		`"results_count":4`, `!"text":"ash"`, `"doc_id":"report.md"`)

	// An id moves between texts and files, and always names one document.
	s.call("add_file", fields{"file_path": "c.md", "doc_id": "memo/1"})
	s.has(s.call("read_document", fields{"id": "memo/1"}), `"text":"fir"`)
	s.call("add_text", fields{"doc_id": "memo/1", "text": "box"})
	s.has(s.call("ingest", fields{"path": "."}), `"documents":3`)
	s.has(s.call("delete_document", fields{"doc_id": "memo/1"}), `"chunks_removed":1`)
	s.has(s.call("list_documents", nil), "!memo", "!~")
}

func TestAddedFilesKeepTheirTitlesAndNeedNoKnownExtension(t *testing.T) {
	files := map[string]string{"plan.qqq": "oak", "other.qqq": "oak", "a.md": "# Own title\n\nelm", ".env": "KEY=oak"}
	files["prod.env.bak"] = "KEY=oak"
	s := serving(t, files, Options{Toolsets: []string{"core", "files"}})
	s.has(s.call("add_file", fields{"file_path": "plan.qqq"}), `"documents_processed":1`)
	s.has(s.call("add_file", fields{"file_path": ".env"}), `"error"`)
	s.has(s.call("add_file", fields{"file_path": "prod.env.bak"}), "may hold secrets")
	s.call("add_file", fields{"file_path": "a.md", "metadata": fields{"title": "Given"}})
	s.call("add_text", fields{"doc_id": "memo", "text": "ash", "metadata": fields{"title": "Quarterly"}})
	check := func() {
		t.Helper()
		s.has(s.call("read_document", fields{"id": "plan.qqq"}), `"text":"oak"`, "!stale")
		s.has(s.call("list_documents", nil), "!other.qqq", "!Own title")
		s.has(s.call("search", fields{"query": "quarterly", "search_mode": "fulltext"}), `"title":"Quarterly"`)
		title := s.call("read_document", fields{"id": "a.md"})["title"]
		if title != "Given" {
			t.Errorf("the title is %v", title)
		}
	}
	check()
	s.call("ingest", fields{"path": "."})
	check()
	s.call("rebuild_index", nil)
	check()
	testenv.Write(t, "plan.qqq", "yew")
	s.call("ingest", fields{"path": "."})
	s.has(s.call("read_document", fields{"id": "plan.qqq"}), `"text":"yew"`)
}

func TestPassagesResourcesAndPrompts(t *testing.T) {
	files := map[string]string{"my notes/año.md": strings.Repeat("The oak grows slowly. ", 120)}
	opts := Options{Toolsets: everything, Collection: "trees", Ingest: host.IngestRequest{Paths: []string{"."}}}
	s := serving(t, files, opts)
	s.has(s.call("search_documents", fields{"query": "oak", "top_k": -4}), `"citation":"[1]"`, `![2]`, `"distance":0.`)
	s.has(s.call("search_documents", fields{"query": "oak", "top_k": 400}), `[3]`)
	s.has(s.call("get_document_chunk", fields{"source": "año.md", "chunk": 0}),
		`"status":"ok"`, `"has_previous":false`, `"has_next":true`)
	s.has(s.call("get_document_chunk", fields{"source": "año.md", "chunk": 2}),
		`"has_previous":true`, `"has_next":false`)
	for _, missing := range []fields{
		{"source": "año.md", "chunk": 3}, {"source": "año.md", "chunk": -1}, {"source": "nope", "chunk": 0},
	} {
		s.has(s.call("get_document_chunk", missing), `"status":"not_found"`)
	}
	s.has(s.call("list_sources", nil), `[{"chunks":3,"source":"my notes/año.md"}]`)
	s.has(s.call("index_stats", nil), `{"chunks":3,"collection":"trees","sources":1}`)
	s.has(s.call("get_system_stats", fields{"include_performance": true, "include_content_breakdown": true}),
		`"searches":2`, "search_p50_ms", `"content_breakdown":{"text":1}`)
	s.has(s.call("list_reranking_strategies", fields{"mode": "text"}),
		"median of 2", `"cross-encoder"`, "!text-derived",
		"no reliable gain", "not benchmarked")
	s.has(s.call("list_supported_models", fields{"content_type": "image"}), "clip-vit", "!MiniLM")
	s.has(s.call("get_mode_info", nil), `"model_dimensions":384`, `".pdf"`, `!".jpg"`)

	for uri, want := range map[string]string{
		"rag://sources":                          "año.md",
		"rag://stats":                            "total_chunks",
		"rag://documents/my%20notes/a%C3%B1o.md": "The oak",
	} {
		read, err := s.readResource(uri)
		must(t, err)
		s.has(read, want)
	}
	summary, err := s.prompt("summarize_source", map[string]string{"source": "año.md"})
	must(t, err)
	s.has(summary, "The oak")
	if _, err := s.prompt("grounded_answer", nil); err == nil {
		t.Error("a prompt came without its argument")
	}
}

func TestSeveralDatabases(t *testing.T) {
	dir := enter(t, map[string]string{"x/a.md": "oak oak", "x/b.md": "fir", "y/a.md": "oak and elm"})
	var engines []*host.Engine
	for _, c := range [][2]string{{"x", "hash"}, {"y", "none"}} {
		engine := open(t, host.Options{Database: c[0] + "/.anole"})
		req := host.IngestRequest{Paths: c[:1], Settings: fields{"embedder.plugin": c[1]}}
		_, err := engine.Ingest(t.Context(), req)
		must(t, err)
		engines = append(engines, engine)
	}
	s := connect(t, dir, engines[0], Options{Others: engines[1:]}, time.Minute)
	s.has(s.call("search", fields{"query": "oak", "top_k": 2}), `x/.anole"`, `y/.anole"`, `"rank":2`, "!fir")
	s.has(s.call("read_document", fields{"source": "a.md"}), "INVALID_ARGUMENT", "x/.anole", "y/.anole")
	s.has(s.call("read_document", fields{"source": "a.md", "database": engines[1].Database()}), "oak and elm")
	s.has(s.call("read_document", fields{"source": "b.md"}), "fir")
	s.has(s.searchDescription(), "3 documents")
}

func (s *session) readResource(uri string) (*mcp.ReadResourceResult, error) {
	return s.ReadResource(s.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
}

func (s *session) prompt(name string, arguments map[string]string) (*mcp.GetPromptResult, error) {
	return s.GetPrompt(s.Context(), mcp.GetPromptRequest{Params: mcp.GetPromptParams{Name: name, Arguments: arguments}})
}

// sweep gives each value to each text argument of each tool, and to the resources and prompts.
// No reply may have a secret.
func (s *session) sweep(values []string, secrets ...string) {
	s.Helper()
	check := func(what string, reply any, value string) {
		s.Helper()
		for _, secret := range secrets {
			if s.has(reply, "!"+secret); s.Failed() {
				s.Fatalf("from %s with %q", what, value)
			}
		}
	}
	for _, value := range values {
		for _, tool := range s.tools() {
			base := fields{}
			for _, name := range tool.InputSchema.Required {
				base[name] = "0"
			}
			check(tool.Name, s.call(tool.Name, base), "")
			for name, p := range tool.InputSchema.Properties {
				kind := p.(fields)["type"]
				// What an assistant adds as text is its own, and so no secret.
				if (kind == "string" || kind == "array") && tool.Name != "add_text" {
					args := maps.Clone(base)
					args[name] = value
					check(tool.Name+"."+name, s.call(tool.Name, args), value)
				}
			}
		}
		for _, uri := range []string{"rag://sources", "rag://stats", documentURI + value} {
			read, _ := s.readResource(uri)
			check(uri, read, value)
		}
		summary, _ := s.prompt("summarize_source", map[string]string{"source": value})
		check("summarize_source", summary, value)
		check("the tool list", s.tools(), "")
	}
	check("a last search", s.call("search", fields{"query": "treasure", "top_k": 100}), "")
}

func TestNoArgumentReadsOutsideTheRoots(t *testing.T) {
	top := enter(t, map[string]string{
		"root/a.md": "oak", "outside/s.md": "treasure ZZOUTSIDE", "root-twin/s.md": "treasure ZZOUTSIDE",
	})
	root := filepath.Join(top, "root")
	t.Chdir(root)
	must(t, os.Symlink("../outside", "dir"))
	must(t, os.Symlink("../outside/s.md", "link.md"))
	testenv.Write(t, "b.md", "[x](../outside/s.md) [[s]]")
	s := connect(t, root, open(t, host.Options{}), Options{Toolsets: everything}, time.Minute)
	s.sweep([]string{
		".", "b.md", "..", "../outside/s.md", "../root-twin", top + "/outside/s.md",
		"dir", "dir/s.md", "link.md", "dir/../outside/s.md", "file://" + top + "/outside/s.md",
	}, "ZZOUTSIDE")
	s.has(s.call("add_file", fields{"file_path": "link.md"}), "OUTSIDE_ROOTS")
}
