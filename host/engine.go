// Package host is anole's engine, and its Go API: it ingests files into a
// database, and searches, reads and deletes what is there.
//
// The engine runs no plugin code itself. A program hands it the stock plugins,
// and lets them use its binary for their workers:
//
//	func main() {
//		stock.Main()
//		engine, err := host.Open(host.Options{Database: ".anole", Modules: stock.Modules()})
//		...
//	}
//
// Replies marshal to the JSON that the CLI and the MCP server give.
package host

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"

	"github.com/anole/anole/host/internal/catalog"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/opensearch"
	"github.com/anole/anole/internal/opensearch/rest"
	"github.com/anole/anole/store"
)

// Error is a failure with a Code for programs, and a Message and Resolution for
// people. docs/cli.md lists the codes.
type Error = fault.Error

// Options say which database an [Engine] serves, and with what.
type Options struct {
	// Database is the database's folder, or an opensearch:// address. If it is empty,
	// the folder is found as the CLI finds it, starting from Near.
	Database string
	// Near is the first path that will be ingested, if any.
	Near string
	// Modules are the plugins on offer, usually stock.Modules().
	Modules []plugin.Module
	// Log receives diagnostics. Nil discards them.
	Log *slog.Logger
	// Serving suits a process that answers others: a database that does not
	// exist yet reads as empty, and while a model downloads, ingests and
	// searches go on by keyword instead of waiting.
	Serving bool
	// Defaults are the settings that a new database starts from, in the form of [IngestRequest.Settings].
	Defaults map[string]any
	Catalog  CatalogOptions
}

// Engine is one database and its plugins. It is safe for concurrent use, and
// any number of processes may open the same database.
type Engine struct {
	home    place.Home
	db      backend.Backend
	plugins *stages.Registry
	trust   *place.Trust
	jobs    *jobs.List
	catalog *catalog.Catalog
	log     *slog.Logger
	serving bool
	// defaults are the user's, whoever creates the database.
	defaults config.Changes
	// enter is told of each folder that an ingest lists.
	enter func(dir string)

	// confined says that requests come from a model, and roots are then the
	// real paths that it was given.
	confined bool
	roots    []string
}

// Open returns an engine at once: it starts no worker, and neither reads nor
// creates the database.
func Open(opts Options) (*Engine, error) {
	home, db, err := locate(cmp.Or(opts.Database, os.Getenv("ANOLE_DB")), opts.Near)
	if err != nil {
		return nil, err
	}
	e := &Engine{home: home, db: db, trust: place.NewTrust(home), jobs: jobs.New(), serving: opts.Serving}
	e.log, e.defaults = cmp.Or(opts.Log, slog.New(slog.DiscardHandler)), config.Flatten(opts.Defaults)
	if e.catalog, err = opts.Catalog.open(home); err != nil {
		return nil, err
	}
	e.plugins = stages.NewRegistry(supervisor.New(supervisor.Options{Log: opts.Log}), opts.Modules, e.db, home, e.trust, e.jobs)
	return e, nil
}

func locate(name, near string) (place.Home, backend.Backend, error) {
	if rest.IsAddress(name) {
		address, err := rest.Parse(name)
		return place.Cluster(address.String(), near), opensearch.Open(address), err
	}
	home, err := place.Locate(name, near)
	return home, store.Open(home.String()), err
}

// Database returns the absolute path of the database's folder, or its address in a cluster. It need not exist.
func (e *Engine) Database() string { return e.home.String() }

// Close cancels the engine's jobs and ends its workers.
func (e *Engine) Close() error {
	e.jobs.Close()
	e.plugins.Close()
	return e.db.Close()
}

// Progress is the state of a long operation: its Task, and Done of Total files,
// or bytes if Bytes is set.
type Progress = progress.Progress

// WithProgress returns a context whose operations report their progress. The
// function must not block, and may be called from several goroutines at once.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return progress.With(ctx, report)
}

// view reads the database, without its hidden pages. It must exist unless the engine is serving.
func (e *Engine) view(ctx context.Context, read func(backend.Reader) error) error {
	fn := func(whole backend.Reader) error {
		db, err := e.catalog.Veil(whole)
		if err != nil {
			return err
		}
		return read(db)
	}
	if e.serving {
		return e.viewOrEmpty(ctx, fn)
	}
	return e.existing(ctx, fn)
}

// existing hides nothing, and needs a database.
func (e *Engine) existing(ctx context.Context, fn func(backend.Reader) error) error {
	err := e.db.View(ctx, fn)
	if errors.Is(err, backend.ErrNoDatabase) {
		if inner := e.home.Inner(); inner != "" {
			return fault.Fix(fault.New(fault.NotFound, "%s is not a database, but holds one", e.home), "Name the database itself.", "--db "+inner)
		}
		return fault.Fix(fault.New(fault.NotFound, "there is no database at %s", e.home),
			"Index a folder first, or name another database.", "anole ingest PATH", "anole search QUERY PATH", "--db DIR")
	}
	return err
}

// viewOrEmpty hides nothing, so it is for settings and never for documents.
func (e *Engine) viewOrEmpty(ctx context.Context, fn func(backend.Reader) error) error {
	err := e.db.View(ctx, fn)
	if errors.Is(err, backend.ErrNoDatabase) {
		return fn(backend.Empty{})
	}
	return err
}

// snapshot is what a database said of itself at one moment.
type snapshot struct {
	backend.State
	config config.Config
	// plugins has the database's installed modules, which the engine's own registry lacks.
	plugins *stages.Registry
}

func (e *Engine) snapshot(ctx context.Context, view func(context.Context, func(backend.Reader) error) error) (s snapshot, err error) {
	err = view(ctx, func(db backend.Reader) error {
		s.State = db.State()
		return nil
	})
	if err == nil {
		s.plugins = e.plugins.With(s.Settings.Modules)
		s.config, err = config.Decode(s.Settings.Config)
	}
	return s, err
}

// list keeps an empty list from being written as null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// object keeps an empty map from being written as null.
func object[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}
