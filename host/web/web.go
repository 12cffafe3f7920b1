// Package web serves the page of anole ui. The routes under /api are that page's own, and not for other programs.
//
// The page is plain JavaScript in the folder page, and app.js is where to begin there. The server sends it documents
// as trees of elements, which package render makes.
package web

import (
	"cmp"
	"context"
	"embed"
	"io/fs"
	"log/slog"
	"net/http"
	"path"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/httpd"
	"github.com/anole/anole/host/internal/indexer"
	"github.com/anole/anole/internal/fault"
)

//go:embed page
var files embed.FS

// policy lets the page load only its own files, and makes the browser refuse any string as HTML.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Server is the page for one or more databases. No request can change them.
type Server struct {
	// Engine should have been opened with [host.Options.Serving].
	Engine *host.Engine
	// Others are searched and read along with Engine.
	Others []*host.Engine
	// Ingest is run in the background if it names paths, sites or settings, and its paths are then watched.
	// Unless the database was named, they and Roots are all that the page shows; see [host.Engine.Within].
	Ingest host.IngestRequest
	Roots  []string
	// Log receives diagnostics. Nil discards them.
	Log *slog.Logger
}

// Serve shows one database as it is, until the context ends. A nil log discards diagnostics.
func Serve(ctx context.Context, engine *host.Engine, at host.HTTP, log *slog.Logger) error {
	return Server{Engine: engine, Log: log}.Serve(ctx, at)
}

// Serve answers until the context ends.
func (s Server) Serve(ctx context.Context, at host.HTTP) error {
	listener, err := httpd.Listen(httpd.Options(at), s.Log)
	if err != nil {
		return err
	}
	// A browser can be asked for a password, but not for a bearer token.
	listener.Scheme = "Basic"

	a := &api{hasOtherNames: len(at.Hosts) > 0}
	for _, engine := range append([]*host.Engine{s.Engine}, s.Others...) {
		engine = engine.Within(s.Ingest.Paths, s.Roots...)
		a.unconfined = append(a.unconfined, engine)
		a.engines = append(a.engines, engine.Confine())
	}
	a.monitor.indexer = indexer.New(a.unconfined[0].Watch(s.Ingest), s.Ingest.Paths)
	if len(s.Ingest.Paths) > 0 || len(s.Ingest.Settings) > 0 || s.Ingest.Sites {
		stop := a.monitor.start(ctx, cmp.Or(s.Log, slog.New(slog.DiscardHandler)))
		defer stop()
	}
	return listener.Serve(ctx, withHeaders(a.routes()), nil)
}

// api answers the page's requests.
type api struct {
	// engines are confined as an assistant's are, since others than the user may be able to reach the page.
	engines []*host.Engine
	// unconfined has the same databases with the user's rights.
	unconfined []*host.Engine
	monitor    monitor
	// hasOtherNames is true if the server may be behind a proxy, which makes every visitor look local.
	hasOtherNames bool
}

func (a *api) routes() http.Handler {
	page, _ := fs.Sub(files, "page") // Only an invalid name can fail.
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.Handle("GET /api/status", httpd.JSON(a.status))
	routes.Handle("GET /api/unread", httpd.JSON(a.unread))
	routes.Handle("GET /api/facets", httpd.JSON(a.facets))
	routes.Handle("GET /api/documents", httpd.JSON(a.documents))
	routes.Handle("GET /api/document", httpd.JSON(a.document))
	routes.Handle("GET /api/stretch", httpd.JSON(a.stretch))
	routes.Handle("POST /api/search", httpd.JSON(a.search))
	routes.Handle("POST /api/compare", httpd.JSON(a.compare))
	routes.HandleFunc("GET /api/picture", a.picture)
	routes.HandleFunc("GET /api/original", a.original)
	return routes
}

// engine returns the engine of a database that a reply has named. With only one database, replies name none.
func (a *api) engine(database string) (*host.Engine, error) {
	for _, engine := range a.engines {
		if database == "" || database == engine.Database() {
			return engine, nil
		}
	}
	missing := fault.New(fault.NotFound, "this page does not show the database %s", database)
	return nil, fault.Fix(missing, "Start anole ui with --db for each database.")
}

func withHeaders(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		// Another site's page sends no Origin when it asks for a picture.
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		// A site that a document links to has no need to know of this server.
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("X-DNS-Prefetch-Control", "off")
		if path.Ext(r.URL.Path) == ".js" {
			// Windows may have registered another type, with which a browser would refuse the script.
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		next.ServeHTTP(w, r)
	}
}
