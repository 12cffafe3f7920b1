package main

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// server is a running anole serve, spoken to in raw JSON-RPC so that anything
// else on its stdout fails the test.
type server struct {
	t   *testing.T
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func serve(t *testing.T, dir string, args ...string) *server {
	return attach(t, command(dir, append([]string{"serve"}, args...)...))
}

func attach(t *testing.T, cmd *exec.Cmd) *server {
	s := &server{t: t, cmd: cmd}
	out, err := s.cmd.StdoutPipe()
	must(t, err)
	s.in, err = s.cmd.StdinPipe()
	must(t, err)
	s.out = bufio.NewReader(out)
	must(t, s.cmd.Start())
	t.Cleanup(func() {
		_ = s.in.Close()
		if err := s.cmd.Wait(); err != nil {
			t.Errorf("the server did not end well at the end of its input: %v", err)
		}
	})
	s.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	return s
}

func (s *server) request(method, params string) json.RawMessage {
	fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":%q,"method":%q,"params":%s}`+"\n", rand.Text(), method, params)
	for {
		var message struct {
			JSONRPC, ID string
			Result      struct{ StructuredContent json.RawMessage }
		}
		line, err := s.out.ReadBytes('\n')
		if err != nil || json.Unmarshal(line, &message) != nil || message.JSONRPC != "2.0" {
			s.t.Errorf("the server wrote %q, %v", line, err)
			return nil
		}
		if message.ID != "" {
			return message.Result.StructuredContent
		}
	}
}

func (s *server) search(query string) (r host.SearchReply) {
	data := s.request("tools/call", fmt.Sprintf(`{"name":"search","arguments":{"query":%q}}`, query))
	if err := json.Unmarshal(data, &r); err != nil || r.Results == nil {
		s.t.Errorf("search: %s", data)
	}
	return r
}

func writeNotes(t *testing.T, dir, word string, n int) {
	for i := range n {
		testenv.Write(t, filepath.Join(dir, fmt.Sprintf("%04d.md", i)), fmt.Sprintf("# Note %d\n\n%s", i, strings.Repeat("The "+word+" grows. ", 40)))
	}
}

func TestTwoServersAndAnIngestShareADatabase(t *testing.T) {
	dir := testenv.Folder(t, nil)
	writeNotes(t, filepath.Join(dir, "old"), "oak", 50)
	writeNotes(t, filepath.Join(dir, "new"), "elm", 800)
	servers := []*server{serve(t, dir, "old", "--embedder=hash", "--db=.anole"), serve(t, dir, "old", "--embedder=hash", "--db=.anole")}

	ingested := make(chan struct{})
	var wg sync.WaitGroup
	for _, s := range servers {
		wg.Go(func() {
			for {
				s.search("oak")
				select {
				case <-ingested:
					return
				default:
				}
			}
		})
	}
	out, err := command(dir, "ingest", "new", "--embedder", "hash").CombinedOutput()
	close(ingested)
	wg.Wait()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, s := range servers {
		if r := s.search("elm 799"); len(r.Results) == 0 || r.Results[0].Document.Source != "new/0799.md" {
			t.Errorf("%+v", r)
		}
	}
}
