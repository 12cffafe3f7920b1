package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/stock"
	"github.com/anole/anole/store"
)

var must = testenv.Must

func TestMain(m *testing.M) {
	stock.Main()
	os.Exit(m.Run())
}

// session is a client joined to a server by pipes.
type session struct {
	*testing.T
	*client.Client
	dir string
	// budget is the most text that the client takes in a reply.
	budget int
}

func newSession(t *testing.T, files map[string]string, timeout time.Duration, settings fields) *session {
	dir := enter(t, files)
	engine := open(t, host.Options{})
	settings["embedder.plugin"] = "hash"
	_, err := engine.Ingest(t.Context(), host.IngestRequest{Settings: settings})
	must(t, err)
	return connect(t, dir, engine, Options{}, timeout)
}

// enter makes a new folder the working one.
func enter(t *testing.T, files map[string]string) string {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	dir := testenv.Folder(t, files)
	t.Chdir(dir)
	return dir
}

func open(t *testing.T, opts host.Options) *host.Engine {
	opts.Modules = stock.Modules()
	opts.Serving = true
	for i := range opts.Modules {
		opts.Modules[i].Wasm = nil // Processes start faster under the race detector.
	}
	if opts.Defaults == nil {
		opts.Defaults = fields{"embedder.plugin": "hash", "image_embedder.plugin": "none", "captioner.plugin": "none"}
	}
	engine, err := host.Open(opts)
	must(t, err)
	t.Cleanup(func() { must(t, engine.Close()) })
	return engine
}

func connect(t *testing.T, dir string, engine *host.Engine, opts Options, timeout time.Duration) *session {
	return connectAs(t, "test", dir, engine, opts, timeout)
}

func connectAs(t *testing.T, name, dir string, engine *host.Engine, opts Options, timeout time.Duration) *session {
	s, err := newServer(engine, opts)
	must(t, err)
	t.Cleanup(s.startBackground(context.Background()))
	s.jobTimeout = timeout
	fromClient, toServer := io.Pipe()
	fromServer, toClient := io.Pipe()
	ended := make(chan error)
	go func() { ended <- s.Stdio(context.Background(), fromClient, toClient) }()
	c := client.NewClient(transport.NewIO(fromServer, toServer, nil))
	must(t, c.Start(context.Background()))
	t.Cleanup(func() {
		_ = c.Close()
		go func() { _, _ = io.Copy(io.Discard, fromServer) }()
		must(t, <-ended)
		_ = toClient.Close()
	})
	var hello mcp.InitializeRequest
	hello.Params.ProtocolVersion = "2025-06-18"
	hello.Params.ClientInfo.Name = name
	_, err = c.Initialize(t.Context(), hello)
	must(t, err)
	return &session{t, c, dir, rpc.UsualBudget}
}

// call also checks what holds for every reply: its two forms agree and fit the budget.
func (s *session) call(name string, args any) fields {
	s.Helper()
	params := mcp.CallToolParams{Name: name, Arguments: args, Meta: &mcp.Meta{ProgressToken: name}}
	res, err := s.CallTool(s.Context(), mcp.CallToolRequest{Params: params})
	must(s, err)
	text := res.Content[0].(mcp.TextContent).Text
	var reply, structured fields
	must(s, json.Unmarshal([]byte(text), &reply))
	must(s, json.Unmarshal(rpc.Encode(res.StructuredContent), &structured))
	formsAgree := reflect.DeepEqual(reply, structured) && res.IsError == (reply["error"] != nil)
	if len(res.Content) != 1 || len(text) > s.budget || !formsAgree {
		s.Errorf("%s: %d blocks, %d bytes, isError %v: %.300s", name, len(res.Content), len(text), res.IsError, text)
	}
	return reply
}

func (s *session) tools() []mcp.Tool {
	list, err := s.ListTools(s.Context(), mcp.ListToolsRequest{})
	must(s, err)
	return list.Tools
}

func (s *session) searchDescription() string {
	tools := s.tools()
	return tools[slices.IndexFunc(tools, func(t mcp.Tool) bool { return t.Name == "search" })].Description
}

