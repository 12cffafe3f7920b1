package gateway

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/stock"
)

var must = testenv.Must

func TestMain(m *testing.M) {
	stock.Main()
	if len(os.Args) == 3 && os.Args[1] == "fake" {
		fake(os.Args[2])
		return
	}
	os.Exit(m.Run())
}

// odd is a result that no library's types would carry whole.
const odd = `{"_meta":{"x":9007199254740993},` +
	`"content":[{"type":"hologram","n":9007199254740993},{"type":"text","text":"a","extra":1}],` +
	`"isError":true,"structuredContent":{"n":1.10}}`

// fake is an MCP server that appends a line to the file log for each request. Each tool does what its name says.
func fake(log string) {
	note := func(line string) {
		f, _ := os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
		fmt.Fprintln(f, line)
		_ = f.Close()
	}
	note(fmt.Sprint("start ", os.Getpid()))
	fmt.Println("a banner on stdout")
	switch os.Getenv("MODE") {
	case "crash":
		fmt.Fprintln(os.Stderr, "no API key")
		os.Exit(7)
	case "mute":
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	tools := `{"name":"odd"},{"name":"fail"},{"name":"die"},{"name":"hang"},{"name":"freeze"},{"name":"grow"},` +
		`{"name":"env"},{"name":"spare"},{"name":"huge","inputSchema":{"type":"object","properties":` +
		`{"a":{"type":"string","description":"` + strings.Repeat("long ", 9000) + `"}}}}`
	lines := bufio.NewReader(os.Stdin)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		var m struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Name, Cursor string
				Arguments    json.RawMessage
				Meta         struct{ ProgressToken string } `json:"_meta"`
			}
		}
		_ = json.Unmarshal(line, &m)
		answer := func(result string) { fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", m.ID, result) }
		text := func(s string) { answer(fmt.Sprintf(`{"content":[{"type":"text","text":%q}]}`, s)) }
		note(m.Method + m.Params.Name)
		switch m.Method + m.Params.Name + m.Params.Cursor {
		case "initialize":
			answer(`{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},` +
				`"serverInfo":{"name":"fake","version":"1"}}`)
		case "tools/list":
			answer(`{"nextCursor":"2","tools":[{"name":"echo","description":"Repeat a message back",` +
				`"inputSchema":{"type":"object","$defs":{"a":{}}}}]}`)
		case "tools/list2":
			answer(`{"tools":[` + tools + `]}`)
		case "tools/callecho":
			text(string(m.Params.Arguments))
		case "tools/callodd":
			answer(odd)
		case "tools/callenv":
			text(strings.Join(os.Environ(), " "))
		case "tools/callfail":
			const failure = `{"code":-32077,"message":"no","data":{"why":"so"}}`
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"error":%s}`+"\n", m.ID, failure)
		case "tools/calldie":
			os.Exit(3)
		case "tools/callfreeze":
			_, _ = io.Copy(io.Discard, lines)
		case "tools/callhang":
			params := fmt.Sprintf(`{"progressToken":%q,"progress":1,"message":"half"}`, m.Params.Meta.ProgressToken)
			fmt.Printf(`{"jsonrpc":"2.0","method":"notifications/progress","params":%s}`+"\n", params)
		case "tools/callgrow":
			tools += `,{"name":"forecast","description":"Tell the weather"}`
			fmt.Println(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`)
			text("grown")
		}
	}
}

// rig is a folder with a list of servers and their logs.
type rig struct {
	t    *testing.T
	dir  string
	opts Options
}

// newRig takes the entries of the file, in which FAKE(name) stands for the command of a fake.
func newRig(t *testing.T, entries string) *rig {
	r := &rig{t: t, dir: t.TempDir()}
	t.Setenv("ANOLE_CACHE", filepath.Join(r.dir, "cache"))
	for _, name := range []string{"a", "b", "c", "d"} {
		command := fmt.Sprintf(`"command":%q,"args":["fake",%q]`, os.Args[0], filepath.Join(r.dir, name))
		entries = strings.ReplaceAll(entries, "FAKE("+name+")", command)
	}
	r.opts = Options{
		Servers:  filepath.Join(r.dir, "mcp.json"),
		Modules:  stock.Modules(),
		Settings: map[string]any{"embedder.plugin": "none"},
	}
	testenv.Write(t, r.opts.Servers, `{"mcpServers":{`+entries+`}}`)
	return r
}

// count says how often a fake has noted something.
func (r *rig) count(server, what string) int {
	log, _ := os.ReadFile(filepath.Join(r.dir, server))
	return strings.Count(string(log), what)
}

type client struct {
	t    *testing.T
	in   io.Writer
	out  *bufio.Reader
	last int
	stop func()
}

func (r *rig) start() *client {
	in, toGateway := io.Pipe()
	fromGateway, out, err := os.Pipe()
	must(r.t, err)
	ended := make(chan error, 1)
	go func() { ended <- Serve(context.Background(), r.opts, in, out) }()
	c := &client{t: r.t, in: toGateway, out: bufio.NewReader(fromGateway), stop: sync.OnceFunc(func() {
		_ = toGateway.Close()
		must(r.t, <-ended)
	})}
	r.t.Cleanup(c.stop)
	c.request("initialize",
		`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`)
	fmt.Fprintln(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return c
}

func (c *client) send(method, params string) {
	c.last++
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.last, method, params)
}

// until returns the next line that has the text.
func (c *client) until(text string) string {
	for {
		line, err := c.out.ReadString('\n')
		if must(c.t, err); strings.Contains(line, text) {
			return line
		}
	}
}

func (c *client) request(method, params string) string {
	c.send(method, params)
	return c.until(fmt.Sprintf(`"2.0","id":%d,`, c.last))
}

func (c *client) tool(name, arguments string) string {
	return c.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments))
}

func (c *client) call(name string) string { return c.tool("call_tool", `{"name":"`+name+`"}`) }

func (c *client) awaitHealth(text string) {
	c.t.Helper()
	testenv.Eventually(c.t, text, func() bool { return strings.Contains(c.tool("health_check", "{}"), text) })
}

// expect wants each text, or its absence if it begins with "!".
func expect(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if text, absent := strings.CutPrefix(want, "!"); strings.Contains(got, text) == absent {
			t.Errorf("want %s in %.1500s", want, got)
		}
	}
}
