package opensearch

import (
	"cmp"
	"context"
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
	// records has the JSON of records by id, and files and docIDs that of file records and entries by their names.
	// inputs has vectors by the hash of their input. An empty value says that the cluster has none.
	records       map[string]string
	files, docIDs map[string]string
	inputs        map[corpus.InputHash][][]float32
}

func newView(ctx context.Context, s *snapshot) *view {
	return &view{
		snapshot: s,
		ctx:      ctx,
		records:  map[string]string{},
		files:    map[string]string{},
		docIDs:   map[string]string{},
		inputs:   map[corpus.InputHash][][]float32{},
	}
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
		if err != nil {
			return err
		}
		for _, h := range a.Hits.Hits {
			if err := keep(h); err != nil {
				return err
			}
		}
	}
	return nil
}

// uncached returns the term of each distinct key that a cache does not have, and gives the key an empty value there.
func uncached[K comparable, V any](cache map[K]V, keys []K, termOf func(K) string) (values []string) {
	for _, key := range keys {
		if _, ok := cache[key]; !ok {
			var none V
			cache[key] = none
			values = append(values, termOf(key))
		}
	}
	return values
}

// load fetches the records with some ids, unless the view has them.
func (v *view) load(ids ...string) error {
	missing := uncached(v.records, ids, func(id string) string { return id })
	return v.collect("_id", missing, func(h hit) error {
		v.records[h.ID] = h.Source.Data
		return nil
	})
}

func record[T any](v *view, kind byte, key uint64, n int) (*T, error) {
	id := idOf(kind, key, n)
	if err := v.load(id); err != nil {
		return nil, err
	}
	return decode[T](v, v.records[id])
}

func (v *view) Prefetch(w backend.Wanted) error {
	if err := v.loadFiles(w.Sources); err != nil {
		return err
	}
	if err := v.loadDocIDs(w.DocIDs); err != nil {
		return err
	}
	if err := v.loadInputs(w.Inputs); err != nil {
		return err
	}
	if err := v.loadEntries(slices.Concat(w.Entries, w.Documents)); err != nil {
		return err
	}
	return v.loadDocuments(w.Documents)
}

func (v *view) loadFiles(sources []string) error {
	return v.collect("file", uncached(v.files, sources, sortable), func(h hit) error {
		f, err := decode[file](v, h.Source.Data)
		if err == nil {
			v.files[string(f.Source)] = h.Source.Data
		}
		return err
	})
}

func (v *view) loadDocIDs(docIDs []string) error {
	return v.collect("doc_id", uncached(v.docIDs, docIDs, sortable), func(h hit) error {
		e, err := v.entryIn(h)
		if err == nil {
			v.docIDs[string(e.DocID)] = h.Source.Data
		}
		return err
	})
}

func (v *view) loadEntries(keys []uint64) error {
	var ids []string
	for _, key := range keys {
		ids = append(ids, idOf(kindEntry, key, 0))
	}
	return v.load(ids...)
}

// loadInputs fetches the vectors for some inputs. One text may be in any number of chunks, which can fill an answer
// and crowd out the other inputs, so it asks again for those until an answer is not full.
func (v *view) loadInputs(inputs []corpus.InputHash) error {
	missing := uncached(v.inputs, inputs, inputTerm)
	for len(missing) > 0 {
		found := map[string]bool{}
		hits := 0
		err := v.collect("inputs", missing, func(h hit) error {
			hits++
			c, err := decode[chunk](v, h.Source.Data)
			if err != nil {
				return err
			}
			for _, e := range c.Embeddings {
				if e.hasInput() {
					input := corpus.InputHash(e.Input)
					v.inputs[input] = e.vectors()
					found[inputTerm(input)] = true
				}
			}
			return nil
		})
		if err != nil {
			return err
		}

		asked := len(missing)
		missing = slices.DeleteFunc(missing, func(input string) bool { return found[input] })
		hadRoom := hits < asked && asked <= pageSize
		if len(missing) == asked || hadRoom {
			return nil
		}
	}
	return nil
}

func (v *view) Vectors(input corpus.InputHash) ([][]float32, error) {
	err := v.loadInputs([]corpus.InputHash{input})
	return v.inputs[input], err
}

// fileRecord returns nil for a source that has no record.
func (v *view) fileRecord(source string) (*file, error) {
	err := v.loadFiles([]string{source})
	if err != nil || v.files[source] == "" {
		return nil, err
	}
	return v.decodeFile(v.files[source])
}

func (v *view) decodeFile(data string) (*file, error) {
	f, err := decode[file](v, data)
	if err != nil {
		return nil, err
	}
	f.Record.Source = string(f.Source)
	return f, nil
}

func (v *view) decodeEntry(data string) (*backend.Entry, error) {
	e, err := decode[entry](v, data)
	if err != nil {
		return nil, err
	}
	e.Entry.Key = e.Key
	return &e.Entry, nil
}

func (v *view) File(source string) (*backend.File, error) {
	f, err := v.fileRecord(source)
	if f == nil {
		return nil, err
	}
	return &f.Record, nil
}

func (v *view) Find(docID string) (*backend.Entry, error) {
	err := v.loadDocIDs([]string{docID})
	if err != nil || v.docIDs[docID] == "" {
		return nil, err
	}
	return v.decodeEntry(v.docIDs[docID])
}

// entryIn decodes the entry in a hit, and keeps it for later calls of Entry.
func (v *view) entryIn(h hit) (*backend.Entry, error) {
	v.records[h.ID] = h.Source.Data
	return v.decodeEntry(h.Source.Data)
}

func (v *view) Entry(key uint64) (*backend.Entry, error) {
	id := idOf(kindEntry, key, 0)
	if err := v.load(id); err != nil {
		return nil, err
	}
	return v.decodeEntry(v.records[id])
}

func (v *view) Files(from string) iter.Seq2[*backend.File, error] {
	return scan(v, "file", from, func(h hit) (*backend.File, error) {
		f, err := v.decodeFile(h.Source.Data)
		if err != nil {
			return nil, err
		}
		return &f.Record, nil
	})
}

func (v *view) Entries(from string) iter.Seq2[*backend.Entry, error] {
	return scan(v, "doc_id", from, v.entryIn)
}

// scan yields the records that have a field, in the order of its values, from one value on.
func scan[T any](v *view, field, from string, read func(hit) (*T, error)) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		query := object{"range": object{field: object{"gte": sortable(from)}}}
		err := v.eachHit(v.ctx, query, object{"sort": field}, noLimit, func(h hit) bool {
			item, err := read(h)
			if !yield(item, err) || err != nil {
				return false
			}
			delete(v.records, h.ID) // Otherwise a listing would hold the whole database in memory.
			return true
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

func (v *view) Labelled(label string, limit int) (entries []*backend.Entry, damage error) {
	err := v.eachHit(v.ctx, anyOf("labels", labelTerm(label)), object{"sort": "key"}, limit, func(h hit) bool {
		var e *backend.Entry
		e, damage = v.entryIn(h)
		if damage == nil {
			entries = append(entries, e)
		}
		return damage == nil
	})
	return entries, cmp.Or(err, damage)
}
