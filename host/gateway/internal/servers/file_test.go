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
	const env = "# note\nexport A='1 # 2'\r\nB=3 # 4\n"
	dir := testenv.Folder(t, map[string]string{".env": env, ".vscode/mcp.json": "\uFEFF" + `{
		// comment
		"servers": {
			"a.b": {"type": "stdio", "command": "x", "args": ["${workspaceFolder}", "${NOPE:-d}", "${NOPE}", "${A}"],
				"envFile": "${workspaceFolder}/.env"},
			"a/b": {"type": "sse", "url": "https://example.com/?${env:API_KEY}", "headers": {"K": "${input:api-key}"}},
			"self": {"command": "anole", "args": ["gateway", "--servers", "${workspaceFolder}/.vscode/mcp.json"]},
		}}`})
	f, err := Read(filepath.Join(dir, ".vscode", "mcp.json"))
	testenv.Must(t, err)
	a, b := f.Servers[0], f.Servers[1]
	want := `2 a-b [` + dir + ` d ${NOPE} 1 # 2] map[A:1 # 2 B:3] a-b-2 https://example.com/?k map[K:k] true ` +
		"[the server a-b uses the variable NOPE, which is not set]\n"
	got := fmt.Sprintln(len(f.Servers), a.Name, a.Args, a.Env, b.Name, b.URL, b.Headers, b.SSE, f.Warnings)
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	name, value, _ := strings.Cut(a.Chain, "=")
	t.Setenv(name, value)
	if _, err := Read(filepath.Join(dir, ".vscode", "mcp.json")); err == nil {
		t.Error("a gateway may start itself")
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "mcp.json:1",
		"{\n\n\"a\" 1}":      "mcp.json:3",
		"{}":                 "neither",
		`{"mcpServers": []}`: "cannot be a JSON array",
	} {
		_, err := Read(filepath.Join(testenv.Folder(t, map[string]string{"mcp.json": text}), "mcp.json"))
		if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestBareVariables(t *testing.T) {
	t.Setenv("TOKEN", "t$HOME")
	t.Setenv("_", "/bin/anole")
	dir := testenv.Folder(t, map[string]string{"mcp.json": `{"mcpServers": {"a": {
		"command": "sh", "args": ["--token=$TOKEN", "echo $TOKEN", "$1"],
		"env": {"A": "$TOKEN", "B": "Bearer $TOKEN/x", "C": "pa$SW0RD$_", "D": "$NOPE", "E": "100%25"}}}}`})
	f, err := Read(filepath.Join(dir, "mcp.json"))
	testenv.Must(t, err)
	got := fmt.Sprint(f.Servers[0].Args, f.Servers[0].Env, f.Warnings)
	want := "[--token=t$HOME echo $TOKEN $1] map[A:t$HOME B:Bearer t$HOME/x C:pa$SW0RD$_ D:$NOPE E:100%25] " +
		"[a $NAME in the env of the server a is not set, and stays as written]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for percent, want := range map[bool]string{true: "t$HOME/x", false: "%TOKEN%/x"} {
		got := (&expander{percent: percent}).expand("%TOKEN%/x")
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
