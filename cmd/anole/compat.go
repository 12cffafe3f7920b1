package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/mcp"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// This file has all that anole knows of the servers that it replaces.
// docs/migrating.md explains it.

// profiles are the values of --compat.
var profiles = map[string]struct {
	server   mcp.Options
	chunker  string
	fulltext bool
}{
	"rag-lite":   {server: mcp.Options{Toolsets: []string{"core", "info", "images"}, Images: "base64"}},
	"rag-server": {server: mcp.Options{Toolsets: []string{"core", "files"}, TopK: 5}, chunker: "recursive"},
	"rag-mcp":    {server: mcp.Options{Toolsets: []string{"passages"}, TopK: 5}, chunker: "words"},
	"onmind":     {server: mcp.Options{Toolsets: []string{"catalog"}}, fulltext: true},
}

// legacy is what their variables say.
type legacy struct {
	file, indexDir, collection, dataDir string

	embedder, model string
	embeddings      *bool
	dimensions      int
	words, overlap  *int

	sites, labels          []string
	visibility, searchMode string
	maxBody                int
	bodies                 *bool

	discoveryTools, essentialTools int
}

// variables is the one table. An empty value is unset.
func (l *legacy) variables() map[string]func(string) error {
	text := func(into *string) func(string) error { return func(v string) error { *into = v; return nil } }
	among := func(into *string, choices ...string) func(string) error {
		return func(v string) error { return oneOf(into, choices...).Set(strings.ToLower(v)) }
	}
	list := func(into *[]string) func(string) error {
		return func(v string) error {
			for item := range strings.SplitSeq(v, ",") {
				*into = append(*into, strings.TrimSpace(item))
			}
			return nil
		}
	}
	number := func(into *int) func(string) error {
		return func(v string) (err error) {
			if *into, err = strconv.Atoi(v); err != nil || *into < 0 {
				return fmt.Errorf("give a whole number")
			}
			return nil
		}
	}
	given := func(into **int) func(string) error {
		return func(v string) error { *into = new(int); return number(*into)(v) }
	}
	flag := func(into **bool) func(string) error {
		return func(v string) error {
			on := []string{"1", "true", "yes", "on"}
			err := among(&v, append(on, "0", "false", "no", "off")...)(v)
			*into = new(slices.Contains(on, v))
			return err
		}
	}
	// The index is always on disk, and tool selection is built in.
	unneeded := func(string) error { return nil }
	return map[string]func(string) error{
		"RAG_DB_FILE":    text(&l.file),
		"RAG_INDEX_DIR":  text(&l.indexDir),
		"RAG_COLLECTION": text(&l.collection),
		"RAG_DATA_DIR":   text(&l.dataDir),

		"RAG_EMBEDDER":        among(&l.embedder, "sentence-transformers", "hash"),
		"RAG_EMBED_MODEL":     text(&l.model),
		"RAG_EMBEDDING_MODEL": text(&l.model),
		"RAG_EMBEDDINGS":      flag(&l.embeddings),
		"RAG_EMBED_DIMS":      number(&l.dimensions),
		"RAG_CHUNK_WORDS":     given(&l.words),
		"RAG_OVERLAP_WORDS":   given(&l.overlap),

		"RAG_SITES":       list(&l.sites),
		"RAG_SITE_NAMES":  list(&l.labels),
		"RAG_VISIBILITY":  among(&l.visibility, "public", "protected", "all"),
		"RAG_SEARCH_MODE": among(&l.searchMode, "fulltext", "hybrid", "vector"),
		"RAG_MAX_BODY":    number(&l.maxBody),
		"RAG_CACHE_BODY":  flag(&l.bodies),

		"RAG_MAX_DISCOVERY_TOOLS": number(&l.discoveryTools),
		"RAG_MAX_ESSENTIAL_TOOLS": number(&l.essentialTools),

		"RAG_INDEX_FILE": unneeded, "RAG_SNAPSHOT": unneeded, "RAG_SNAPSHOT_PATH": unneeded, "RAG_SERVICE_HOST": unneeded, "RAG_SERVICE_PORT": unneeded,
	}
}

