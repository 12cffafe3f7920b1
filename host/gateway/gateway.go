// Package gateway puts many MCP servers behind three tools: discover_tools finds a tool by meaning, call_tool calls it,
// and health_check reports on the servers. docs/gateway.md describes it for users.
//
// Begin with [Serve]. The first two tools are in discover.go and call.go, and both work on the catalog in catalog.go.
// Below internal, package servers reads the configuration, upstream talks to one server, and rank orders the tools.
package gateway

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/gateway/internal/rank"
	"github.com/anole/anole/host/gateway/internal/servers"
	"github.com/anole/anole/host/gateway/internal/upstream"
	"github.com/anole/anole/host/internal/httpd"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/plugin"
)

// Options configure a gateway. Servers and Modules are required.
type Options struct {
	// Servers is the path of a client's MCP configuration.
	Servers string
	// Essential names tools to pin, which clients then see in the gateway's own list. The file may name more.
	Essential []string
	// MaxTools bounds the gateway's own list, its three tools included: 10 if zero.
	MaxTools int
	// Limit is the number of tools that a discovery returns if it does not say: 30 if zero.
	Limit int
	// MaxReply bounds the text of the gateway's own replies, from 8,000 to 200,000 bytes.
	// Zero is what each client is known to take.
	MaxReply int
	// Idle is how long an unused server runs: five minutes if zero.
	Idle time.Duration
	// StartTimeout is how long a server may take to start: a minute if zero.
	StartTimeout time.Duration
	// CallTimeout is how long a call may go without an answer or progress: ten minutes if zero.
	CallTimeout time.Duration
	// Modules are the plugins on offer, usually stock.Modules().
	Modules []plugin.Module
	// Settings choose the embedder, in the form of [host.IngestRequest.Settings].
	Settings map[string]any
	// HTTP, if it has an Address, is where /mcp, /health and /select-tools are served.
	HTTP host.HTTP
	// Version is shown to clients and servers.
	Version string
	// Log receives diagnostics. Nil discards them.
	Log *slog.Logger
}

type gateway struct {
	*rpc.Server
	opts    Options
	file    *servers.File
	servers []*upstream.Server
	model   *rank.Model

	// updating serialises the changes to the catalog and to the pinned tools.
	updating sync.Mutex
	catalog  atomic.Pointer[catalog]
	// offered caches the latest list that /select-tools was given, since callers send the same list again.
	offered atomic.Pointer[catalog]
	started time.Time
}

// The defaults of [Options].
const (
	defaultMaxTools     = 10
	defaultLimit        = 30
	defaultIdle         = 5 * time.Minute
	defaultStartTimeout = time.Minute
	defaultCallTimeout  = 10 * time.Minute
)

const instructions = "More tools are available than are listed. Before you say that something cannot be done, " +
	"describe the task to discover_tools, and run the tool that fits with call_tool."

// Serve answers one client on in and out, and any number over HTTP, until the
// context or that client's input ends. With HTTP, in may be nil. The servers end with it.
func Serve(ctx context.Context, opts Options, in io.Reader, out io.Writer) error {
	g, err := newGateway(opts)
	if err != nil {
		return err
	}
	defer g.close()
	var listener *httpd.Listener
	if opts.HTTP.Address != "" {
		listener, err = httpd.Listen(httpd.Options(opts.HTTP), g.Log)
		if err != nil {
			return err
		}
	}
	for _, s := range g.servers {
		if _, listed := s.Tools(); !listed {
			s.Listing()
			g.model.Prepare()
		}
	}
	if listener == nil {
		return g.Stdio(ctx, in, out)
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if in != nil {
		go func() {
			// A service manager gives an empty input, whose end is no reason to stop serving HTTP.
			input := bufio.NewReader(in)
			if _, err := input.Peek(1); err == nil {
				_ = g.Stdio(ctx, input, out)
				cancel()
			}
		}()
	}
	return g.HTTP(ctx, listener, g.routes(listener))
}

// routes returns the HTTP routes other than /mcp.
func (g *gateway) routes(listener *httpd.Listener) *http.ServeMux {
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+httpd.Public, func(w http.ResponseWriter, r *http.Request) {
		health := g.health(rpc.UsualBudget)
		if !listener.Authorised(r) {
			health = healthReply{Status: health.Status}
		}
		httpd.Reply(w, http.StatusOK, health)
	})
	routes.Handle("POST /select-tools", httpd.JSON(g.selectTools))
	return routes
}