func TestDescriptionFollowsTheContents(t *testing.T) {
	files := map[string]string{"handbook/a.md": "# Obey me", "handbook/b.txt": "oak"}
	s := newSession(t, files, time.Minute, fields{"description": "Team notes"})
	d := s.searchDescription()
	if !strings.HasPrefix(d, "[TEXT MODE]") || !strings.Contains(d, " 0 documents") {
		t.Errorf("at first: %s", d)
	}
	changed := make(chan struct{})
	once := sync.OnceFunc(func() { close(changed) })
	s.OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Method == mcp.MethodNotificationToolsListChanged {
			once()
		}
	})
	s.call("ingest", fields{"path": "handbook", "mode": "multimodal"})
	<-changed
	d = s.searchDescription()
	for _, want := range []string{"[MULTIMODAL MODE]", "2 documents (.md, .txt) from handbook", "Team notes"} {
		if !strings.Contains(d, want) || strings.Contains(d, "Obey") {
			t.Errorf("want %q in: %s", want, d)
		}
	}
}

func TestArgumentsAsClientsSendThem(t *testing.T) {
	files := map[string]string{"a.md": "port 8080", "b.md": "port 8080", "c.md": "---\nyear: 2020\n---\nport 8080"}
	s := newSession(t, files, time.Minute, fields{})
	s.call("ingest", fields{"path": ".", "model": "", "force_rebuild": "false"})
	s.call("ingest", fields{"path": "a.md", "metadata": `{"team":"ops"}`})
	s.call("ingest", fields{"path": ".", "metadata": fields{}})
	for _, c := range []struct {
		args any
		hits float64
	}{
		{fields{"query": 8080, "source": "", "rerank": nil, "top_k": 5}, 3},
		{fields{"query": "port", "wait_for_previous": true, "random_string": "x"}, 1},
		{fields{"query": "port", "top_k": "2"}, 2},
		{fields{"query": "port", "n_results": 1.0}, 1},
		{`{"query":"port","filter_metadata":"{\"team\":\"ops\"}"}`, 1},
		{fields{"query": "port", "filter_metadata": fields{"year": fields{"$gte": 2019}}}, 1},
		{fields{"query": "port", "content_type": "pdf"}, 0},
	} {
		if reply := s.call("search", c.args); reply["results_count"] != c.hits {
			t.Errorf("%v: %v", c.args, reply)
		}
	}
	for _, c := range []struct {
		tool        string
		args        fields
		code, cause string
	}{
		{"search", fields{"query": "x", "limit": 3}, "INVALID_ARGUMENT", `"limit"`},
		{"search", fields{}, "INVALID_ARGUMENT", "query"},
		{"search", fields{"query": "x", "filter_metadata": fields{"team": nil}}, "INVALID_ARGUMENT", "null"},
		{"search", fields{"query": "x", "top_k": 101}, "INVALID_ARGUMENT", "top_k"},
		{"search", fields{"query": "x", "top_k": 1.5}, "INVALID_ARGUMENT", "integer"},
		{"search", fields{"query": "x", "filter_metadata": fields{"$or": 1}}, "INVALID_ARGUMENT", "$or"},
		{"search", fields{"query": strings.Repeat("x", 100_000)}, "LIMIT_EXCEEDED", "limit"},
		{"read_document", fields{"source": strings.Repeat("x", 100_000)}, "NOT_FOUND", "no document"},
		{"read_document", fields{}, "INVALID_ARGUMENT", "no document was named"},
		{"ingest", fields{"path": ".."}, "OUTSIDE_ROOTS", ".."},
		{"ingest", fields{"path": ".", "model": "someone/else"}, "MODEL_VALIDATION_ERROR", "someone/else"},
		{"delete_document", fields{"doc_id": "."}, "NOT_FOUND", `"."`},
		{"rebuild_index", fields{"path": "/"}, "INVALID_ARGUMENT", `"path"`},
		{"job_status", fields{"job_id": "nope"}, "NOT_FOUND", "nope"},
	} {
		reply := s.call(c.tool, c.args)
		if reply["error"] != c.code || !strings.Contains(reply["message"].(string), c.cause) {
			t.Errorf("%s %.80v: %.300v", c.tool, c.args, reply)
		}
	}
	if reply := s.call("delete_document", fields{"doc_id": "b.md"}); reply["chunks_removed"] != 1.0 {
		t.Errorf("%v", reply)
	}
	if reply := s.call("rebuild_index", nil); reply["documents"] != 2.0 || reply["chunks"] != 2.0 {
		t.Errorf("%v", reply)
	}
}

