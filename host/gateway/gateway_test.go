package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/internal/rpc/rpctest"
	"github.com/anole/anole/internal/testenv"
)

func TestCallsPassUnchanged(t *testing.T) {
	t.Setenv("SECRET", "hidden")
	t.Setenv("SHARED", "given")
	r := newRig(t, `"a":{FAKE(a),"env":{"KEY":"${SHARED}","PORT":80}}`)
	c := r.start()
	const echoed = `{\"z\":9007199254740993,\"a\":null,\"b\":\"\"}`
	expect(t, c.tool("call_tool", `{"name":"echo","arguments":{"z":9007199254740993,"a":null,"b":""}}`), echoed)
	expect(t, c.tool("call_tool", `{"name":"a__echo","arguments":"`+echoed+`"}`), echoed)
	expect(t, c.call("odd"), `"result":`+odd)
	expect(t, c.call("fail"), `"error":{"code":-32077,"message":"no","data":{"why":"so"}}`)
	expect(t, c.call("env"), "KEY=given", "PORT=80", "PATH=", "!SECRET", "!SHARED", "!ANOLE_")
	expect(t, c.call("ehco"), "NOT_FOUND", `"options":["a__echo"`)

	c.send("tools/call", `{"name":"call_tool","arguments":{"name":"hang"},"_meta":{"progressToken":77}}`)
	expect(t, c.until("notifications/progress"), `"progressToken":77`, `"message":"half"`)
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`+"\n", c.last)
	isCancelled := func() bool { return r.count("a", "notifications/cancelled") == 1 }
	testenv.Eventually(t, "the cancellation arrives", isCancelled)
	if n := r.count("a", "start"); n != 1 {
		t.Errorf("the server started %d times", n)
	}
}

func TestDiscoveredToolsAnswerToTheirOwnNames(t *testing.T) {
	c := newRig(t, `"a":{FAKE(a),"disabledTools":["env"]},"b":{FAKE(b),"includeTools":["echo"]}`).start()
	expect(t, c.tool("a__echo", `{"z":9007199254740993}`), `{\"z\":9007199254740993}`)
	expect(t, c.request("tools/call", `{"name":"odd"}`), `"result":`+odd)
	expect(t, c.tool("echo", "{}"), "INVALID_ARGUMENT", `["a__echo","b__echo"]`)
	expect(t, c.tool("a__env", "{}"), "NOT_FOUND", "!PATH=")
	expect(t, c.tool("nothing", "{}"), `"code":-32602`)
	expect(t, c.request("tools/list", "{}"), "!a__echo")
}

func TestListsAreKeptAndRefreshed(t *testing.T) {
	r := newRig(t, `"a":{FAKE(a)},"b":{FAKE(b)},"off":{FAKE(c),"disabled":true}`)
	c := r.start()
	expect(t, c.tool("discover_tools", `{"query":"repeat this"}`),
		"a__echo", "b__echo", `"$defs"`, `"search_mode":"fulltext"`, "keyword search only")
	expect(t, c.call("echo"), "INVALID_ARGUMENT", `["a__echo","b__echo"]`)
	c.call("a__grow")
	c.awaitHealth(`"tools":11`)
	c.stop()

	c = r.start()
	expect(t, c.tool("discover_tools", `{"question":"weather"}`), "a__forecast", "!echo")
	expect(t, c.tool("discover_tools", `{"about":"the","topic":"weather","n":1}`), "a__forecast", "!echo")
	expect(t, c.tool("health_check", "{}"), `"idle"`, "!running", "!off")
	c.call("a__echo")
	expect(t, c.tool("discover_tools", `{"query":"weather"}`), "!forecast")
	if got := fmt.Sprint(r.count("a", "start"), r.count("b", "start"), r.count("c", "start")); got != "2 1 0" {
		t.Errorf("starts: %s", got)
	}
	c.stop()

	lists, _ := filepath.Glob(filepath.Join(r.dir, "cache", "gateway", "*.tools"))
	for _, list := range lists {
		must(t, os.Truncate(list, 100))
	}
	expect(t, r.start().tool("discover_tools", `{"query":"repeat"}`), "a__echo", "b__echo")
	if r.count("b", "start") != 2 {
		t.Error("a damaged list was believed")
	}
}

func TestFailuresHarmNoOther(t *testing.T) {
	testenv.OnlyInCI(t, "it waits for timeouts")
	r := newRig(t, `"a":{FAKE(a)},"crash":{FAKE(b),"env":{"MODE":"crash"}},"mute":{FAKE(c),"env":{"MODE":"mute"}},
		"gone":{"command":"no-such-program"},"wrong":{"args":"x"}, /* and a comma */`)
	r.opts.StartTimeout = 3 * time.Second
	r.opts.CallTimeout = time.Second
	c := r.start()
	expect(t, c.call("a__echo"), "!isError")
	expect(t, c.call("a__die"), "SERVER_FAILED", "exit status 3", "not repeated")
	expect(t, c.call("a__echo"), "!isError")
	if r.count("a", "die") != 1 || r.count("a", "start") != 2 {
		t.Error("the call was repeated, or the server was not restarted")
	}
	expect(t, c.call("a__freeze"), "did not answer within 1s")
	answersAgain := func() bool { return !strings.Contains(c.call("a__echo"), "isError") }
	testenv.Eventually(t, "it is replaced, though the client keeps calling", answersAgain)
	expect(t, c.call("crash__echo"), "did not run", "exit status 7", "no API key")
	c.awaitHealth("did not start within 3s")
	expect(t, c.tool("health_check", "{}"), "degraded", "no-such-program", "args cannot be a JSON string")
	expect(t, c.tool("discover_tools", `{"query":"repeat"}`), "a__echo", "the server crash has failed")
}

func TestHungServersLeaveRoom(t *testing.T) {
	testenv.OnlyInCI(t, "it waits for hung servers to be stopped")
	c := newRig(t, `"a":{FAKE(a)},"b":{FAKE(b)},"c":{FAKE(c)}`).start()
	for i := range 110 {
		c.send("tools/call", fmt.Sprintf(`{"name":"call_tool","arguments":{"name":"%c__hang"}}`, 'a'+i%2))
	}
	expect(t, c.call("c__echo"), "!isError")
}

func TestIdleServersStop(t *testing.T) {
	r := newRig(t, `"a":{FAKE(a)}`)
	r.opts.Idle = 100 * time.Millisecond
	c := r.start()
	for range 2 {
		expect(t, c.call("echo"), "!isError")
		c.awaitHealth(`"state":"idle","tools":10}`)
	}
}

func TestEssentialTools(t *testing.T) {
	r := newRig(t, `"my files":{FAKE(a),"essential":["echo","missing","odd","env"]}`)
	r.opts.MaxTools = 5
	c := r.start()
	var list struct{ Result mcp.ListToolsResult }
	listed := c.request("tools/list", "{}")
	must(t, json.Unmarshal([]byte(listed), &list))
	if expect(t, listed, "my-files__echo", "my-files__odd", `"$defs"`); len(list.Result.Tools) != 5 {
		t.Fatal(listed)
	}
	rpctest.Lint(t, list.Result.Tools[:3])
	expect(t, c.tool("my-files__echo", `{"n":9007199254740993}`), "9007199254740993")
	expect(t, c.tool("health_check", "{}"), "my-files__missing is not shown", "--max-tools is 5")
}

func TestDiscoveryFitsAndSurvives(t *testing.T) {
	c := newRig(t, `"a":{FAKE(a)}`).start()
	expect(t, c.tool("discover_tools", `{"query":"huge","limit":1}`),
		`"score":1}`, `"a":{"type":"string"}`, "too large", "!long")
	expect(t, c.tool("discover_tools", `{"query":"zebra"}`), `"tools":[]`, "similarity_threshold of 0.05")

	c = newRig(t, `"a":{FAKE(a)}`).start()
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "gone"))
	expect(t, c.tool("discover_tools", `{"query":"zebra","limit":1}`),
		"ranking failed", "a__echo", "a__huge", `"search_mode":"none"`)

	var all []foundTool
	for i := range 100 {
		description := strings.Repeat("\n", i*300)
		all = append(all, foundTool{Name: fmt.Sprint(i), Description: description, InputSchema: []byte("{}")})
	}
	for from := 0; from < len(all); {
		d := discovery{Tools: all}
		if d.fit(from, rpc.MinBudget); len(rpc.Encode(d)) > rpc.MinBudget || d.Tools[0].Name != fmt.Sprint(from) {
			t.Fatalf("from %d: %d bytes", from, len(rpc.Encode(d)))
		}
		if from += len(d.Tools); from < len(all) && d.NextCursor != fmt.Sprint(from) {
			t.Fatalf("the cursor after %d is %q", from, d.NextCursor)
		}
	}
}