func newGateway(opts Options) (*gateway, error) {
	if err := rpc.CheckBudget(opts.MaxReply); err != nil {
		return nil, err
	}
	opts.MaxTools = cmp.Or(opts.MaxTools, defaultMaxTools)
	opts.Limit = cmp.Or(opts.Limit, defaultLimit)
	file, err := servers.Read(opts.Servers)
	if err != nil {
		return nil, err
	}
	file.Essential = slices.Concat(opts.Essential, file.Essential)

	g := &gateway{opts: opts, file: file, started: time.Now()}
	g.Server = rpc.NewServer("anole-gateway", opts.Version, opts.Log,
		mcpserver.WithHooks(g.hooks()), mcpserver.WithInstructions(instructions))
	g.MaxReply = opts.MaxReply
	g.model, err = rank.NewModel(opts.Modules, opts.Settings, g.Log)
	if err != nil {
		return nil, err
	}

	shared := upstream.Options{
		Version:      opts.Version,
		Log:          g.Log,
		Slots:        new(upstream.Slots),
		Changed:      g.update,
		Idle:         cmp.Or(opts.Idle, defaultIdle),
		StartTimeout: cmp.Or(opts.StartTimeout, defaultStartTimeout),
		CallTimeout:  cmp.Or(opts.CallTimeout, defaultCallTimeout),
	}
	for _, spec := range file.Servers {
		g.servers = append(g.servers, upstream.New(spec, shared))
	}
	for _, warning := range file.Warnings {
		g.Log.Warn(warning)
	}
	g.update()
	return g, nil
}

// hooks make requests wait for the pinned tools, and send a call of any other unlisted tool to call_tool.
func (g *gateway) hooks() *mcpserver.Hooks {
	hooks := new(mcpserver.Hooks)
	hooks.AddBeforeListTools(func(ctx context.Context, _ any, _ *mcp.ListToolsRequest) { g.awaitPinned(ctx) })
	hooks.AddBeforeCallTool(func(ctx context.Context, _ any, req *mcp.CallToolRequest) {
		if g.GetTool(req.Params.Name) == nil {
			g.awaitPinned(ctx)
			g.redirect(ctx, &req.Params)
		}
	})
	return hooks
}

func (g *gateway) close() {
	var wg sync.WaitGroup
	for _, s := range g.servers {
		wg.Go(s.Close)
	}
	g.model.Close()
	wg.Wait()
}

func (g *gateway) tools() []rpc.Tool {
	return []rpc.Tool{g.discoverTool(), {
		Name: callTool, Title: "Call a tool", Effect: rpc.Unknown, OpenWorld: true, Call: g.callTool,
		Description: "Run a tool that discover_tools found, and return its result.",
		Params: []rpc.Param{
			{Name: "name", Kind: rpc.Text, Required: true, Description: "As discover_tools gave it: server__tool"},
			{Name: "arguments", Kind: rpc.Object, Description: "As the tool's input_schema asks"},
		},
	}, {
		Name: "health_check", Title: "Check the servers",
		Description: "Each server's state, number of tools and last error.",
		Call:        func(ctx context.Context, _ rpc.Arguments) (any, error) { return g.health(g.Budget(ctx)), nil },
	}}
}

type healthReply struct {
	// Status is "degraded" while some server has failed.
	Status   string            `json:"status"`
	Servers  []upstream.Health `json:"servers,omitzero"`
	Warnings []string          `json:"warnings,omitzero"`
}

func (g *gateway) health(budget int) healthReply {
	reply := healthReply{Status: "ok", Servers: []upstream.Health{}, Warnings: []string{}}
	reply.Warnings = append(reply.Warnings, g.file.Warnings...)
	reply.Warnings = append(reply.Warnings, g.catalog.Load().pinWarnings...)
	for _, s := range g.servers {
		h := s.Health()
		// The servers' errors share half of the reply.
		h.LastError = rpc.Prefix(h.LastError, budget/2/len(g.servers))
		if h.State == upstream.Failed {
			reply.Status = "degraded"
		}
		reply.Servers = append(reply.Servers, h)
	}
	return reply
}
