package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

func (s *server) awaitIdle() {
	testenv.Eventually(s.t, "the server has caught up", func() bool {
		return strings.Contains(string(s.request("tools/call", `{"name":"job_status"}`)), `"state":"done"`)
	})
}

func TestAnotherServerTakesOverFromOneThatIsSuspended(t *testing.T) {
	dir := testenv.Folder(t, map[string]string{"notes/a.md": "oak"})
	leader := serve(t, dir, "notes", "--embedder=hash")
	leader.awaitIdle()
	other := serve(t, dir, "notes")
	other.awaitIdle()
	// Without tool calls it touches the database no more, and so holds none of its locks when it stops.
	must(t, leader.cmd.Process.Signal(syscall.SIGSTOP))
	defer func() { must(t, leader.cmd.Process.Signal(syscall.SIGCONT)) }()
	testenv.Write(t, filepath.Join(dir, "notes/b.md"), "elm")
	testenv.Eventually(t, "the other finds the new file", func() bool {
		hits := other.search("elm").Results
		return len(hits) > 0 && hits[0].Document.Source == "notes/b.md"
	})
}

func TestInterruptWhileEmbeddingLeavesADatabaseThatWorks(t *testing.T) {
	asked := make(chan struct{})
	announce := sync.OnceFunc(func() { close(asked) })
	// The endpoint answers the question about its dimensions, and no other.
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), "oak") {
			fmt.Fprint(w, `{"data": [{"index": 0, "embedding": [0.6, 0.8]}]}`)
			return
		}
		announce()
		<-r.Context().Done()
	}))
	defer endpoint.Close()
	dir := testenv.Folder(t, nil)
	writeNotes(t, filepath.Join(dir, "notes"), "oak", 300)
	reply[any](t, command(dir, "config", "set", "embedder.plugin=openai", "embedder.model=m", "embedder.url="+endpoint.URL))

	var stderr strings.Builder
	ingest := command(dir, "ingest", "notes")
	ingest.Stderr = &stderr
	must(t, ingest.Start())
	<-asked
	must(t, ingest.Process.Signal(os.Interrupt))
	if err := ingest.Wait(); err == nil || !strings.Contains(stderr.String(), "can be searched by keyword") {
		t.Errorf("%v: %s", err, stderr.String())
	}
	if found := reply[host.SearchReply](t, command(dir, "search", "note 299")); found.Results[0].Document.Source != "notes/0299.md" {
		t.Errorf("%+v", found)
	}
}
