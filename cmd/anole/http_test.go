package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

// listen starts a command on a free port and returns its URL. An interrupt must end it well.
func listen(t *testing.T, cmd *exec.Cmd) string {
	cmd.Args = append(cmd.Args, "--http", ":0")
	stderr, w := io.Pipe()
	cmd.Stderr = w
	must(t, cmd.Start())
	ended := make(chan error, 1)
	go func() {
		ended <- cmd.Wait()
		_ = w.Close()
	}()
	t.Cleanup(func() {
		must(t, cmd.Process.Signal(os.Interrupt))
		must(t, <-ended)
	})
	var said []string
	for lines := bufio.NewScanner(stderr); lines.Scan(); said = append(said, lines.Text()) {
		if url, ok := strings.CutPrefix(lines.Text(), "Listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return url
		}
	}
	t.Fatalf("it did not listen: %q", said)
	return ""
}

// post returns the response, with its body read.
func post(url, body string, header ...string) (*http.Response, string) {
	req, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	header = append(header, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return new(http.Response), err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response, string(data)
}

// callOverHTTP calls a tool in the stateless protocol.
func callOverHTTP(url, name, arguments string, header ...string) string {
	const meta = `{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
	_, body := post(url, fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":%s}}`, name, arguments, meta), //nolint:bodyclose // post closes it
		append(header, "MCP-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", name)...)
	return body
}

func TestManyClientsSearchOverHTTPDuringAnIngest(t *testing.T) {
	dir := testenv.Folder(t, nil)
	writeNotes(t, filepath.Join(dir, "old"), "oak", 50)
	writeNotes(t, filepath.Join(dir, "new"), "elm", 500)
	tool(t, dir, binary, "ingest", "old", "--embedder", "hash")
	cmd := command(dir, "serve", "--read-only")
	cmd.Env = append(os.Environ(), "ANOLE_TOKEN=secret")
	url := listen(t, cmd)
	if body := callOverHTTP(url, "search", `{"query":"oak"}`); !strings.Contains(body, "FORBIDDEN") {
		t.Errorf("without the token: %s", body)
	}
	ingested := make(chan struct{})
	var wg sync.WaitGroup
	for range 32 {
		wg.Go(func() {
			for done := false; !done; {
				select {
				case <-ingested:
					done = true
				default:
				}
				if body := callOverHTTP(url, "search", `{"query":"oak","top_k":10}`, "Authorization", "Bearer secret"); !strings.Contains(body, `"results_count":10`) {
					t.Errorf("%.500s", body)
					return
				}
			}
		})
	}
	out, err := command(dir, "ingest", "new").CombinedOutput()
	close(ingested)
	if wg.Wait(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}
