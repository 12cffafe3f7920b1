package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

func example(t *testing.T, name string) string {
	path, err := filepath.Abs("../../examples/plugins/" + name)
	must(t, err)
	return path
}

func buildExample(t *testing.T, name string) string {
	return reply[buildReply](t, command(".", "plugin", "build", example(t, name))).File
}

func TestExampleLoaders(t *testing.T) {
	for name, c := range map[string]struct {
		plugin          func(*testing.T) []string
		query, citation string
	}{
		"subtitles": {func(t *testing.T) []string { return []string{buildExample(t, "subtitles")} }, "lamp oil", "00:01:12"},
		"calendar": {func(t *testing.T) []string {
			needRust(t)
			return []string{buildExample(t, "calendar")}
		}, "lifts", ":14-17"},
		"mail": {func(t *testing.T) []string {
			needPython(t, "grpc, grpc_health")
			return []string{"--interpreter=python3", example(t, "mail/mail.py")}
		}, "espresso", "Café hours"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, plugin := t.TempDir(), c.plugin(t)
			conforms(t, dir, plugin...)
			must(t, os.CopyFS(dir, os.DirFS(example(t, name+"/testdata"))))
			reply[any](t, command(dir, append([]string{"plugin", "install"}, plugin...)...))
			reply[any](t, command(dir, "ingest", ".", "--embedder=hash"))
			if found := reply[host.SearchReply](t, command(dir, "search", c.query)); !strings.Contains(found.Results[0].Citation, c.citation) {
				t.Errorf("%+v", found.Results)
			}
		})
	}
}

func TestExampleSource(t *testing.T) {
	needPython(t, "grpc, grpc_health, sqlite3")
	dir := testenv.Folder(t, nil)
	change := func(sql string) {
		tool(t, dir, "python3", "-c", "import sqlite3, sys; sqlite3.connect('shop.db').executescript(sys.argv[1])", sql)
	}
	change(`CREATE TABLE notes (id TEXT PRIMARY KEY, body);
		INSERT INTO notes VALUES ('a b', 'oak'), ('c#d', 'elm'), ('e/f', 'yew')`)
	address := "sqlite:" + filepath.Join(dir, "shop.db") + "?table=notes"
	script := example(t, "sqlite/sqlite.py")
	conforms(t, dir, "--interpreter=python3", script, address)
	reply[any](t, command(dir, "plugin", "install", "--interpreter=python3", script))
	reply[any](t, command(dir, "config", "set", "embedder.plugin=none", "sources.sqlite.page_size=2"))
	if r := reply[host.IngestReply](t, command(dir, "ingest", address)); r.DocumentsProcessed != 3 {
		t.Fatalf("%+v", r)
	}

	change("UPDATE notes SET body = 'birch' WHERE body = 'elm'; DELETE FROM notes WHERE body = 'yew'")
	if r := reply[host.IngestReply](t, command(dir, "sync")); r.DocumentsProcessed != 1 || r.Documents != 2 {
		t.Fatalf("%+v", r)
	}
	found := reply[host.SearchReply](t, command(dir, "search", "birch"))
	if text, err := command(dir, "read", found.Results[0].Citation).Output(); !strings.Contains(string(text), "birch") {
		t.Errorf("reading %s: %q, %v", found.Results[0].Citation, text, err)
	}
}

func TestExampleReranker(t *testing.T) {
	dir := testenv.Folder(t, map[string]string{
		"old.md": "---\ndate: 2001-01-01\n---\nThe wifi password is on the fridge.",
		"new.md": "The wifi password is now behind the door.",
	})
	file := buildExample(t, "recency")
	conforms(t, dir, file)
	reply[any](t, command(dir, "plugin", "install", file))
	reply[any](t, command(dir, "ingest", ".", "--embedder=hash"))
	reply[any](t, command(dir, "config", "set", "reranker.plugin=recency", "reranker.weight=1"))
	for strategy, want := range map[string]string{"metadata": "old.md", "recency": "new.md"} {
		if found := reply[host.SearchReply](t, command(dir, "search", "the wifi password is on", "--rerank-strategy", strategy)); !strings.HasPrefix(found.Results[0].Citation, want) {
			t.Errorf("%s: %+v", strategy, found.Results)
		}
	}
}

func TestExampleOfTheGoAPI(t *testing.T) {
	needModel(t)
	program, dir := filepath.Join(t.TempDir(), "embed.exe"), sample(t)
	tool(t, ".", "go", "build", "-o", program, "../../examples/embed")
	if first, _, _ := strings.Cut(tool(t, dir, program, "docs", question), "\n"); !strings.Contains(first, "secrets.md:12-28") {
		t.Error(first)
	}
}
