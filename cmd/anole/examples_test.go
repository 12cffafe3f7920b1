package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func examplePath(t *testing.T, name string) string {
	return absolute(t, "../../examples/plugins/"+name)
}

func TestExampleLoaderInGo(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, compilesAPlugin)
	w := newWorkspace(t, nil)
	w.useExampleLoader("subtitles", w.buildPlugin(examplePath(t, "subtitles")))
	w.checkCites("lamp oil", "00:01:12")
}

func TestExampleLoaderInRust(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	w.needRust()
	w.useExampleLoader("calendar", w.buildPlugin(examplePath(t, "calendar")))
	w.checkCites("lifts", ":14-17")
}

func TestExampleLoaderInPython(t *testing.T) {
	t.Parallel()
	needPython(t, "grpc, grpc_health")
	w := newWorkspace(t, nil)
	w.useExampleLoader("mail", "--interpreter=python3", examplePath(t, "mail/mail.py"))
	w.checkCites("espresso", "Café hours")
}

// useExampleLoader tests and installs a plugin, and ingests the sample files of its example.
func (w *workspace) useExampleLoader(example string, plugin ...string) {
	w.conforms(plugin...)
	must(w, os.CopyFS(w.dir, os.DirFS(examplePath(w.T, example+"/testdata"))))
	w.install(plugin...)
	w.ingest(".", "--embedder=hash")
}

// checkCites looks for a text in the citation of a query's best hit.
func (w *workspace) checkCites(query, text string) {
	w.Helper()
	if found := w.search(query); !strings.Contains(firstHit(found).Citation, text) {
		w.Errorf("want %s in the first citation: %+v", text, found.Results)
	}
}

func TestExampleSource(t *testing.T) {
	t.Parallel()
	needPython(t, "grpc, grpc_health, sqlite3")
	w := newWorkspace(t, nil)
	execute := func(sql string) {
		w.tool("python3", "-c", "import sqlite3, sys; sqlite3.connect('shop.db').executescript(sys.argv[1])", sql)
	}
	execute(`CREATE TABLE notes (id TEXT PRIMARY KEY, body);
		INSERT INTO notes VALUES ('a b', 'oak'), ('c#d', 'elm'), ('e/f', 'yew')`)
	address := "sqlite:" + w.path("shop.db") + "?table=notes"
	script := examplePath(t, "sqlite/sqlite.py")
	w.conforms("--interpreter=python3", script, address)
	w.install("--interpreter=python3", script)
	w.configure("embedder.plugin=none", "sources.sqlite.page_size=2")
	if r := w.ingest(address); r.DocumentsProcessed != 3 {
		t.Fatalf("%+v", r)
	}

	execute("UPDATE notes SET body = 'birch' WHERE body = 'elm'; DELETE FROM notes WHERE body = 'yew'")
	if r := w.sync(); r.DocumentsProcessed != 1 || r.Documents != 2 {
		t.Fatalf("%+v", r)
	}
	citation := firstHit(w.search("birch")).Citation
	if text := w.tool(binary, "read", citation); !strings.Contains(text, "birch") {
		t.Errorf("%s reads as %q", citation, text)
	}
}

func TestExampleReranker(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, compilesAPlugin)
	w := newWorkspace(t, map[string]string{
		"old.md": "---\ndate: 2001-01-01\n---\nThe wifi password is on the fridge.",
		"new.md": "The wifi password is now behind the door.",
	})
	file := w.buildPlugin(examplePath(t, "recency"))
	w.conforms(file)
	w.install(file)
	w.ingest(".", "--embedder=hash")
	w.configure("reranker.plugin=recency", "reranker.weight=1")
	for strategy, want := range map[string]string{"metadata": "old.md", "recency": "new.md"} {
		found := w.search("the wifi password is on", "--rerank-strategy", strategy)
		if firstHit(found).Document.Source != want {
			t.Errorf("%s: %+v", strategy, found.Results)
		}
	}
}

func TestExampleOfTheGoAPI(t *testing.T) {
	t.Parallel()
	needModel(t)
	program := filepath.Join(t.TempDir(), "embed.exe")
	must(t, goBuild(nil, "-o", program, "../../examples/embed"))
	first, _, _ := strings.Cut(tool(t, sample(t), program, "docs", question), "\n")
	if !strings.Contains(first, "secrets.md:12-28") {
		t.Error(first)
	}
}
