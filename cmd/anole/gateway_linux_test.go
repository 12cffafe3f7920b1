package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

// running counts the processes that have a text in their command lines.
func running(text string) (n int) {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range lines {
		if line, _ := os.ReadFile(path); strings.Contains(string(line), text) {
			n++
		}
	}
	return n
}

func TestGatewayBeforeRealServers(t *testing.T) {
	t.Parallel()
	needModel(t)
	dir := testenv.Folder(t, map[string]string{"files/a.txt": "acorn"})
	entry := func(name, arg string) string {
		script := filepath.Join(testenv.NodePackage(t, "@modelcontextprotocol/server-"+name), "dist", "index.js")
		return fmt.Sprintf(`%q:{"command":"node","args":["--title=%s/child",%q,%q],"env":{"MEMORY_FILE_PATH":"%[2]s/memory.jsonl"}}`, name, dir, script, arg)
	}
	testenv.Write(t, filepath.Join(dir, "mcp.json"), `{"mcpServers":{`+entry("everything", "stdio")+","+entry("filesystem", dir+"/files")+","+entry("memory", "")+`}}`)
	children := func() int { return running(dir + "/child") }
	check := func(t *testing.T, url string, steps ...[3]string) {
		for _, step := range steps {
			if got := callOverHTTP(url, step[0], step[1]); !strings.Contains(got, step[2]) {
				t.Errorf("%s %s: want %s in %.800s", step[0], step[1], step[2], got)
			}
		}
	}
	discoveries := [][3]string{
		{"discover_tools", `{"query":"make a new folder","limit":1}`, "filesystem__create_directory"},
		{"discover_tools", `{"query":"add two numbers","limit":1}`, "everything__get-sum"},
	}
	t.Run("first", func(t *testing.T) {
		url := listen(t, command(dir, "gateway", "--servers", "mcp.json"))
		check(t, url,
			[3]string{"call_tool", `{"name":"everything__get-tiny-image"}`, `"mimeType":"image/png"`},
			[3]string{"call_tool", `{"name":"filesystem__read_text_file","arguments":{"path":"` + dir + `/files/a.txt"}}`, "acorn"},
			[3]string{"call_tool", `{"name":"memory__create_entities","arguments":{"entities":[{"name":"Oak","entityType":"tree","observations":[]}]}}`, "Oak"})
		check(t, url, discoveries...)

		base := strings.TrimSuffix(url, "/mcp")
		for body, want := range map[string]string{
			`{"query":"will it rain","limit":1,"available_tools":[{"name":"mail","description":"Send a letter"},{"type":"function","function":{"name":"sky","description":"Weather forecast"}}]}`: `"tools":[{"name":"sky"`,
			`{"query":"add two numbers","limit":1}`: "get-sum", `{"query":"x","available_tools":[{}]}`: "has no name", `[`: "INVALID_ARGUMENT",
		} {
			if _, got := post(base+"/select-tools", body); !strings.Contains(got, want) { //nolint:bodyclose // post closes it
				t.Errorf("%s: %s", body, got)
			}
		}
		response, err := http.Get(base + "/health")
		if must(t, err); response.Body.Close() != nil || response.StatusCode != http.StatusOK {
			t.Errorf("health: %s", response.Status)
		}
	})
	t.Run("restarted", func(t *testing.T) {
		url := listen(t, command(dir, "gateway", "--servers", "mcp.json"))
		if check(t, url, discoveries...); children() != 0 {
			t.Errorf("%d children run before any call", children())
		}
		if check(t, url, [3]string{"call_tool", `{"name":"read_graph"}`, "Oak"}); children() != 1 {
			t.Errorf("%d children run after one call", children())
		}
	})
}

func TestGrandchildrenEndWithAKilledGateway(t *testing.T) {
	t.Parallel()
	dir := testenv.Folder(t, nil)
	testenv.Write(t, filepath.Join(dir, "mcp.json"), `{"mcpServers":{"deaf":{"command":"sh","args":["-c","trap '' TERM HUP; (sleep 600; :) & sleep 600; :","`+dir+`/child"]}}}`)
	cmd := command(dir, "gateway", "--servers", "mcp.json", "--embedder", "none", "--http", ":0")
	must(t, cmd.Start())
	testenv.Eventually(t, "they start", func() bool { return running(dir+"/child") == 2 })
	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
	testenv.Eventually(t, "they end", func() bool { return running(dir+"/child") == 0 })
}