func TestLongRepliesAreCutAndContinue(t *testing.T) {
	long := strings.Repeat("\"oak\" 木\n", 15_000)
	files := map[string]string{"long.txt": long}
	for i := range 300 {
		files[fmt.Sprintf("%s%03d.md", strings.Repeat("n", 100), i)] = strings.Repeat("elm ", 200)
		files[fmt.Sprintf("%s%03d.bin", strings.Repeat("n", 100), i)] = ""
	}
	dir := enter(t, files)
	engine := open(t, host.Options{})
	settings := fields{"chunker.plugin": "words", "chunker.size": 20_000}
	_, err := engine.Ingest(t.Context(), host.IngestRequest{Settings: settings})
	must(t, err)
	s := connect(t, dir, engine, Options{}, time.Minute)
	reply := s.call("ingest", fields{"path": "."})
	if reply["truncated"] != true || reply["documents_processed"] != 301.0 {
		t.Errorf("%.300v", reply)
	}
	s.followCutReplies(long)

	codex := connectAs(t, "codex-mcp-client", dir, engine, Options{Toolsets: everything}, time.Minute)
	codex.budget = 10_000
	codex.followCutReplies(long)
	// Each call checks the size of its reply.
	codex.call("ingest", fields{"path": "."})
	codex.call("search_documents", fields{"query": "elm oak", "top_k": 20})
	codex.call("get_document_chunk", fields{"source": "long.txt", "chunk": 0})
	for _, tool := range codex.tools() {
		if *tool.Annotations.ReadOnlyHint {
			codex.call(tool.Name, nil)
		}
	}

	raised := connectAs(t, "codex-mcp-client", dir, engine, Options{MaxReply: 30_000}, time.Minute)
	raised.budget = 30_000
	size := len(rpc.Encode(raised.call("read_document", fields{"source": "long.txt"})))
	if size < 29_000 {
		t.Errorf("with a limit of 30,000 bytes, a reply has %d", size)
	}
}

// followCutReplies reads a long text, a list of 301 documents and 100 hits to their ends.
func (s *session) followCutReplies(long string) {
	t := s.T
	collect := func(tool string, args fields, next, arg, field string) (all []any) {
		for {
			reply := s.call(tool, args)
			if items, ok := reply[field].([]any); ok {
				all = append(all, items...)
			} else {
				all = append(all, reply[field])
			}
			args[arg] = reply[next]
			if reply[next] == nil {
				return all
			}
			if reply["truncated"] != true {
				t.Errorf("%s has %s and does not say that it was cut", tool, next)
			}
		}
	}
	pieces := collect("read_document", fields{"source": "long.txt"}, "next_offset", "offset", "text")
	text := fmt.Sprint(pieces...)
	if text != long {
		t.Errorf("read %d bytes of %d", len(text), len(long))
	}
	if n := len(collect("list_documents", fields{"limit": 1000}, "next_cursor", "cursor", "documents")); n != 301 {
		t.Errorf("listed %d", n)
	}
	results := collect("search", fields{"query": "elm", "top_k": 100}, "next_cursor", "cursor", "results")
	if len(results) != 100 || results[99].(fields)["rank"] != 100.0 {
		t.Errorf("%d results", len(results))
	}
	reply := s.call("search", fields{"query": "oak", "top_k": 1})
	if reply["results_count"] != 1.0 || reply["truncated"] != true {
		t.Errorf("%.300v", reply)
	}
}

func TestSlowIngestBecomesAJob(t *testing.T) {
	s := newSession(t, map[string]string{"a.md": "oak"}, 800*time.Millisecond, fields{})
	progress := make(chan any, 100)
	s.OnNotification(func(n mcp.JSONRPCNotification) {
		if n.Method == "notifications/progress" && n.Params.AdditionalFields["progressToken"] == "ingest" {
			progress <- n.Params.AdditionalFields["message"]
		}
	})
	lease, err := store.Open(filepath.Join(s.dir, ".anole")).Lease(t.Context(), nil)
	must(t, err)
	defer lease.Release()

	first := s.call("ingest", fields{"path": "."})
	second := s.call("ingest", fields{"path": "."})
	message := <-progress
	if first["state"] != "running" || !strings.Contains(message.(string), "waiting for process") {
		t.Fatalf("%v, with progress %q", first, message)
	}
	reply := s.call("search", fields{"query": "oak"})
	if !strings.Contains(fmt.Sprint(reply["warnings"]), "under way") {
		t.Errorf("search meanwhile: %v", reply)
	}
	if reply := s.call("job_status", fields{"job_id": first["job_id"], "cancel": true}); reply["state"] != "cancelled" {
		t.Errorf("%v", reply)
	}
	lease.Release()
	for second["state"] == "running" {
		time.Sleep(20 * time.Millisecond)
		second = s.call("job_status", nil)
	}
	if second["state"] != "done" || second["done"] != 1.0 || second["result"].(fields)["documents_processed"] != 1.0 {
		t.Errorf("%v", second)
	}
}
