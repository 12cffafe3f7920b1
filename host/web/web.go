// Package web serves the page of anole ui. The routes under /api are that page's own, and not for other programs.
package web

import (
	"context"
	"embed"
	"io/fs"
	"log/slog"
	"net/http"
	"path"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/httpd"
)

//go:embed page
var files embed.FS

// policy lets the page load only its own files, and makes the browser refuse any string as HTML.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Serve answers until the context ends. A nil log discards diagnostics.
func Serve(ctx context.Context, engine *host.Engine, at host.HTTP, log *slog.Logger) error {
	listener, err := httpd.Listen(httpd.Options(at), log)
	if err != nil {
		return err
	}
	listener.Scheme = "Basic"
	page, _ := fs.Sub(files, "page") // the name is valid
	a, routes := api{engine.Confine()}, http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(page))
	routes.Handle("GET /api/database", reply(a.database))
	routes.Handle("GET /api/failures", reply(a.failures))
	routes.Handle("GET /api/documents", reply(a.documents))
	routes.Handle("GET /api/document", reply(a.document))
	routes.Handle("POST /api/search", reply(a.search))
	routes.HandleFunc("GET /api/picture", a.picture)
	return listener.Serve(ctx, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		// Another site's page sends no Origin when it asks for a picture.
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		if path.Ext(r.URL.Path) == ".js" {
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8") // Windows may have registered another
		}
		routes.ServeHTTP(w, r)
	}), nil)
}

func reply(get func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if value, err := get(r); err != nil {
			httpd.Fail(w, err)
		} else {
			httpd.Reply(w, http.StatusOK, value)
		}
	}
}
