package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

// calendarPlugin is the example in Rust, as a release has built it, so it needs no compiling. It reads .ics files.
const calendarPlugin = storedFixtures + "/1/calendar.wasm"

// buildMisfit builds a version of the plugin that does whatever a file tells it to, as "wasm" or as a "process".
func buildMisfit(runtime, version, output string) error {
	const source = module + "host/internal/supervisor/testdata/misfit"
	args := []string{"-buildvcs=false", "-o", output, "-ldflags=-s -w -X " + source + ".version=" + version}
	if runtime == "process" {
		return goBuild(nil, append(args, source+"/native")...)
	}
	// "anole plugin build" uses -trimpath too, so the standard library is compiled to Wasm only once.
	args = append(args, "-trimpath", "-buildmode=c-shared", source+"/guest")
	return goBuild([]string{"GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0"}, args...)
}

// Whatever a plugin does over one file, the same server goes on to index and find the next.
func TestMisbehavingPluginFailsOnlyItsOwnDocument(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, compilesAPlugin)
	web := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the guest reached the test's server")
	}))
	defer web.Close()
	w := newWorkspace(t, map[string]string{"secret": "password"})
	file := filepath.Join(t.TempDir(), "misfit.wasm")
	must(t, buildMisfit("wasm", "1", file))
	w.install(file)
	w.configure("embedder.plugin=misfit", "chunker.plugin=misfit", "loaders.misfit.memory=64MB")
	s := w.serve()

	documents := 0
	for i, c := range []struct{ order, reason string }{
		{"allocate", `loader "misfit": .*limit of 64 MiB`},
		{"recurse", `loader "misfit": .*limit of 64 MiB`},
		{"huge", `loader "misfit": .*limit of 64 MiB`},
		{"panic", `loader "misfit": .*the misfit gave up`},
		{"exit !", `loader "misfit": .*status 1`},
		{"read " + filepath.ToSlash(w.path("secret")), `loader "misfit": .*secret`},
		{"fetch " + web.URL, `loader "misfit": .*not allowed`},
		{"beyond", `chunker "misfit": .*100`},
		{"nan!", `embedder "misfit": .*NaN`},
		{"wide", `embedder "misfit": .*dimensions`},
		{"loop", `loader "misfit": .*within 1s`},
	} {
		if c.order == "loop" {
			w.configure("loaders.misfit.timeout=1s") // The running server follows the change.
		}
		folder := fmt.Sprint("case", i)
		w.write(folder+"/bad.odd", c.order)
		w.write(folder+"/good.odd", folder)
		stored := 1
		if strings.HasPrefix(c.reason, "embedder") {
			stored = 2 // What cannot be embedded is still found by keyword.
		}
		documents += stored

		r := s.ingest(folder)
		if r.DocumentsProcessed != stored || len(r.Errors) != 1 {
			t.Fatalf("%s: %+v", c.order, r)
		}
		if problem := r.Errors[0]; problem.Source != folder+"/bad.odd" || !matches(c.reason, problem.Reason) {
			t.Errorf("%s: %+v", c.order, problem)
		}
		if hits := s.search(folder).Results; len(hits) != min(documents, 10) || hits[0].Text != folder {
			t.Errorf("after %s: %+v", c.order, hits)
		}
	}

	w.configure("reranker.plugin=misfit", "reranker.timeout=300ms")
	found := s.search("loop case3")
	isWarned := matches(`not reranked.*misfit.*300ms`, strings.Join(found.Warnings, ""))
	if !isWarned || found.RerankingStrategy != "disabled" || firstHit(found).Text != "case3" {
		t.Errorf("with a reranker that hangs: %+v", found)
	}
}

func TestStoredWasmThatChangedIsNotRun(t *testing.T) {
	t.Parallel()
	const event = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Oak\nEND:VEVENT\nEND:VCALENDAR\n"
	w := newWorkspace(t, map[string]string{"docs/a.ics": event, "docs/b.md": "elm"})
	file := absolute(t, calendarPlugin)
	w.install(file)
	stored := testenv.Read(t, w.path(".anole/store.db"))
	// The words are from an error message in the module, which would run just as well with the change.
	w.write(".anole/store.db", strings.ReplaceAll(stored, "is out of bounds", "is out of rounds"))

	const reason = "calendar has changed since it was installed"
	r := w.serve("--embedder=none").ingest("docs")
	if r.DocumentsProcessed != 1 || len(r.Errors) != 1 || !strings.Contains(r.Errors[0].Reason, reason) {
		t.Errorf("%+v", r)
	}
	w.install(file)
	if r := w.sync(); r.Documents != 2 {
		t.Errorf("after a new install: %+v", r)
	}
}
