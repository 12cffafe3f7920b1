package main

import (
	"image"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

// serveEverything are the arguments of a server that offers every tool, in a workspace from [clientWorkspace].
var serveEverything = strings.Fields("serve --toolsets all --site web --config anole.toml")

// clientWorkspace has the files that the calls in testdata/clients/plan.json need.
func clientWorkspace(t *testing.T) *workspace {
	var picture strings.Builder
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 64))))

	w := sampleWorkspace(t)
	w.write("extra.txt", "The elm.")
	w.write("dot.png", picture.String())
	w.write("web/docs/curso/uno.md", "La base XDB.")
	w.write("web/docs/public/_index.json",
		`[{"filename": "uno", "url": "/curso/uno", "tags": ["datos"], "hide": 0, "category": "curso"}]`)
	w.write("anole.toml", "embedder.plugin = 'hash'\nimage_embedder.plugin = 'none'\ncaptioner.plugin = 'none'")
	return w
}

// The official clients use every tool, resource and prompt, in both versions of the protocol and over both transports.
func TestOfficialClients(t *testing.T) {
	t.Parallel()
	for interpreter, script := range map[string]string{"python3": "client.py", "node": "client.cjs"} {
		for _, era := range []string{"legacy", "2026-07-28"} {
			for _, transport := range []string{"stdio", "http"} {
				t.Run(interpreter+"/"+era+"/"+transport, func(t *testing.T) {
					t.Parallel()
					if interpreter == "node" {
						testenv.NodePackage(t, "@modelcontextprotocol/client")
					} else {
						needPython(t, "mcp; mcp.Client") // Version 1 has no Client.
					}
					w := clientWorkspace(t)
					target := append([]string{binary}, serveEverything...)
					if transport == "http" {
						target = []string{listen(t, w.command(serveEverything...))}
					}
					client := []string{interpreter, absolute(t, "testdata/clients/"+script), era}
					w.tool(append(client, target...)...)
				})
			}
		}
	}
}

// The protocol's own suite passes. Its other scenarios call tools, resources and prompts of its own, or need
// capabilities that anole does not declare.
func TestConformance(t *testing.T) {
	t.Parallel()
	suite := filepath.Join(testenv.NodePackage(t, "@modelcontextprotocol/conformance"), "dist", "index.js")
	url := listen(t, clientWorkspace(t).command(serveEverything...))
	for _, scenario := range []string{
		"server-initialize", "ping", "tools-list", "resources-list", "prompts-list", "server-sse-multiple-streams",
		"dns-rebinding-protection",
	} {
		out := tool(t, t.TempDir(), "node", suite, "server", "--url", url, "--scenario", scenario)
		if !strings.Contains(out, " 0 failed") || strings.Contains(out, "Passed: 0/") {
			t.Errorf("%s:\n%s", scenario, out)
		}
	}
}

// With --compat, the RAG_* variables of a replaced server choose the settings and the database. Flags win over them,
// and without --compat they mean nothing.
func TestVariablesOfReplacedServers(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, startsManyServers)
	for _, c := range []struct {
		env, flags     string
		tool           string
		arguments      object
		want, database string
	}{
		{
			env:   "RAG_DATA_DIR=docs RAG_EMBEDDER=hash RAG_EMBED_DIMS=64 RAG_DB_FILE=extra.txt",
			flags: "--compat rag-lite", tool: "get_mode_info", arguments: object{},
			want: `"model_dimensions":64`, database: "extra.txt.anole",
		},
		{
			env:   "RAG_DATA_DIR=data RAG_EMBEDDER=hash",
			flags: "--compat rag-server",
			tool:  "add_text", arguments: object{"doc_id": "a", "text": strings.Repeat("oak elm ", 100)},
			want: `"chunks_created":2`, database: "data/.anole",
		},
		{
			env:   "RAG_DATA_DIR=docs RAG_EMBEDDINGS=0 RAG_INDEX_DIR=web RAG_COLLECTION=c RAG_CHUNK_WORDS=3",
			flags: "--compat rag-mcp",
			tool:  "get_document_chunk", arguments: object{"source": "secrets.md", "chunk": 40},
			want: `"status":"ok"`, database: "web.anole-c",
		},
		{
			env:   "RAG_DATA_DIR=docs RAG_EMBEDDINGS=0 RAG_INDEX_DIR=web RAG_COLLECTION=rag_collection",
			flags: "--compat rag-mcp", tool: "rebuild_index", arguments: object{},
			want: `"success":true`, database: "web.anole",
		},
		{
			env:   "RAG_SITES=web RAG_SITE_NAMES=kb RAG_MAX_BODY=7 RAG_SNAPSHOT=1",
			flags: "--compat onmind", tool: "get_entry", arguments: object{"id": "kb:/curso/uno"},
			want: `"body":"La base"`, database: ".anole",
		},
		{
			env:   "RAG_SITES=web RAG_CACHE_BODY=0",
			flags: "--compat onmind", tool: "read_document", arguments: object{"id": "web:/curso/uno"},
			want: "La base", database: ".anole",
		},
		{
			env:   "RAG_SITES=web RAG_SEARCH_MODE=hybrid RAG_EMBEDDER=hash",
			flags: "--compat onmind", tool: "search_content", arguments: object{"query": "base"},
			want: `"search_mode":"hybrid"`, database: ".anole",
		},
		{
			env:   "RAG_EMBEDDER=hash RAG_DB_FILE=x RAG_SITES=gone",
			flags: "--compat onmind --embedder none --db mine --site kb=web", tool: "list_sites", arguments: object{},
			want: `"count":1`, database: "mine",
		},
		{
			env:   "RAG_SITES=gone RAG_COLLECTION=x RAG_CHUNK_WORDS=0",
			flags: "--site web", tool: "list_sites", arguments: object{},
			want: `"model":"none"`, database: ".anole",
		},
	} {
		t.Run(c.tool, func(t *testing.T) {
			w := clientWorkspace(t)
			w.env = strings.Fields(c.env + " HF_HUB_OFFLINE=1")
			s := w.serve(strings.Fields(c.flags)...)
			var got string
			testenv.Eventually(t, "the first ingest is done", func() bool {
				got = string(s.call(c.tool, c.arguments))
				isEarly := strings.Contains(got, "not_found") || strings.Contains(got, `dimensions":0`)
				return strings.Contains(got, c.want) || !isEarly
			})
			if !strings.Contains(got, c.want) || !w.exists(c.database+"/store.db") {
				t.Errorf("%s %s: want %s and the database %s, got %s", c.env, c.flags, c.want, c.database, got)
			}
		})
	}
}
