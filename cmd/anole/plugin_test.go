package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// buildMisfit makes the module that misbehaves on request, as "wasm" or as a "process".
func buildMisfit(runtime, version, output string) error {
	const source = "github.com/anole/anole/host/internal/supervisor/testdata/misfit"
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", output, "-ldflags=-s -w -X "+source+".version="+version)
	if runtime == "wasm" {
		cmd.Args = append(cmd.Args, "-buildmode=c-shared", source+"/guest")
		cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	} else {
		cmd.Args = append(cmd.Args, source+"/native")
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}

func installMisfit(t *testing.T, dir string) {
	wasm := filepath.Join(t.TempDir(), "misfit.wasm")
	must(t, buildMisfit("wasm", "1", wasm))
	reply[host.InstallReply](t, command(dir, "plugin", "install", wasm))
}

func (s *server) ingest(path string) (r host.IngestReply) {
	data := s.request("tools/call", fmt.Sprintf(`{"name":"ingest","arguments":{"path":%q}}`, path))
	if err := json.Unmarshal(data, &r); err != nil || !r.Success {
		s.t.Fatalf("ingest: %s", data)
	}
	return r
}

func TestMisbehavingPluginFailsOnlyItsOwnDocument(t *testing.T) {
	listener := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the guest reached the test's server") }))
	defer listener.Close()
	dir := testenv.Folder(t, map[string]string{"secret": "password"})
	installMisfit(t, dir)
	reply[any](t, command(dir, "config", "set", "embedder.plugin=misfit", "chunker.plugin=misfit", "loaders.misfit.memory=64MB"))
	s := serve(t, dir)

	documents := 0
	for i, fault := range [][2]string{
		{"allocate", `loader "misfit": .*limit of 64 MiB`},
		{"recurse", `loader "misfit": .*limit of 64 MiB`},
		{"huge", `loader "misfit": .*limit of 64 MiB`},
		{"panic", `loader "misfit": .*the misfit gave up`},
		{"exit !", `loader "misfit": .*status 1`},
		{"read " + filepath.ToSlash(filepath.Join(dir, "secret")), `loader "misfit": .*secret`},
		{"fetch " + listener.URL, `loader "misfit": .*not allowed`},
		{"beyond", `chunker "misfit": .*100`},
		{"nan!", `embedder "misfit": .*NaN`},
		{"wide", `embedder "misfit": .*dimensions`},
		{"loop", `loader "misfit": .*within 1s`},
	} {
		if fault[0] == "loop" {
			// The running server follows the change.
			reply[any](t, command(dir, "config", "set", "loaders.misfit.timeout=1s"))
		}
		folder := fmt.Sprint("case", i)
		testenv.Write(t, filepath.Join(dir, folder, "bad.odd"), fault[0])
		testenv.Write(t, filepath.Join(dir, folder, "good.odd"), folder)
		r := s.ingest(folder)
		stored := 1
		if strings.HasPrefix(fault[1], "embedder") {
			stored = 2 // What cannot be embedded is still found by keyword.
		}
		documents += stored
		if r.DocumentsProcessed != stored || len(r.Errors) != 1 || r.Errors[0].Source != folder+"/bad.odd" || !matches(fault[1], r.Errors[0].Reason) {
			t.Errorf("%s: %+v", fault[0], r)
		}
		if hits := s.search(folder).Results; len(hits) != min(documents, 10) || hits[0].Text != folder {
			t.Errorf("after %s: %+v", fault[0], hits)
		}
	}

	reply[any](t, command(dir, "config", "set", "reranker.plugin=misfit", "reranker.timeout=300ms"))
	r := s.search("loop case3")
	if r.RerankingStrategy != "disabled" || r.Results[0].Text != "case3" || !matches(`not reranked.*misfit.*300ms`, strings.Join(r.Warnings, "")) {
		t.Errorf("with a reranker that hangs: %+v", r)
	}
}

func TestStoredWasmThatChangedIsNotRun(t *testing.T) {
	dir := testenv.Folder(t, map[string]string{"docs/a.odd": "oak", "docs/b.md": "elm"})
	installMisfit(t, dir)
	store := filepath.Join(dir, ".anole", "store.db")
	data, err := os.ReadFile(store)
	must(t, err)
	must(t, os.WriteFile(store, bytes.ReplaceAll(data, []byte("the misfit gave up"), []byte("the misfit gave in")), 0o666))

	r := serve(t, dir, "--embedder", "none").ingest("docs")
	if r.DocumentsProcessed != 1 || len(r.Errors) != 1 || !matches(`misfit has changed since it was installed`, r.Errors[0].Reason) {
		t.Errorf("%+v", r)
	}
	installMisfit(t, dir)
	if r := reply[host.IngestReply](t, command(dir, "sync")); r.Documents != 2 {
		t.Errorf("after a new install: %+v", r)
	}
}

func TestServersFollowTheirOwnDatabases(t *testing.T) {
	var servers []*server
	var dirs []string
	for _, strategy := range []string{"metadata", "disabled"} {
		dir := sample(t)
		reply[any](t, command(dir, "ingest", "docs", "--embedder", "hash", "--rerank-strategy", strategy))
		servers, dirs = append(servers, serve(t, dir)), append(dirs, dir)
	}
	expect := func(want ...string) {
		t.Helper()
		for i, s := range servers {
			if r := s.search("backups"); r.RerankingStrategy != want[i] {
				t.Errorf("server %d used %s, want %s: %q", i, r.RerankingStrategy, want[i], r.Warnings)
			}
		}
	}
	expect("metadata", "disabled")
	reply[any](t, command(dirs[0], "config", "set", "reranker.enabled=false"))
	reply[any](t, command(dirs[1], "config", "set", "reranker.plugin=metadata"))
	expect("disabled", "metadata")
}

func matches(pattern, text string) bool {
	return regexp.MustCompile("(?s)" + pattern).MatchString(text)
}
