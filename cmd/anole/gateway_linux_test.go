package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

// countServers counts the gateway's servers. Each has the workspace's path "child" in its command line.
func (w *workspace) countServers() (count int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		commandLine, _ := os.ReadFile(file) // The process may have ended.
		if strings.Contains(string(commandLine), w.path("child")) {
			count++
		}
	}
	return count
}

func checkCall(t *testing.T, url, name, arguments, want string) {
	t.Helper()
	if got := callOverHTTP(url, name, arguments); !strings.Contains(got, want) {
		t.Errorf("%s %s: want %s in %.800s", name, arguments, want, got)
	}
}

// The gateway finds and calls the tools of the protocol's reference servers. After a restart it knows their tools
// without starting them.
func TestGatewayBeforeRealServers(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, map[string]string{"files/a.txt": "acorn"})
	servers := object{}
	for name, arg := range map[string]string{"everything": "stdio", "filesystem": w.path("files"), "memory": ""} {
		script := filepath.Join(testenv.NodePackage(t, "@modelcontextprotocol/server-"+name), "dist", "index.js")
		servers[name] = object{
			"command": "node",
			"args":    []string{"--title=" + w.path("child"), script, arg},
			"env":     object{"MEMORY_FILE_PATH": w.path("memory.jsonl")},
		}
	}
	w.write("mcp.json", encodeJSON(object{"mcpServers": servers}))
	needModel(t)
	checkDiscovery := func(t *testing.T, url string) {
		checkCall(t, url, "discover_tools", `{"query":"make a new folder","limit":1}`, "filesystem__create_directory")
		checkCall(t, url, "discover_tools", `{"query":"add two numbers","limit":1}`, "everything__get-sum")
	}

	t.Run("first", func(t *testing.T) {
		url := listen(t, w.command("gateway", "--servers", "mcp.json"))
		readFile := object{"name": "filesystem__read_text_file", "arguments": object{"path": w.path("files/a.txt")}}
		const remember = `{"name":"memory__create_entities",
			"arguments":{"entities":[{"name":"Oak","entityType":"tree","observations":[]}]}}`
		checkCall(t, url, "call_tool", `{"name":"everything__get-tiny-image"}`, `"mimeType":"image/png"`)
		checkCall(t, url, "call_tool", encodeJSON(readFile), "acorn")
		checkCall(t, url, "call_tool", remember, "Oak")
		checkDiscovery(t, url)

		origin := strings.TrimSuffix(url, "/mcp")
		const withOwnTools = `{"query":"will it rain","limit":1,"available_tools":[
			{"name":"mail","description":"Send a letter"},
			{"type":"function","function":{"name":"sky","description":"Weather forecast"}}]}`
		for request, want := range map[string]string{
			withOwnTools:                            `"tools":[{"name":"sky"`,
			`{"query":"add two numbers","limit":1}`: "get-sum",
			`{"query":"x","available_tools":[{}]}`:  "has no name",
			`[`:                                     "INVALID_ARGUMENT",
		} {
			if _, got := post(origin+"/select-tools", request); !strings.Contains(got, want) {
				t.Errorf("%s: %s", request, got)
			}
		}
		if status := statusOf(origin + "/health"); status != http.StatusOK {
			t.Errorf("the status of /health is %d", status)
		}
	})
	t.Run("restarted", func(t *testing.T) {
		url := listen(t, w.command("gateway", "--servers", "mcp.json"))
		checkDiscovery(t, url)
		if running := w.countServers(); running != 0 {
			t.Errorf("%d servers run before any call", running)
		}
		checkCall(t, url, "call_tool", `{"name":"read_graph"}`, "Oak")
		if running := w.countServers(); running != 1 {
			t.Errorf("%d servers run after one call", running)
		}
	})
}

func TestGrandchildrenEndWithAKilledGateway(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	// This server ignores polite signals, and starts a child of its own.
	const script = "trap '' TERM HUP; (sleep 600; :) & sleep 600; :"
	deaf := object{"command": "sh", "args": []string{"-c", script, w.path("child")}}
	w.write("mcp.json", encodeJSON(object{"mcpServers": object{"deaf": deaf}}))

	gateway := w.start("gateway", "--servers", "mcp.json", "--embedder", "none", "--http", ":0")
	testenv.Eventually(t, "they start", func() bool { return w.countServers() == 2 })
	must(t, gateway.Process.Kill())
	_ = gateway.Wait()
	testenv.Eventually(t, "they end", func() bool { return w.countServers() == 0 })
}
