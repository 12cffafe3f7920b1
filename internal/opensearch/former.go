package opensearch

import (
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// former is what a change replaces, and what its documents inherit.
type former struct {
	files    map[string]*file
	entries  []*backend.Entry
	contexts []*surroundings
	// ids is by source and doc id.
	ids map[[2]string]uint64
	// names has a free doc id for each new document.
	names map[*corpus.Document]string
}

func (v *view) former(change backend.Change) (old former, err error) {
	old = former{files: map[string]*file{}, ids: map[[2]string]uint64{}}
	wanted, kept := backend.Wanted{Sources: slices.Clone(change.Removes)}, map[string]bool{}
	for _, p := range change.Puts {
		wanted.Sources, kept[p.File.Source] = append(wanted.Sources, p.File.Source), p.Keep
		for _, doc := range p.Documents {
			wanted.DocIDs = append(wanted.DocIDs, doc.DocID)
		}
	}
	if err := v.Prefetch(wanted); err != nil {
		return old, err
	}
	var keys []uint64
	for _, source := range wanted.Sources {
		f, err := v.fileRecord(source)
		if err != nil {
			return old, err
		} else if f != nil && old.files[source] == nil {
			if old.files[source] = f; !kept[source] || slices.Contains(change.Removes, source) {
				keys = append(keys, f.Record.Keys...)
			}
		}
	}
	if err := v.loadEntries(keys); err != nil {
		return old, err
	}
	free := map[string]bool{}
	var contexts []string
	for _, key := range keys {
		e, err := v.Entry(key)
		if err != nil {
			return old, err
		}
		old.entries, free[string(e.DocID)] = append(old.entries, e), true
		old.ids[[2]string{string(e.Source), string(e.DocID)}] = e.ID
		for first := range contextsOf(e.Chunks) {
			contexts = append(contexts, idOf(kindContext, key, first))
		}
	}
	if old.contexts, err = loadAll[surroundings](v, contexts); err != nil {
		return old, err
	}
	old.names, err = v.name(change.Puts, free)
	return old, err
}

func loadAll[T any](v *view, ids []string) ([]*T, error) {
	all := make([]*T, len(ids))
	err := v.load(ids...)
	for i := 0; i < len(ids) && err == nil; i++ {
		all[i], err = decode[T](v, v.records[ids[i]])
	}
	return all, err
}

// name lengthens a doc id that is taken: part "b" of the file "a" and a file called "a#b" both deserve a place.
func (v *view) name(puts []backend.Put, free map[string]bool) (map[*corpus.Document]string, error) {
	names := map[*corpus.Document]string{}
	for _, p := range puts {
		for _, doc := range p.Documents {
			for id := doc.DocID; ; id += "~" {
				holder, err := v.Find(id)
				if err != nil {
					return nil, err
				} else if vacated, known := free[id]; vacated || !known && holder == nil {
					names[doc], free[id] = id, false
					break
				}
			}
		}
	}
	return names, nil
}

// remove takes it out of a head.
func (old former) remove(h *head) {
	for _, f := range old.files {
		h.Dead = append(h.Dead, f.Key)
		h.Counts.AddFile(&f.Record, -1)
	}
	for _, e := range old.entries {
		h.Dead = append(h.Dead, e.Key)
		h.Counts.AddEntry(e, -1)
	}
	for _, s := range old.contexts {
		h.Totals.add(s, -1)
	}
}
