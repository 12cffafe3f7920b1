// Package mcp serves an engine to clients of the Model Context Protocol. Each tool is a schema and a thin adapter to a
// method of [host.Engine]; docs/mcp.md lists them.
//
// Begin with [ServeStdio]. toolsets.go chooses the tools, and core.go declares the main ones. startup.go indexes and
// watches the server's own paths in the background.
package mcp

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/httpd"
	"github.com/anole/anole/host/internal/indexer"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/mcp/compat"
	"github.com/anole/anole/internal/fault"
)

// Options configure a server.
type Options struct {
	// Version is shown to clients.
	Version string
	// Ingest is run in the background at the start, as the user, if it names
	// paths, sites or settings. Its paths are watched from then on, and are roots too.
	// Unless the database was named, they and Roots are all that clients see; see [host.Engine.Within].
	// Its globs hold under every root, and what tools ingest is watched as well.
	Ingest host.IngestRequest
	// Roots are folders under which tools may read files, besides those that
	// [host.Engine.Confine] allows anyway.
	Roots []string
	// Others are searched along with the server's own database, and never written.
	Others []*host.Engine
	// Toolsets are among core, info, images, files, passages, catalog and all. Nil
	// is the first three. With Ingest.Sites, catalog is added.
	Toolsets []string
	// ReadOnly leaves out the tools that change the database.
	ReadOnly bool
	// TopK is the number of results of a search that does not say. If it is zero, such a search quotes what is worth
	// quoting and lists the rest.
	TopK int
	// FullReplies gives every hit its snippet, its title and its metadata, and makes TopK 10 if it is zero.
	FullReplies bool
	// Collection is the name that index_stats gives the database.
	Collection string
	// CatalogMode is the mode of search_content if a call does not say: "fulltext" if empty.
	CatalogMode string
	// MaxBody bounds, in characters, the body that get_entry returns. Negative is no body.
	MaxBody int
	// MaxReply bounds a reply's text, from 8,000 to 200,000 bytes. Zero is what each client is known to take.
	MaxReply int
	// Images is how hits on pictures carry them: "block" (the default), "base64" or "none".
	Images string
	// AllowPrivateURLs lets tools fetch from this machine and its network.
	AllowPrivateURLs bool
	// Log receives diagnostics. Nil discards them.
	Log *slog.Logger
}

const (
	// defaultJobTimeout is well under the 60 s after which desktop clients give up on a call.
	defaultJobTimeout = 30 * time.Second
	// fullRepliesTopK is the default of [Options.TopK] with [Options.FullReplies].
	fullRepliesTopK = 10
)

type server struct {
	*rpc.Server
	opts Options
	// user has the user's rights, and indexes the server's own paths. No tool gets it.
	user *host.Engine
	// engine has an assistant's rights, so that no tool can reach further than an assistant may.
	engine *host.Engine
	// engines are the databases that are searched. The first is engine.
	engines []*host.Engine
	// compat declares the tools of the servers that anole replaces.
	compat *compat.Tools
	// indexer keeps the paths that the server was started on up to date.
	indexer *indexer.Indexer[*host.IngestReply]

	// jobTimeout is how long a tool waits for its job before it returns the job's id.
	jobTimeout time.Duration
	started    time.Time
	// startupJob is the id of the job that indexes the server's own paths, or "".
	startupJob string
	// toolPathsRefreshed is closed once the paths that tools ingested earlier have been brought up to date.
	toolPathsRefreshed chan struct{}

	// described is the description of search that clients last saw or were told to fetch.
	described atomic.Pointer[string]
	timings   timings
}

// ServeStdio answers one client until its input or the context ends. It writes
// nothing but JSON-RPC to out, and does no work before the handshake. The engine
// should have been opened with [host.Options.Serving].
func ServeStdio(ctx context.Context, engine *host.Engine, opts Options, in io.Reader, out io.Writer) error {
	s, err := newServer(engine, opts)
	if err != nil {
		return err
	}
	stop := s.startBackground(ctx)
	defer stop()
	return s.Stdio(ctx, in, out)
}

// ServeHTTP answers Streamable HTTP at /mcp, and GET /health, until the context ends.
func ServeHTTP(ctx context.Context, engine *host.Engine, opts Options, at host.HTTP) error {
	s, err := newServer(engine, opts)
	if err != nil {
		return err
	}
	listener, err := httpd.Listen(httpd.Options(at), opts.Log)
	if err != nil {
		return err
	}
	stop := s.startBackground(ctx)
	defer stop()
	routes := http.NewServeMux()
	routes.HandleFunc("GET "+httpd.Public, s.health)
	return s.HTTP(ctx, listener, routes)
}

// health answers a request that needs no token, so it says nothing about the database's contents.
func (s *server) health(w http.ResponseWriter, r *http.Request) {
	if _, err := s.engine.Stats(r.Context()); err != nil {
		reply := map[string]string{"status": "unavailable", "error": fault.From(err).Code}
		httpd.Reply(w, http.StatusServiceUnavailable, reply)
		return
	}
	httpd.Reply(w, http.StatusOK, map[string]string{"status": "ok"})
}

func newServer(engine *host.Engine, opts Options) (*server, error) {
	// Without a path to ingest, nothing else would check the globs.
	globs := host.IngestRequest{Include: opts.Ingest.Include, Exclude: opts.Ingest.Exclude}
	if err := globs.Check(); err != nil {
		return nil, err
	}
	if err := rpc.CheckBudget(opts.MaxReply); err != nil {
		return nil, err
	}
	if opts.FullReplies {
		opts.TopK = cmp.Or(opts.TopK, fullRepliesTopK)
	}
	opts.CatalogMode = cmp.Or(opts.CatalogMode, "fulltext")
	opts.Collection = cmp.Or(opts.Collection, filepath.Base(engine.Database()))

	s := &server{opts: opts, jobTimeout: defaultJobTimeout, started: time.Now()}
	s.user = engine.Within(opts.Ingest.Paths, opts.Roots...).Limit(opts.Ingest.Include, opts.Ingest.Exclude)
	s.engine = s.user.Confine()
	s.engines = []*host.Engine{s.engine}
	for _, other := range opts.Others {
		s.engines = append(s.engines, other.Within(opts.Ingest.Paths, opts.Roots...).Confine())
	}
	s.indexer = indexer.New(s.user.Watch(opts.Ingest), opts.Ingest.Paths)

	s.compat = s.compatTools()
	tools, err := s.tools()
	if err != nil {
		return nil, err
	}
	hooks := new(mcpserver.Hooks)
	hooks.AddAfterListTools(s.describeTools)
	s.Server = rpc.NewServer("anole", opts.Version, opts.Log,
		mcpserver.WithHooks(hooks), mcpserver.WithInstructions(instructions(tools)))
	s.MaxReply = opts.MaxReply
	for _, t := range tools {
		s.AddTool(t.Definition(), s.Handler(t))
	}
	s.addResources()
	s.addPrompts(tools)
	return s, nil
}
