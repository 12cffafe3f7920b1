package opensearch

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// formatVersion goes up with any change that an older anole would misread.
// The JSON names in this package are part of the format.
const formatVersion = 2

// analysisVersion goes up with any change in the terms or the facts that a document is given.
// The next writer then analyses every document again, with the vectors that it has.
const analysisVersion = 1

// These are the kinds of record, each with the type that it stores. An id is the kind, the key and a number.
const (
	kindFile    = 'f' // file
	kindEntry   = 'e' // entry
	kindChunk   = 'c' // chunk
	kindWindow  = 'v' // nothing but a further vector of a chunk
	kindContext = 'x' // contextSums, under the number of the context's first chunk
	kindText    = 't' // block
	kindPicture = 'p' // picture
	kindWasm    = 'w' // wasmBlock bytes of a module

	// These are the sizes in bytes of the pieces that a text and a module are stored in.
	textBlock = 4 << 10
	wasmBlock = 1 << 20
)

func idOf(kind byte, key uint64, n int) string { return fmt.Sprintf("%c%d.%d", kind, key, n) }

type file struct {
	Key    uint64       `json:"key"`
	Source backend.Name `json:"source"`
	Record backend.File `json:"record"`
}

type entry struct {
	Key   uint64        `json:"key"`
	Entry backend.Entry `json:"entry"`
	Links []sdk.Link    `json:"links,omitempty"`
}

type chunk struct {
	backend.Passage
	Embeddings []embedding `json:"v,omitempty"`
}

// embedding keeps the exact vectors, since the index's are rounded.
type embedding struct {
	Space   string `json:"space"`
	Input   []byte `json:"input"`
	Count   int    `json:"count"`
	Vectors []byte `json:"vectors"`
}

func (e embedding) hasInput() bool { return len(e.Input) == len(corpus.InputHash{}) }

// vectors decodes the vectors, or returns nil if they are malformed.
func (e embedding) vectors() [][]float32 {
	if e.Count <= 0 || len(e.Vectors) == 0 || len(e.Vectors)%(4*e.Count) != 0 {
		return nil
	}
	return corpus.SplitVectors(e.Vectors, e.Count)
}

// contextSums are the sums over a [fusion.Context]. A search then reads one record in place of all its chunks.
type contextSums struct {
	Language string `json:"language"`
	Chunks   int    `json:"chunks"`
	Length   int    `json:"length"`
	// Spaces have the Count of the vectors, and their sum as the one vector.
	Spaces map[string]embedding `json:"spaces,omitempty"`
}

// block is the text from At on. It starts at a multiple of textBlock, or at the character that lies across that.
type block struct {
	At   int          `json:"at"`
	Text backend.Name `json:"text"`
}

type picture struct {
	Picture corpus.Picture `json:"picture"`
	Data    []byte         `json:"data"`
}

// source is all that a record gives back. Its JSON is a string, which OpenSearch does not look into.
type source struct {
	Data string `json:"data"`
}

// sortable spells each byte of a name as the character of that number. A cluster takes only UTF-8, which file names
// need not be, and this way they still sort by their bytes.
func sortable(name string) string {
	var s strings.Builder
	for i := range len(name) {
		s.WriteRune(rune(name[i]))
	}
	return s.String()
}

// vectorField has the dimensions in its name, because a field can never change them.
func vectorField(space string, dimensions int) string {
	return fmt.Sprintf("vector_%s_%d", space, dimensions)
}

// definition returns the settings and the mappings of a new index. Text arrives as finished terms, so the rules for
// words are those of a local database.
func definition(l layout) object {
	settings := l.settings()
	maps.Copy(settings, object{
		"knn":                        true,
		"knn.derived_source.enabled": false,
		"max_terms_count":            1 << 26,
		"max_regex_length":           1 << 16,
		"similarity.weighted":        object{"type": "BM25", "k1": bm25.K1, "b": bm25.B},
		"analysis.analyzer.weighted": object{"tokenizer": "whitespace", "filter": "delimited_term_freq"},
	})

	exact := object{"type": "keyword", "doc_values": false}
	sorted := object{"type": "keyword"}
	unindexed := object{"type": "integer", "index": false}
	weighted := object{"type": "text", "analyzer": "weighted", "index_options": "freqs", "similarity": "weighted"}
	properties := object{
		// Every record has these.
		"key": object{"type": "long"}, "commit": object{"type": "long"}, "n": unindexed,
		// Files, entries and vectors are looked up by these.
		"file": sorted, "doc_id": sorted, "labels": exact, "inputs": exact,
		// Filters test these.
		"source": exact, "name": exact, "type": exact, "facts": exact,
		// BM25 reads the words of a chunk, or those around it, and their length.
		"words": weighted, "around": weighted, "length": unindexed,
		// Phrases are found in the sequence, and typos are corrected from the spellings.
		"sequence":  object{"type": "text", "analyzer": "whitespace", "norms": false},
		"spellings": object{"type": "text", "analyzer": "whitespace", "norms": false, "index_options": "docs"},
	}
	mappings := object{"dynamic": false, "_source": object{"includes": []string{"data"}}, "properties": properties}
	return object{"settings": settings, "mappings": mappings}
}

// addVectorField adds a field to the mapping. It names the engine, because the default one needs native libraries
// that some builds lack.
func (d *db) addVectorField(ctx context.Context, index, field string, dimensions int) error {
	// Seven bits were the default until OpenSearch 3.6, which demands that they be named.
	encoder := object{"name": "sq", "parameters": object{"bits": 7, "confidence_interval": json.Number("1.0")}}
	parameters := object{"m": 16, "ef_construction": 100, "encoder": encoder}
	mapping := object{
		"type": "knn_vector", "dimension": dimensions, "space_type": "innerproduct", "doc_values": false,
		"method": object{"name": "hnsw", "engine": "lucene", "parameters": parameters},
	}
	return d.Do(ctx, http.MethodPut, "/"+index+"/_mapping", object{"properties": object{field: mapping}}, nil)
}

// anyOf is a query for the records that have one of the values. Here and in [boolean], the copy keeps an empty list
// from becoming JSON's null.
func anyOf[T any](field string, values ...T) object {
	return object{"terms": object{field: append([]T{}, values...)}}
}

func boolean(role string, clauses ...object) object {
	return object{"bool": object{role: append([]object{}, clauses...)}}
}
