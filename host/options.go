package host

import (
	"log/slog"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/opensearch"
	"github.com/anole/anole/internal/opensearch/rest"
	"github.com/anole/anole/store"
)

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

// CatalogOptions name the sites that an engine serves, and say which pages it may show. A site is a folder of Markdown
// files with an index that lists its pages.
type CatalogOptions struct {
	// Folders are the sites' folders, and Labels[i] is the label of Folders[i]. A site without a label takes the name
	// of its folder.
	Folders, Labels []string
	// Visibility is "public" (the default), "protected" or "all".
	Visibility string
	// MetadataOnly leaves the bodies of pages out of the database. [Engine.Read] then reads a body from its file.
	MetadataOnly bool
}

// locate finds the database that some options mean. Name is the one that the user gave, or "".
func locate(name string, opts Options) (home location.Home, _ backend.Backend, err error) {
	// An address says nothing of where its database is, so only paths count.
	paths, _ := crawl.Split(opts.Paths)
	near := opts.Near
	if crawl.IsAddress(near) {
		near = ""
	}
	if len(paths) > 0 {
		near = paths[0]
	}

	switch {
	case rest.IsAddress(name):
		address, err := rest.Parse(name)
		return location.Cluster(address.String(), near), opensearch.Open(address), err
	case name == "" && len(paths) > 0:
		home, err = location.LocateFor(paths)
	default:
		home, err = location.Locate(name, near)
	}
	return home, store.Open(home.String()), err
}
