package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

// listen starts a command on a free port and returns its URL. After the test, an interrupt must end it with status 0.
func listen(t *testing.T, cmd *exec.Cmd) string {
	stderr, stderrWriter := io.Pipe()
	cmd.Stderr = stderrWriter
	cmd.Args = append(cmd.Args, "--http", ":0")
	must(t, cmd.Start())
	ended := make(chan error, 1)
	go func() {
		ended <- cmd.Wait()
		_ = stderrWriter.Close()
	}()
	t.Cleanup(func() {
		must(t, cmd.Process.Signal(os.Interrupt))
		must(t, <-ended)
	})

	var printed []string
	lines := bufio.NewScanner(stderr)
	for lines.Scan() {
		if url, ok := strings.CutPrefix(lines.Text(), "Listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return url
		}
		printed = append(printed, lines.Text())
	}
	t.Fatalf("it did not listen: %q", printed)
	return ""
}

// statusOf returns the status of a GET, or 0 if there is no response.
func statusOf(url string) int {
	response, err := http.Get(url)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

// post sends JSON, with headers that are pairs of a name and a value. If there is no response, the status is 0 and
// the body is the error.
func post(url, content string, headers ...string) (status int, body string) {
	request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(content))
	if err != nil {
		return 0, err.Error()
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}

	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

// callOverHTTP calls a tool in the stateless protocol, and returns the body of the response.
func callOverHTTP(url, name, arguments string, headers ...string) string {
	const protocol = "2026-07-28"
	params := object{
		"name":      name,
		"arguments": json.RawMessage(arguments),
		"_meta": object{
			"io.modelcontextprotocol/protocolVersion":    protocol,
			"io.modelcontextprotocol/clientCapabilities": object{},
		},
	}
	request := object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
	headers = append(headers, "MCP-Protocol-Version", protocol, "Mcp-Method", "tools/call", "Mcp-Name", name)
	_, body := post(url, encodeJSON(request), headers...)
	return body
}

func TestManyClientsSearchOverHTTPDuringAnIngest(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, isAStressTest)
	w := newWorkspace(t, nil)
	writeNotes(t, w.path("old"), "oak", 50)
	writeNotes(t, w.path("new"), "elm", 500)
	w.ingest("old", "--embedder=hash")
	w.setenv("ANOLE_TOKEN", "secret")
	url := listen(t, w.command("serve", "--read-only"))
	if body := callOverHTTP(url, "search", `{"query":"oak"}`); !strings.Contains(body, "FORBIDDEN") {
		t.Errorf("without the token: %s", body)
	}

	client := func() {
		body := callOverHTTP(url, "search", `{"query":"oak","top_k":10}`, "Authorization", "Bearer secret")
		if !strings.Contains(body, `"results_count":10`) {
			t.Errorf("%.500s", body)
		}
	}
	w.repeatDuring([]string{"ingest", "new"}, slices.Repeat([]func(){client}, 32)...)
}
