package bm25

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/symbol"
)

// Field is some text of a chunk.
type Field struct {
	Text   string
	Weight Weight
	// IsMark says that Text is one term for a [corpus.Lookup]. It is not analysed, and adds nothing to the length.
	IsMark bool
}

// maxRepeated bounds the bytes of a title, path, heading or list of tags or aliases that
// are indexed again with every chunk. A document's first chunk has them whole.
const maxRepeated = 512

// AppendFields appends the text by which chunk i of a document is found.
func AppendFields(fields []Field, doc *corpus.Document, i int) []Field {
	chunk := &doc.Chunks[i]
	fields = append(fields, Field{Text: doc.Text[chunk.Start:chunk.End], Weight: Body})
	header := chunk.TableHeader
	if header.End > 0 {
		fields = append(fields, Field{Text: doc.Text[header.Start:header.End], Weight: Body})
	}
	for _, mark := range symbol.Marks(doc, chunk) {
		fields = append(fields, Field{Text: mark, Weight: Body, IsMark: true})
	}

	add := func(s string, weight Weight) {
		if i > 0 {
			s = s[:min(len(s), maxRepeated)]
		}
		fields = append(fields, Field{Text: s, Weight: weight})
	}
	add(doc.Title, Title)
	add(doc.Source, Path)
	add(corpus.KeyInFile(doc.DocID, doc.Source), Path)
	for _, heading := range chunk.Headings {
		if heading != doc.Title {
			add(heading, Heading)
		}
	}
	addEach := func(key string, weight Weight) {
		bytes := 0
		eachValue(doc.Metadata[key], func(value string) bool {
			// An alias often repeats the title, which has been counted.
			if key == "tags" || value != doc.Title {
				add(value, weight)
			}
			bytes += len(value) + 1
			return i == 0 || bytes < maxRepeated
		})
	}
	addEach("tags", Tag)
	addEach("aliases", Title)
	addEach("alias", Title)

	// The other metadata is indexed with the first chunk only.
	if i > 0 {
		return fields
	}
	for _, key := range slices.Sorted(maps.Keys(doc.Metadata)) {
		if key != "tags" && key != "aliases" && key != "alias" {
			addEach(key, Metadata)
		}
	}
	return fields
}

// eachValue yields the strings and numbers in a metadata value, in a fixed
// order, until yield returns false.
func eachValue(value any, yield func(string) bool) bool {
	switch v := value.(type) {
	case nil, bool:
		return true
	case string:
		return yield(v)
	case float64:
		return yield(strconv.FormatFloat(v, 'f', -1, 64))
	case []string:
		return !slices.ContainsFunc(v, func(e string) bool { return !yield(e) })
	case []any:
		return !slices.ContainsFunc(v, func(e any) bool { return !eachValue(e, yield) })
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		return !slices.ContainsFunc(keys, func(key string) bool { return !eachValue(v[key], yield) })
	}
	return yield(fmt.Sprint(value))
}