func TestServersOverHTTP(t *testing.T) {
	var calls atomic.Int32
	inner := mcpserver.NewMCPServer("remote", "1")
	inner.AddTool(mcp.NewTool("count"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText(fmt.Sprint("call ", calls.Add(1))), nil
	})
	inner.AddTool(mcp.NewTool("wait"), func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	streamable := mcpserver.NewStreamableHTTPServer(inner)
	var next atomic.Int32 // the status of the next POST
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer key":
			w.WriteHeader(http.StatusUnauthorized)
		case r.Method == http.MethodPost && next.Load() != 0:
			w.WriteHeader(int(next.Swap(0)))
			fmt.Fprint(w, `{"jsonrpc":"2.0","error":{"code":-32000,"message":"No valid session ID"}}`)
		case r.URL.Path == "/modern" && !mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion)):
			w.WriteHeader(http.StatusBadRequest)
		default:
			streamable.ServeHTTP(w, r)
		}
	}))
	old := httptest.NewServer(mcpserver.NewSSEServer(inner))
	closed := httptest.NewServer(nil)
	closed.Close()
	t.Cleanup(remote.Close)
	t.Cleanup(old.Close)
	r := newRig(t, fmt.Sprintf(`"new":{"url":%q,"headers":{"Authorization":"Bearer key"}},"old":{"url":%q},
		"modern":{"url":"`+remote.URL+`/modern","headers":{"Authorization":"Bearer key"},"disabledTools":["wait"]},
		"locked":{"url":%[1]q},"down":{"url":%[3]q}`,
		remote.URL, old.URL+"/sse", closed.URL+"/mcp?key=hush"))
	r.opts.CallTimeout = time.Second
	c := r.start()
	expect(t, c.call("new__count"), "call 1")
	expect(t, c.call("old__count"), "call 2")
	expect(t, c.call("locked__count"), "SERVER_FAILED", "401 Unauthorized")
	expect(t, c.call("down__count"), "refused", "!hush")
	expect(t, c.call("modern__count"), "call 3")
	expect(t, c.call("modern__wait"), "NOT_FOUND")
	for _, step := range []struct {
		status int32
		want   string
	}{{404, "call 4"}, {400, "call 5"}, {429, "did not run"}, {502, "No valid session"}, {0, "call 6"}} {
		next.Store(step.status)
		expect(t, c.call("new__count"), step.want)
	}
	expect(t, c.call("new__wait"), "did not answer")
}
