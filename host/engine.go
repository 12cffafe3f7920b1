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
//
// This package only checks requests and shapes replies, with a file for each kind of operation. Begin with [Open] in
// engine.go. From there, ingest.go leads to the package internal/ingest, and search.go to internal/search.
package host

import (
	"cmp"
	"context"
	"log/slog"
	"os"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/browse"
	"github.com/anole/anole/host/internal/catalog"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// Error is a failure with a Code for programs, and a Message and Resolution for
// people. docs/cli.md lists the codes.
type Error = fault.Error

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
	// defaults are the user's settings for a new database. They hold even if an assistant creates it.
	defaults config.Changes
	// inventory remembers which files lack vectors or captions, so that a write need not scan the database for them.
	inventory *enrich.Inventory
	// unfinished has the paths that an assistant is ingesting or has cancelled, which a watch must leave alone.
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

// Within returns the engine limited to some paths, for a server or a search that is about those alone. It sees only
// what lies under the paths and the further roots, its own sites, and what was added without a file. There is no limit
// if the database was named. Closing either engine closes both.
func (e *Engine) Within(paths []string, roots ...string) *Engine {
	within := *e
	within.access = e.access.Within(paths, roots)
	return &within
}

// Limit returns the engine with the globs that a server was started with. They apply under every root that
// [Engine.Confine] opens to an assistant, and are stored once the assistant ingests there. A nil list keeps the stored
// one. Closing either engine closes both.
func (e *Engine) Limit(include, exclude []string) *Engine {
	limited := *e
	limited.access = e.access.Limited(include, exclude)
	return &limited
}

// Confine returns the engine as an assistant may use it. An assistant has fewer rights than the user: it can choose
// only stock models, and cannot name a file that an ingest would skip.
//
// It may ingest files under the given roots and those of [Engine.Within]. Unless Within has limited the engine, it may
// also ingest those under the working folder and under the paths that the user has ingested. Closing either engine
// closes both.
func (e *Engine) Confine(roots ...string) *Engine {
	confined := *e
	confined.access = e.access.ForAssistant(roots)
	return &confined
}

// Database returns the absolute path of the database's folder, or its address in a cluster. It need not exist.
func (e *Engine) Database() string { return e.access.Home.String() }

// Base returns the folder that sources are relative to. The database lies in that folder, unless it is in a cluster, or
// was put elsewhere because a sync client copies the folder.
func (e *Engine) Base() string { return e.access.Home.Base() }

// Close cancels the engine's jobs and ends its workers.
func (e *Engine) Close() error {
	e.jobs.Close()
	e.access.Home.RecordIfNew()
	e.plugins.Close()
	return e.db.Close()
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

// stored returns the state of the whole database, or of an empty one if there is none. Use it for settings only: its
// counts include documents that the caller may not see.
func (e *Engine) stored(ctx context.Context) (settings.Snapshot, error) {
	return settings.Read(ctx, backend.OrEmpty(e.db), e.plugins)
}

func (e *Engine) rules() settings.Rules {
	return settings.Rules{Access: e.access, Defaults: e.defaults}
}

func (e *Engine) ingester() *ingest.Ingester {
	return &ingest.Ingester{
		DB: e.db, Access: e.access, Plugins: e.plugins, Rules: e.rules(),
		Inventory: e.inventory, Unfinished: e.unfinished,
	}
}
