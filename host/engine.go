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
	"log/slog"
	"os"
	"time"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/browse"
	"github.com/anole/anole/host/internal/catalog"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/host/internal/settings"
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
	// Paths takes the place of Near for a server or a search that is about these paths alone; see [Engine.Within].
	// The working folder's database is then chosen only if that folder holds them all.
	Paths []string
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
	db      backend.Backend
	access  *access.Policy
	plugins *stages.Registry
	jobs    *jobs.List
	offsets *browse.Offsets
	log     *slog.Logger
	serving bool
	// defaults are the user's, whoever creates the database.
	defaults config.Changes
	// inventory spares each write a survey of the whole database.
	inventory *enrich.Inventory
	// unfinished keeps a watch from taking over what a tool is ingesting, or has cancelled.
	unfinished *ingest.Unfinished
}

// Open returns an engine at once: it starts no worker, and neither reads nor
// creates the database.
func Open(opts Options) (*Engine, error) {
	name := cmp.Or(opts.Database, os.Getenv("ANOLE_DB"))
	home, db, err := locate(name, opts)
	if err != nil {
		return nil, err
	}
	sites, err := catalog.Open(home, catalog.Options(opts.Catalog))
	if err != nil {
		return nil, err
	}
	e := &Engine{
		db:       db,
		access:   access.New(home, sites, name != ""),
		jobs:     jobs.New(),
		offsets:  new(browse.Offsets),
		log:      cmp.Or(opts.Log, slog.New(slog.DiscardHandler)),
		serving:  opts.Serving,
		defaults: config.Flatten(opts.Defaults),

		inventory:  new(enrich.Inventory),
		unfinished: new(ingest.Unfinished),
	}
	workers := supervisor.New(supervisor.Options{Log: opts.Log})
	e.plugins = stages.NewRegistry(workers, opts.Modules, db, home, e.access.Trust, e.jobs)
	return e, nil
}

func locate(name string, opts Options) (home location.Home, _ backend.Backend, err error) {
	near := opts.Near
	// An address says nothing of where its database is.
	opts.Paths, _ = crawl.Split(opts.Paths)
	if IsAddress(near) {
		near = ""
	}
	if len(opts.Paths) > 0 {
		near = opts.Paths[0]
	}
	switch {
	case rest.IsAddress(name):
		address, err := rest.Parse(name)
		return location.Cluster(address.String(), near), opensearch.Open(address), err
	case name == "" && len(opts.Paths) > 0:
		home, err = location.LocateFor(opts.Paths)
	default:
		home, err = location.Locate(name, near)
	}
	return home, store.Open(home.String()), err
}

// Within returns the same engine for a server or a search that is about some paths. Unless the database was named,
// it sees only what lies under those paths and the further roots, its own sites, and what was added without a file.
// Closing either engine closes both.
func (e *Engine) Within(paths []string, roots ...string) *Engine {
	within := *e
	within.access = e.access.Within(paths, roots)
	return &within
}

// Limit returns the same engine for a server that was given globs. They hold under every root of the assistant that
// [Engine.Confine] lets in, and are stored once it ingests there. A nil list keeps the stored one.
// Closing either engine closes both.
func (e *Engine) Limit(include, exclude []string) *Engine {
	limited := *e
	limited.access = e.access.Limited(include, exclude)
	return &limited
}

// Confine returns the same engine as an assistant may use it. An assistant is not the user: it can choose only stock
// models, and cannot name a file that an ingest would skip. It has files read only under the given roots and those of
// [Engine.Within] and, unless that has limited the engine, under the paths that the user ingested and the working
// folder. Closing either engine closes both.
func (e *Engine) Confine(roots ...string) *Engine {
	confined := *e
	confined.access = e.access.ForAssistant(roots)
	return &confined
}

// Database returns the absolute path of the database's folder, or its address in a cluster. It need not exist.
func (e *Engine) Database() string { return e.access.Home.String() }

// Base returns the folder that sources are relative to. It holds the database, unless that is in a cluster or a sync
// client copies the folder.
func (e *Engine) Base() string { return e.access.Home.Base() }

// Close cancels the engine's jobs and ends its workers.
func (e *Engine) Close() error {
	e.jobs.Close()
	e.access.Home.RecordIfNew()
	e.plugins.Close()
	return e.db.Close()
}

// Progress is the state of a long operation: its Task, and Done of Total files,
// or of its Unit if it has one, or bytes if Bytes is set.
type Progress = progress.Progress

// WithProgress returns a context whose operations report their progress. The
// function must not block, and may be called from several goroutines at once.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return progress.With(ctx, report)
}

// visible returns the database as the caller may see it. It must exist unless the engine is serving.
func (e *Engine) visible() backend.Viewer {
	if e.serving {
		return e.access.Viewer(backend.OrEmpty(e.db))
	}
	return e.access.Viewer(location.Existing(e.db, e.access.Home))
}

// snapshot returns the state of the database as the caller may see it.
func (e *Engine) snapshot(ctx context.Context) (settings.Snapshot, error) {
	return settings.Read(ctx, e.visible(), e.plugins)
}

// stored returns the state of the whole database, or of an empty one. It is for settings, and never for a reply's counts.
func (e *Engine) stored(ctx context.Context) (settings.Snapshot, error) {
	return settings.Read(ctx, backend.OrEmpty(e.db), e.plugins)
}

func (e *Engine) rules() settings.Rules {
	return settings.Rules{Access: e.access, Defaults: e.defaults}
}

func (e *Engine) ingester() *ingest.Ingester {
	return &ingest.Ingester{
		DB: e.db, Access: e.access, Plugins: e.plugins, Rules: e.rules(), Inventory: e.inventory, Unfinished: e.unfinished,
	}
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

func millisecondsSince(t time.Time) float64 { return float64(time.Since(t).Microseconds()/10) / 100 }
