package main

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// A server is a running anole serve. It is spoken to in raw JSON-RPC, so that anything else on its standard output
// fails the test.
type server struct {
	t   *testing.T
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func (w *workspace) serve(args ...string) *server {
	return attach(w.T, w.command(append([]string{"serve"}, args...)...))
}

// attach starts a server, which must exit by itself once the test has ended its input.
func attach(t *testing.T, cmd *exec.Cmd) *server {
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = in.Close()
		if err := cmd.Wait(); err != nil {
			t.Errorf("the server did not end well at the end of its input: %v", err)
		}
	})

	s := &server{t: t, cmd: cmd, in: in, out: bufio.NewReader(out)}
	s.request("initialize", object{
		"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "test", "version": "1"},
	})
	return s
}

// request sends a request, and returns its result.
func (s *server) request(method string, params object) json.RawMessage {
	fmt.Fprintln(s.in, encodeJSON(object{"jsonrpc": "2.0", "id": rand.Text(), "method": method, "params": params}))
	for {
		var message struct {
			JSONRPC, ID string
			Result      json.RawMessage
		}
		line, err := s.out.ReadBytes('\n')
		if err != nil || json.Unmarshal(line, &message) != nil || message.JSONRPC != "2.0" {
			s.t.Errorf("the server wrote %q, %v", line, err)
			return nil
		}
		if message.ID != "" { // A notification has none.
			return message.Result
		}
	}
}

// call returns the structured content of a tool's result, or nil if it has none.
func (s *server) call(name string, arguments object) json.RawMessage {
	var result struct{ StructuredContent json.RawMessage }
	_ = json.Unmarshal(s.request("tools/call", object{"name": name, "arguments": arguments}), &result)
	return result.StructuredContent
}

func (s *server) search(query string) (r host.SearchReply) {
	data := s.call("search", object{"query": query})
	if err := json.Unmarshal(data, &r); err != nil || r.Results == nil {
		s.t.Errorf("search: %s", data)
	}
	return r
}

func (s *server) ingest(path string) (r host.IngestReply) {
	data := s.call("ingest", object{"path": path})
	if err := json.Unmarshal(data, &r); err != nil || !r.Success {
		s.t.Fatalf("ingest: %s", data)
	}
	return r
}

// repeatDuring runs a command that must succeed. Until it ends, each function is called again and again in a
// goroutine of its own.
func (w *workspace) repeatDuring(args []string, functions ...func()) {
	var ended atomic.Bool
	var wg sync.WaitGroup
	defer wg.Wait()
	defer ended.Store(true)
	for _, function := range functions {
		wg.Go(func() {
			function()
			for !ended.Load() && !w.Failed() {
				// Without a pause, the callers would take the processor from the command.
				time.Sleep(time.Duration(len(functions)) * 5 * time.Millisecond)
				function()
			}
		})
	}
	w.run(args...)
}

func TestTwoServersAndAnIngestShareADatabase(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, isAStressTest)
	w := newWorkspace(t, nil)
	writeNotes(t, w.path("old"), "oak", 50)
	writeNotes(t, w.path("new"), "elm", 600)
	first := w.serve("old", "--embedder=hash", "--db=.anole")
	second := w.serve("old", "--embedder=hash", "--db=.anole")

	w.repeatDuring([]string{"ingest", "new", "--embedder=hash"},
		func() { first.search("oak") },
		func() { second.search("oak") })
	for _, s := range []*server{first, second} {
		if found := s.search("elm 599"); firstHit(found).Document.Source != "new/0599.md" {
			t.Errorf("%+v", found)
		}
	}
}

func TestServersFollowTheirOwnDatabases(t *testing.T) {
	t.Parallel()
	start := func(strategy string) (*workspace, *server) {
		w := newWorkspace(t, map[string]string{"docs/a.md": "Backups run at night.", "docs/b.md": "Test the backups."})
		w.ingest("docs", "--embedder=hash", "--rerank-strategy", strategy)
		return w, w.serve()
	}
	expect := func(s *server, want string) {
		t.Helper()
		if r := s.search("backups"); r.RerankingStrategy != want {
			t.Errorf("the server used %s, want %s: %q", r.RerankingStrategy, want, r.Warnings)
		}
	}
	first, firstServer := start("metadata")
	second, secondServer := start("disabled")
	expect(firstServer, "metadata")
	expect(secondServer, "disabled")

	first.configure("reranker.enabled=false")
	second.configure("reranker.plugin=metadata")
	expect(firstServer, "disabled")
	expect(secondServer, "metadata")
}
