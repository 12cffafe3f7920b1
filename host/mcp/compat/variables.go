package compat

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/internal/fault"
)

// A parser stores the value of a variable, or says what is wrong with it.
type parser func(value string) error

// Read returns the configuration of the server with a name, as its variables adjust it.
//
// Without a name no variable counts. Other programs use such names too, and one that is left in a shell must not change
// a database or choose another.
func Read(server string) (*Config, error) {
	c := &Config{Profile: profiles[server]}
	if server == "" {
		return c, nil
	}
	err := parse(c.variables())
	if err != nil {
		return nil, err
	}
	size := c.chunkWords()
	if size == 0 || c.overlap != nil && *c.overlap >= size {
		return nil, fault.Invalid("Correct the variables, or unset them.",
			"RAG_CHUNK_WORDS (%d) must be more than RAG_OVERLAP_WORDS", size)
	}
	c.Sites = slices.DeleteFunc(c.Sites, func(site string) bool { return site == "" })
	c.Collection = cmp.Or(c.Collection, c.collection)
	return c, nil
}

// GatewayLimits returns what the variables say of the tools in a discovery and in the gateway's own list, or zeros.
func GatewayLimits() (discovered, listed int, err error) {
	err = parse(map[string]parser{
		"RAG_MAX_DISCOVERY_TOOLS": number(&discovered),
		"RAG_MAX_ESSENTIAL_TOOLS": number(&listed),
	})
	return discovered, listed, err
}

// variables returns the parser for each variable. It leaves out those that mean nothing in anole, such as RAG_SNAPSHOT,
// since the index is always on disk.
func (c *Config) variables() map[string]parser {
	return map[string]parser{
		"RAG_DB_FILE":    text(&c.file),
		"RAG_INDEX_DIR":  text(&c.indexDir),
		"RAG_COLLECTION": text(&c.Collection),
		"RAG_DATA_DIR":   text(&c.dataDir),

		"RAG_EMBEDDER":        among(&c.embedder, "sentence-transformers", "hash"),
		"RAG_EMBED_MODEL":     text(&c.model),
		"RAG_EMBEDDING_MODEL": text(&c.model),
		"RAG_EMBEDDINGS":      optional(&c.embeddings, boolean),
		"RAG_EMBED_DIMS":      number(&c.dimensions),
		"RAG_CHUNK_WORDS":     optional(&c.words, number),
		"RAG_OVERLAP_WORDS":   optional(&c.overlap, number),

		"RAG_SITES":       list(&c.Sites),
		"RAG_SITE_NAMES":  list(&c.Labels),
		"RAG_VISIBILITY":  among(&c.visibility, "public", "protected", "all"),
		"RAG_SEARCH_MODE": among(&c.SearchMode, "fulltext", "hybrid", "vector"),
		"RAG_MAX_BODY":    number(&c.MaxBody),
		"RAG_CACHE_BODY":  optional(&c.storesBodies, boolean),
	}
}

// parse reads the variables from the environment. An empty one counts as unset.
func parse(variables map[string]parser) error {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value := strings.TrimSpace(os.Getenv(name))
		if value == "" {
			continue
		}
		err := variables[name](value)
		if err != nil {
			return fault.Invalid("Correct the variable, or unset it.", "%s is %q: %w", name, value, err)
		}
	}
	return nil
}

func text(into *string) parser {
	return func(value string) error {
		*into = value
		return nil
	}
}

func among(into *string, choices ...string) parser {
	return func(value string) error {
		*into = strings.ToLower(value)
		if !slices.Contains(choices, *into) {
			return fmt.Errorf("choose one of %s", strings.Join(choices, ", "))
		}
		return nil
	}
}

func list(into *[]string) parser {
	return func(value string) error {
		for item := range strings.SplitSeq(value, ",") {
			*into = append(*into, strings.TrimSpace(item))
		}
		return nil
	}
}

func number(into *int) parser {
	return func(value string) error {
		n, err := strconv.Atoi(value)
		if err != nil || n < 0 {
			return errors.New("give a whole number")
		}
		*into = n
		return nil
	}
}

func boolean(into *bool) parser {
	return func(value string) error {
		on := []string{"1", "true", "yes", "on"}
		off := []string{"0", "false", "no", "off"}
		var word string
		err := among(&word, slices.Concat(on, off)...)(value)
		*into = slices.Contains(on, word)
		return err
	}
}

// optional is for a variable whose zero value differs from its being unset.
func optional[T any](into **T, parserOf func(*T) parser) parser {
	return func(value string) error {
		*into = new(T)
		return parserOf(*into)(value)
	}
}
