package servers

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

func TestVSCodeForm(t *testing.T) {
	t.Setenv("API_KEY", "k")
	dir := testenv.Folder(t, map[string]string{".env": "# note\nexport A='1 # 2'\r\nB=3 # 4\n", ".vscode/mcp.json": "\uFEFF" + `{
		// comment
		"servers": {
			"a.b": {"type": "stdio", "command": "x", "args": ["${workspaceFolder}", "${NOPE:-d}", "${NOPE}", "${A}"], "envFile": "${workspaceFolder}/.env"},
			"a/b": {"type": "sse", "url": "https://example.com/?${env:API_KEY}", "headers": {"K": "${input:api-key}"}},
			"self": {"command": "anole", "args": ["gateway", "--servers", "${workspaceFolder}/.vscode/mcp.json"]},
		}}`})
	f, err := Read(filepath.Join(dir, ".vscode", "mcp.json"))
	testenv.Must(t, err)
	want := `[{a-b <nil> x  [` + dir + ` d ${NOPE} 1 # 2] map[A:1 # 2 B:3]  map[] false} {a-b-2 <nil>   [] map[] https://example.com/?k map[K:k] true}]` +
		` [the server a-b uses the variable NOPE, which is not set]`
	if got := fmt.Sprint(f.Servers, f.Warnings); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{"": "mcp.json:1", "{\n\n\"a\" 1}": "mcp.json:3", "{}": "neither", `{"mcpServers": []}`: "cannot be a JSON array"} {
		_, err := Read(filepath.Join(testenv.Folder(t, map[string]string{"mcp.json": text}), "mcp.json"))
		if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
