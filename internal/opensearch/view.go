package opensearch

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"iter"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// view is a [backend.Reader]. It keeps what it has fetched, since each request costs milliseconds.
type view struct {
	*snapshot
	ctx context.Context
	// records has their JSON by id. In the other maps, "" or nil says that there is none.
	records       map[string]string
	files, docIDs map[string]string
	inputs        map[corpus.InputHash][][]float32
}

func newView(ctx context.Context, s *snapshot) *view {
	return &view{s, ctx, map[string]string{}, map[string]string{}, map[string]string{}, map[corpus.InputHash][][]float32{}}
}

func (v *view) State() backend.State { return v.head.State }

// decode makes a new value each time, so the caller may change it.
func decode[T any](v *view, data string) (*T, error) {
	value := new(T)
	if err := json.Unmarshal([]byte(data), value); err != nil {
		return nil, v.db.damaged("a record is missing or corrupt")
	}
	return value, nil
}

// collect gives keep the records that have one of the values in a field, and at most as many as there are values.
func (v *view) collect(field string, values []string, keep func(hit) error) error {
	for some := range slices.Chunk(values, pageSize) {
		a, err := v.ask(v.ctx, anyOf(field, some...), object{"size": len(some)})
		for i := 0; i < len(a.Hits.Hits) && err == nil; i++ {
			err = keep(a.Hits.Hits[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *view) keep(h hit) error {
	v.records[h.ID] = h.Source.Data
	return nil
}

// lacking returns the distinct keys that a cache does not have, and marks them as asked for.
func lacking[K comparable, V any](cache map[K]V, keys []K, spell func(K) string) (values []string) {
	for _, key := range keys {
		if _, ok := cache[key]; !ok {
			var none V
			cache[key], values = none, append(values, spell(key))
		}
	}
	return values
}

func (v *view) load(ids ...string) error {
	return v.collect("_id", lacking(v.records, ids, func(id string) string { return id }), v.keep)
}

func record[T any](v *view, kind byte, key uint64, n int) (*T, error) {
	id := idOf(kind, key, n)
	if err := v.load(id); err != nil {
		return nil, err
	}
	return decode[T](v, v.records[id])
}

func (v *view) Prefetch(w backend.Wanted) error {
	err := v.collect("file", lacking(v.files, w.Sources, sortable), func(h hit) error {
		f, err := decode[file](v, h.Source.Data)
		if err == nil {
			v.files[string(f.Source)] = h.Source.Data
		}
		return err
	})
	if err == nil {
		err = v.collect("doc_id", lacking(v.docIDs, w.DocIDs, sortable), func(h hit) error {
			e, err := v.entryIn(h)
			if err == nil {
				v.docIDs[string(e.DocID)] = h.Source.Data
			}
			return err
		})
	}
	if err == nil {
		err = v.loadInputs(w.Inputs)
	}
	if err == nil {
		err = v.loadEntries(slices.Concat(w.Entries, w.Documents))
	}
	if err == nil {
		err = v.loadDocuments(w.Documents)
	}
	return err
}

func (v *view) loadEntries(keys []uint64) error {
	var ids []string
	for _, key := range keys {
		ids = append(ids, idOf(kindEntry, key, 0))
	}
	return v.load(ids...)
}

// loadInputs asks until each has been found or none is left, as one text may be in any number of chunks.
func (v *view) loadInputs(inputs []corpus.InputHash) error {
	for open := lacking(v.inputs, inputs, func(h corpus.InputHash) string { return hex.EncodeToString(h[:]) }); len(open) > 0; {
		found, hits := map[string]bool{}, 0
		err := v.collect("inputs", open, func(h hit) error {
			c, err := decode[chunk](v, h.Source.Data)
			for i := 0; err == nil && i < len(c.Embeddings); i++ {
				if e := c.Embeddings[i]; len(e.Input) == len(corpus.InputHash{}) {
					v.inputs[corpus.InputHash(e.Input)], found[hex.EncodeToString(e.Input)] = e.vectors(), true
				}
			}
			hits++
			return err
		})
		asked := len(open)
		open = slices.DeleteFunc(open, func(input string) bool { return found[input] })
		if err != nil || len(open) == asked || hits < asked && asked <= pageSize {
			return err
		}
	}
	return nil
}

func (v *view) Vectors(input corpus.InputHash) ([][]float32, error) {
	err := v.loadInputs([]corpus.InputHash{input})
	return v.inputs[input], err
}

func (v *view) fileRecord(source string) (*file, error) {
	if err := v.Prefetch(backend.Wanted{Sources: []string{source}}); err != nil || v.files[source] == "" {
		return nil, err
	}
	return decode[file](v, v.files[source])
}

func (f *file) unwrap(err error) (*backend.File, error) {
	if f == nil {
		return nil, err
	}
	f.Record.Source = string(f.Source)
	return &f.Record, err
}

func (e *entry) unwrap(err error) (*backend.Entry, error) {
	if e == nil {
		return nil, err
	}
	e.Entry.Key = e.Key
	return &e.Entry, err
}

func (v *view) File(source string) (*backend.File, error) {
	f, err := v.fileRecord(source)
	return f.unwrap(err)
}

func (v *view) Find(docID string) (*backend.Entry, error) {
	if err := v.Prefetch(backend.Wanted{DocIDs: []string{docID}}); err != nil || v.docIDs[docID] == "" {
		return nil, err
	}
	e, err := decode[entry](v, v.docIDs[docID])
	return e.unwrap(err)
}

func (v *view) entryIn(h hit) (*backend.Entry, error) {
	v.records[h.ID] = h.Source.Data
	e, err := decode[entry](v, h.Source.Data)
	return e.unwrap(err)
}

func (v *view) Entry(key uint64) (*backend.Entry, error) {
	e, err := record[entry](v, kindEntry, key, 0)
	return e.unwrap(err)
}

func (v *view) Files(from string) iter.Seq2[*backend.File, error] {
	return scan(v, "file", from, func(h hit) (*backend.File, error) {
		f, err := decode[file](v, h.Source.Data)
		return f.unwrap(err)
	})
}

func (v *view) Entries(from string) iter.Seq2[*backend.Entry, error] {
	return scan(v, "doc_id", from, v.entryIn)
}

func scan[T any](v *view, field, from string, read func(hit) (*T, error)) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		err := v.page(v.ctx, object{"range": object{field: object{"gte": sortable(from)}}}, object{"sort": field}, -1, func(hits []hit) bool {
			for _, h := range hits {
				if item, err := read(h); !yield(item, err) || err != nil {
					return false
				}
				delete(v.records, h.ID) // or a listing would hold the whole database
			}
			return true
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

func (v *view) Labelled(label string, limit int) (entries []*backend.Entry, err error) {
	var hits []hit
	err = v.page(v.ctx, anyOf("labels", labelTerm(label)), object{"sort": "key"}, limit, func(page []hit) bool {
		hits = append(hits, page...)
		return true
	})
	entries = make([]*backend.Entry, len(hits))
	for i := 0; i < len(hits) && err == nil; i++ {
		entries[i], err = v.entryIn(hits[i])
	}
	return entries, err
}
