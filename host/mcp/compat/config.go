package compat

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/userpath"
)

// A Profile is a replaced server's defaults. The zero Profile leaves anole's own.
type Profile struct {
	// Toolsets, Images and TopK are the MCP server's options of those names.
	Toolsets []string
	Images   string
	TopK     int

	chunker, collection string
	// keywordsOnly says that the server has no embedder unless a variable asks for one.
	keywordsOnly bool
	// dataDirHoldsIndex says that its RAG_DATA_DIR is the folder of the index, and not of the documents.
	dataDirHoldsIndex bool
}

// defaultCollection is the one that rag-mcp uses if RAG_COLLECTION is unset.
const defaultCollection = "rag_collection"

var profiles = map[string]Profile{
	"rag-lite":   {Toolsets: []string{"core", "info", "images"}, Images: "base64"},
	"rag-server": {Toolsets: []string{"core", "files"}, TopK: 5, chunker: "recursive", dataDirHoldsIndex: true},
	"rag-mcp":    {Toolsets: []string{"passages"}, TopK: 5, chunker: "words", collection: defaultCollection},
	"onmind":     {Toolsets: []string{"catalog"}, keywordsOnly: true},
}

// Servers returns the names of the replaced servers.
func Servers() []string { return slices.Sorted(maps.Keys(profiles)) }

// Config is a server's profile, and what its variables say.
type Config struct {
	Profile
	// Sites and Labels are as in [host.CatalogOptions].
	Sites, Labels []string
	// Collection, SearchMode and MaxBody are for the options of the MCP server.
	Collection, SearchMode string
	MaxBody                int

	file, indexDir, dataDir string
	embedder, model         string
	embeddings              *bool
	dimensions              int
	words, overlap          *int
	visibility              string
	storesBodies            *bool
}

// Documents returns the folder to index, or "".
func (c *Config) Documents() string {
	if c.dataDirHoldsIndex {
		return ""
	}
	return c.dataDir
}

// Catalog returns the sites. A visibility that is given wins over the variable.
func (c *Config) Catalog(visibility string) host.CatalogOptions {
	return host.CatalogOptions{
		Folders:      c.Sites,
		Labels:       c.Labels,
		Visibility:   cmp.Or(visibility, c.visibility),
		MetadataOnly: c.storesBodies != nil && !*c.storesBodies,
	}
}

// Locate fills in the database, if neither --db nor ANOLE_DB names one. Where a variable names the replaced server's
// index, such as data/index, anole's database goes beside it, as data/index.anole.
func (c *Config) Locate(opts *host.Options) error {
	opts.Near = cmp.Or(opts.Near, c.Documents())
	if opts.Database != "" || os.Getenv("ANOLE_DB") != "" {
		return nil
	}
	theirs := cmp.Or(c.file, c.indexDir)
	if theirs != "" {
		path, err := filepath.Abs(userpath.Expand(theirs))
		if err != nil {
			return err
		}
		opts.Database = path + ".anole"
	} else if c.dataDirHoldsIndex && c.dataDir != "" {
		opts.Database = filepath.Join(c.dataDir, ".anole")
	}
	if c.Collection == "" {
		return nil
	}
	return c.locateCollection(opts)
}

// locateCollection gives each collection but the default one a database beside the usual one.
func (c *Config) locateCollection(opts *host.Options) error {
	engine, err := host.Open(host.Options{Database: opts.Database, Near: opts.Near, Paths: opts.Paths})
	if err != nil {
		return err
	}
	usual := engine.Database()
	own := usual + "-" + strings.NewReplacer("/", "_", `\`, "_", ":", "_").Replace(c.Collection)
	// The default collection uses the usual database, unless only one with the collection's name exists.
	if c.Collection != defaultCollection || userpath.Exists(own) && !userpath.Exists(usual) {
		opts.Database = own
	}
	return engine.Close()
}

// These are rag-mcp's defaults for RAG_CHUNK_WORDS and RAG_OVERLAP_WORDS.
const (
	defaultChunkWords   = 200
	defaultOverlapWords = 40
)

func (c *Config) chunkWords() int { return *cmp.Or(c.words, new(defaultChunkWords)) }

// Chunker returns the chunker's settings that the variables give, or nil. They apply to an existing database too.
func (c *Config) Chunker() map[string]any {
	if c.words == nil && c.overlap == nil {
		return nil
	}
	size := c.chunkWords()
	// The default overlap shrinks with a smaller chunk, so that it stays at most a fifth of it.
	overlap := *cmp.Or(c.overlap, new(min(defaultOverlapWords, size/5)))
	return fields{"chunker.plugin": "words", "chunker.size": int64(size), "chunker.overlap": int64(overlap)}
}

// WantsVectors reports whether some variable asks for an embedder.
func (c *Config) WantsVectors() bool {
	if c.embeddings != nil {
		return *c.embeddings
	}
	return c.embedder != "" || c.model != "" || c.SearchMode != "" && c.SearchMode != "fulltext"
}

// Embedder returns the settings of the embedder that the variables describe.
func (c *Config) Embedder() map[string]any {
	isHash := c.embedder == "hash" || c.dimensions > 0 && c.embedder == "" && c.model == ""
	switch {
	case isHash && c.dimensions > 0:
		return fields{"embedder.plugin": "hash", "embedder.dimensions": int64(c.dimensions)}
	case isHash:
		return fields{"embedder.plugin": "hash"}
	case c.model != "":
		return fields{"embedder.plugin": "onnx", "embedder.model": c.model}
	}
	return fields{"embedder.plugin": "onnx"}
}

// Defaults returns the settings of a new database. One that only has sites gets no embedder unless a variable asks for
// one, so that it needs no download.
func (c *Config) Defaults(onlySites bool) map[string]any {
	settings := c.Embedder()
	if !c.WantsVectors() && (c.embeddings != nil || onlySites || c.keywordsOnly) {
		settings = fields{"embedder.plugin": "none"}
	}
	if c.chunker != "" {
		settings["chunker.plugin"] = c.chunker
	}
	maps.Copy(settings, c.Chunker())
	return settings
}
