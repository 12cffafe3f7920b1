package opensearch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/bm25"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fusion"
	"github.com/anole/anole/internal/opensearch/rest"
)

// records is the [backend.RecordWriter] of one commit. It takes keys from a head that is not yet stored.
type records struct {
	rest.Bulk
	ctx    context.Context
	head   *head
	commit uint64
	stems  stems
	err    error
}

func (r *records) nextKey() uint64 {
	r.head.LastKey++
	return r.head.LastKey
}

// add stores data, if it is not nil, and indexes the fields.
func (r *records) add(kind byte, key uint64, n int, data any, fields ...object) {
	all := object{"key": key, "commit": r.commit, "n": n}
	if data != nil {
		packed, err := pack(data)
		all["data"], r.err = packed.Data, cmp.Or(r.err, err)
	}
	for _, some := range fields {
		maps.Copy(all, some)
	}
	r.Add(r.ctx, idOf(kind, key, n), all)
}

func (r *records) addWasm(sum string, wasm []byte) {
	m := module{Key: r.nextKey()}
	for part := range slices.Chunk(wasm, wasmBlock) {
		r.add(kindWasm, m.Key, m.Blocks, part)
		m.Blocks++
	}
	if old, ok := r.head.Wasm[sum]; ok {
		r.head.Dead = append(r.head.Dead, old.Key)
	} else if r.head.Wasm == nil {
		r.head.Wasm = map[string]module{}
	}
	r.head.Wasm[sum] = m
}

func (r *records) PutFile(f *backend.File) error {
	key := r.nextKey()
	r.add(kindFile, key, 0, file{key, backend.Name(f.Source), *f}, object{"file": sortable(f.Source)})
	return r.err
}

func labelTerm(label string) string {
	sum := sha256.Sum256([]byte(label))
	return hex.EncodeToString(sum[:8])
}

// contextsOf yields the first chunk and the end of each context of a document.
func contextsOf(chunks int) iter.Seq2[int, int] {
	return func(yield func(first, end int) bool) {
		for first, end := 0, 0; end < chunks; {
			if first, end = fusion.Context(end, chunks); !yield(first, end) {
				return
			}
		}
	}
}

func (r *records) PutDocument(doc *corpus.Document) (*backend.Entry, error) {
	doc.Key = r.nextKey()
	e := backend.EntryOf(doc)
	var labels []string
	for _, label := range doc.Labels() {
		labels = append(labels, labelTerm(label))
	}
	r.add(kindEntry, doc.Key, 0, entry{doc.Key, *e, doc.Links}, object{"doc_id": sortable(doc.DocID), "labels": labels})
	if p := doc.Picture; p != nil {
		r.add(kindPicture, doc.Key, 0, picture{*p, p.Data})
	}
	for n, at := 0, 0; at < len(doc.Text); n++ {
		end := min((n+1)*textBlock, len(doc.Text))
		for back := 1; back < utf8.UTFMax && end < len(doc.Text) && !utf8.RuneStart(doc.Text[end]); back++ {
			end--
		}
		r.add(kindText, doc.Key, n, block{at, backend.Name(doc.Text[at:end])})
		at = end
	}
	language := analysis.Lookup(r.head.Settings.Language)
	if language == nil {
		language = analysis.Detect(doc.Text)
	}
	attributes, windows := attributeFields(e.Attributes()), 0
	for first, end := range contextsOf(len(doc.Chunks)) {
		around, frequencies := &surroundings{Language: language.Name(), Chunks: end - first}, map[string]int{}
		for n := first; n < end; n++ {
			text := r.stems.analyse(language, bm25.AppendFields(nil, doc, n))
			for term, f := range text.frequencies {
				frequencies[term] += f
			}
			around.Length += text.length
			windows = r.addChunk(doc, n, windows, attributes, text.fields())
		}
		around.Spaces = sums(doc.Chunks[first:end])
		r.add(kindContext, doc.Key, first, around, object{"around": weighted(frequencies), "length": around.Length})
		r.head.Totals.add(around, 1)
	}
	return e, r.err
}

// addChunk gives each vector but a space's first a record of its own, and returns how many the document has by then.
func (r *records) addChunk(doc *corpus.Document, n, windows int, attributes, fields object) int {
	c := chunk{Passage: backend.PassageOf(&doc.Chunks[n])}
	var inputs []string
	for _, e := range doc.Chunks[n].Embeddings {
		field := vectorField(e.Space, len(e.Vectors[0]))
		c.Embeddings = append(c.Embeddings, embedding{e.Space, e.Input[:], len(e.Vectors), corpus.AppendVectors(nil, e.Vectors)})
		fields[field], inputs = e.Vectors[0], append(inputs, hex.EncodeToString(e.Input[:]))
		for _, v := range e.Vectors[1:] {
			r.add(kindWindow, doc.Key, windows, nil, attributes, object{field: v, "n": n})
			windows++
		}
	}
	r.add(kindChunk, doc.Key, n, c, attributes, fields, object{"inputs": inputs})
	return windows
}

func sums(chunks []corpus.Chunk) map[string]embedding {
	counts, totals := map[string]int{}, map[string][]float32{}
	for _, c := range chunks {
		for _, e := range c.Embeddings {
			for _, v := range e.Vectors {
				counts[e.Space]++
				totals[e.Space] = addTo(totals[e.Space], v, 1)
			}
		}
	}
	spaces := map[string]embedding{}
	for space, total := range totals {
		spaces[space] = embedding{Count: counts[space], Vectors: corpus.AppendVectors(nil, [][]float32{total})}
	}
	return spaces
}

// sum is for the Spaces of surroundings.
func (e embedding) sum() []float32 {
	e.Count = 1
	return slices.Concat(e.vectors()...)
}
