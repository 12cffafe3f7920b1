package opensearch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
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

// recordWriter is the [backend.RecordWriter] of one commit. It takes keys from a head that is not yet stored.
type recordWriter struct {
	rest.Bulk
	ctx  context.Context
	head *head
	// commit names the commit by its first key, so that its records can be voided together.
	commit   uint64
	analyser analyser
	// err is the first failure to encode a record.
	err error
}

func (r *recordWriter) nextKey() uint64 {
	r.head.LastKey++
	return r.head.LastKey
}

// add stores data, if it is not nil, and indexes the fields.
func (r *recordWriter) add(kind byte, key uint64, n int, data any, fields ...object) {
	all := object{"key": key, "commit": r.commit, "n": n}
	if data != nil {
		encoded, err := json.Marshal(data)
		all["data"] = string(encoded)
		r.err = cmp.Or(r.err, err)
	}
	for _, some := range fields {
		maps.Copy(all, some)
	}
	r.Add(r.ctx, idOf(kind, key, n), all)
}

func (r *recordWriter) addWasm(sum string, wasm []byte) {
	m := module{Key: r.nextKey()}
	for part := range slices.Chunk(wasm, wasmBlock) {
		r.add(kindWasm, m.Key, m.Blocks, part)
		m.Blocks++
	}
	if old, ok := r.head.Wasm[sum]; ok {
		r.head.Dead = append(r.head.Dead, old.Key)
	}
	if r.head.Wasm == nil {
		r.head.Wasm = map[string]module{}
	}
	r.head.Wasm[sum] = m
}

func (r *recordWriter) PutFile(f *backend.File) error {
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
		var first, end int
		for end < chunks {
			first, end = fusion.Context(end, chunks)
			if !yield(first, end) {
				return
			}
		}
	}
}

func (r *recordWriter) PutDocument(doc *corpus.Document) (*backend.Entry, error) {
	doc.Key = r.nextKey()
	e := backend.EntryOf(doc)
	var labels []string
	for _, label := range doc.Labels() {
		labels = append(labels, labelTerm(label))
	}
	r.add(kindEntry, doc.Key, 0, entry{doc.Key, *e, doc.Links}, object{"doc_id": sortable(doc.DocID), "labels": labels})
	if doc.Picture != nil {
		r.add(kindPicture, doc.Key, 0, picture{*doc.Picture, doc.Picture.Data})
	}
	r.addText(doc)
	r.addChunks(doc, attributeFields(e.Attributes()))
	return e, r.err
}

// addText stores a document's text in blocks. A block ends early rather than split a character.
func (r *recordWriter) addText(doc *corpus.Document) {
	at := 0
	for n := 0; at < len(doc.Text); n++ {
		end := min((n+1)*textBlock, len(doc.Text))
		for back := 1; back < utf8.UTFMax && end < len(doc.Text) && !utf8.RuneStart(doc.Text[end]); back++ {
			end--
		}
		r.add(kindText, doc.Key, n, block{at, backend.Name(doc.Text[at:end])})
		at = end
	}
}

// addChunks indexes a document's chunks, and the contexts that they make up.
func (r *recordWriter) addChunks(doc *corpus.Document, attributes object) {
	language := analysis.Lookup(r.head.Settings.Language)
	if language == nil {
		language = analysis.Detect(doc.Text)
	}
	windows := 0
	for first, end := range contextsOf(len(doc.Chunks)) {
		around := &contextSums{Language: language.Name(), Chunks: end - first, Spaces: sums(doc.Chunks[first:end])}
		frequencies := map[string]int{}
		for n := first; n < end; n++ {
			text := r.analyser.analyse(language, bm25.AppendFields(nil, doc, n))
			for term, f := range text.frequencies {
				frequencies[term] += f
			}
			around.Length += text.length
			windows = r.addChunk(doc, n, windows, attributes, text.fields())
		}
		r.add(kindContext, doc.Key, first, around, object{"around": weighted(frequencies), "length": around.Length})
		r.head.Totals.add(around, 1)
	}
}

// addChunk stores chunk n with its first vector in each space. A field holds one vector, so each further window gets
// a record of its own. windows counts those records in the document, and the new count is returned.
func (r *recordWriter) addChunk(doc *corpus.Document, n, windows int, attributes, fields object) int {
	c := chunk{Passage: backend.PassageOf(&doc.Chunks[n])}
	var inputs []string
	for _, e := range doc.Chunks[n].Embeddings {
		c.Embeddings = append(c.Embeddings, embedding{
			Space: e.Space, Input: e.Input[:], Count: len(e.Vectors), Vectors: corpus.AppendVectors(nil, e.Vectors...),
		})
		inputs = append(inputs, inputTerm(e.Input))

		field := vectorField(e.Space, len(e.Vectors[0]))
		fields[field] = e.Vectors[0]
		for _, v := range e.Vectors[1:] {
			r.add(kindWindow, doc.Key, windows, nil, attributes, object{field: v, "n": n})
			windows++
		}
	}
	r.add(kindChunk, doc.Key, n, c, attributes, fields, object{"inputs": inputs})
	return windows
}

func inputTerm(input corpus.InputHash) string { return hex.EncodeToString(input[:]) }

// sums returns the number and the sum of some chunks' vectors in each space.
func sums(chunks []corpus.Chunk) map[string]embedding {
	counts := map[string]int{}
	totals := map[string][]float32{}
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
		spaces[space] = embedding{Count: counts[space], Vectors: corpus.AppendVectors(nil, total)}
	}
	return spaces
}

// sum decodes an embedding that [sums] has made, which holds one vector whatever its Count.
func (e embedding) sum() []float32 {
	e.Count = 1
	return slices.Concat(e.vectors()...)
}