// gatewayVariables are the only ones that count for the gateway.
var gatewayVariables = []string{"RAG_MAX_DISCOVERY_TOOLS", "RAG_MAX_ESSENTIAL_TOOLS"}

// readLegacy reads the variables only for a command that stands in for one of those servers. Other programs use such
// names too, and one that is left in a shell must not change a database or choose another.
func readLegacy(compat string, isGateway bool) (*legacy, error) {
	l := new(legacy)
	table := l.variables()
	var names []string
	if compat != "" {
		names = slices.Sorted(maps.Keys(table))
	} else if isGateway {
		names = gatewayVariables
	}
	for _, name := range names {
		if value := strings.TrimSpace(os.Getenv(name)); value != "" {
			if err := table[name](value); err != nil {
				return nil, usageError{fault.Invalid("Correct the variable, or unset it.", "%s is %q: %w", name, value, err)}
			}
		}
	}
	if size := *cmp.Or(l.words, new(200)); size == 0 || l.overlap != nil && *l.overlap >= size {
		return nil, usageError{fault.Invalid("Correct the variables, or unset them.", "RAG_CHUNK_WORDS (%d) must be more than RAG_OVERLAP_WORDS", size)}
	}
	l.sites = slices.DeleteFunc(l.sites, func(site string) bool { return site == "" })
	return l, nil
}

// locate fills in the database, if neither --db nor ANOLE_DB names one. Ours goes beside another product's files.
func (l *legacy) locate(opts *host.Options, compat string) error {
	if compat != "rag-server" {
		opts.Near = cmp.Or(opts.Near, l.dataDir)
	}
	if opts.Database != "" || os.Getenv("ANOLE_DB") != "" {
		return nil
	}
	if theirs := cmp.Or(l.file, l.indexDir); theirs != "" {
		path, err := filepath.Abs(userpath.Expand(theirs))
		if err != nil {
			return err
		}
		opts.Database = path + ".anole"
	} else if compat == "rag-server" && l.dataDir != "" {
		opts.Database = filepath.Join(l.dataDir, ".anole")
	}
	if l.collection == "" {
		return nil
	}
	usual, err := host.Open(host.Options{Database: opts.Database, Near: opts.Near, Paths: opts.Paths})
	if err != nil {
		return err
	}
	opts.Database = usual.Database() + "-" + strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(l.collection)
	return usual.Close()
}

// chunker returns the settings that the variables give it, for any database.
func (l *legacy) chunker() map[string]any {
	if l.words == nil && l.overlap == nil {
		return nil
	}
	size := *cmp.Or(l.words, new(200))
	return map[string]any{"chunker.plugin": "words", "chunker.size": int64(size), "chunker.overlap": int64(*cmp.Or(l.overlap, new(min(40, size/5))))}
}

// wantsVectors reports whether some variable asks for an embedder.
func (l *legacy) wantsVectors() bool {
	return *cmp.Or(l.embeddings, new(l.embedder+l.model != "" || l.searchMode != "" && l.searchMode != "fulltext"))
}

// defaults returns the settings of a new database. One that only has sites needs no download.
func (l *legacy) defaults(compat string, onlySites bool) map[string]any {
	settings := map[string]any{}
	if name := profiles[compat].chunker; name != "" {
		settings["chunker.plugin"] = name
	}
	maps.Copy(settings, l.chunker())
	switch {
	case !l.wantsVectors() && (l.embeddings != nil || onlySites || profiles[compat].fulltext):
		settings["embedder.plugin"] = "none"
	case l.embedder == "hash", l.dimensions > 0 && l.embedder+l.model == "":
		if settings["embedder.plugin"] = "hash"; l.dimensions > 0 {
			settings["embedder.dimensions"] = int64(l.dimensions)
		}
	default:
		if settings["embedder.plugin"] = "onnx"; l.model != "" {
			settings["embedder.model"] = l.model
		}
	}
	return settings
}
