// Package compat lets anole stand in for the servers that it replaces; docs/migrating.md describes it for users.
//
// [Read] returns such a server's defaults, adjusted by its RAG_* variables. [Tools] declares their toolsets "files",
// "passages" and "catalog".
package compat

import (
	"context"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
)

type fields = map[string]any

// Work is an ingest that may become a job.
type Work = func(context.Context) (*host.IngestReply, error)

// Tools declares the toolsets of the replaced servers. Its fields are what they need from the MCP server.
type Tools struct {
	// Engine is confined to what an assistant may see and add.
	Engine *host.Engine
	// HasSites says that the server was given sites to read.
	HasSites bool
	// Collection, CatalogMode and MaxBody are the server's options of those names.
	Collection, CatalogMode string
	MaxBody                 int

	// Budget returns the most bytes that a reply to this caller may have.
	Budget func(context.Context) int
	// Search and Read work on one of the server's databases, or on all of them if its name is "".
	Search func(ctx context.Context, database string, req host.SearchRequest) (*host.SearchReply, error)
	Read   func(ctx context.Context, database string, req host.ReadRequest) (*host.ReadReply, error)
	// Run returns the reply of some work, or its job if it takes long.
	Run func(context.Context, Work) (any, error)
	// AwaitIndex gives the server's first indexing a moment, and returns warnings if that has failed.
	AwaitIndex func(context.Context) []string
	// IndexStatus says in a word whether the index is ready.
	IndexStatus func(*host.Stats) string
	// WithDatabase adds the argument that chooses a database, if there is a choice.
	WithDatabase func(...rpc.Param) []rpc.Param
}
