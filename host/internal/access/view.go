package access

import (
	"context"
	"iter"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// View returns a database as if it lacked all that the caller may not see.
func (p *Policy) View(db backend.Reader) (backend.Reader, error) {
	state := db.State()
	if p.scope == nil && len(state.Settings.Sites)+len(p.Catalog.Sites) == 0 {
		return db, nil
	}
	m := p.mask.Load()
	if m == nil || m.state.Version != state.Version {
		var err error
		m, err = p.newMask(db)
		if err != nil {
			return nil, err
		}
		p.mask.Store(m)
	}
	return maskedReader{db, m}, nil
}

// Viewer returns a database whose every view has been through [Policy.View].
func (p *Policy) Viewer(db backend.Viewer) backend.Viewer {
	return backend.ViewerFunc(func(ctx context.Context, read func(backend.Reader) error) error {
		return db.View(ctx, func(whole backend.Reader) error {
			seen, err := p.View(whole)
			if err != nil {
				return err
			}
			return read(seen)
		})
	})
}

// A maskedReader reads a database through a mask. It never returns the key of a hidden document, so the methods that
// take a key need no check.
type maskedReader struct {
	backend.Reader
	mask *mask
}

func (r maskedReader) State() backend.State { return r.mask.state }

func (r maskedReader) hidesEntry(e *backend.Entry) bool {
	return e != nil && r.mask.hides(string(e.Source))
}

func (r maskedReader) File(source string) (*backend.File, error) {
	if r.mask.hides(source) {
		return nil, nil
	}
	return r.Reader.File(source)
}

func (r maskedReader) Find(docID string) (*backend.Entry, error) {
	alias := r.mask.aliases.byDocID[docID]
	if alias != nil {
		return alias, nil
	}
	e, err := r.Reader.Find(docID)
	if e == nil || r.hidesEntry(e) || r.mask.aliases.byKey[e.Key] != nil {
		return nil, err
	}
	return e, err
}

func (r maskedReader) Entry(key uint64) (*backend.Entry, error) {
	e, err := r.Reader.Entry(key)
	return r.mask.aliases.of(e), err
}

func (r maskedReader) Document(key uint64) (*corpus.Document, error) {
	doc, err := r.Reader.Document(key)
	alias := r.mask.aliases.byKey[key]
	if alias != nil && err == nil {
		doc.DocID = string(alias.DocID)
	}
	return doc, err
}

func (r maskedReader) Files(from string) iter.Seq2[*backend.File, error] {
	return without(r.Reader.Files(from), func(f *backend.File) bool { return r.mask.hides(f.Source) })
}

func (r maskedReader) Entries(from string) iter.Seq2[*backend.Entry, error] {
	return r.mask.aliases.mergeInto(without(r.Reader.Entries(from), r.hidesEntry), from)
}

func (r maskedReader) Labelled(label string, limit int) ([]*backend.Entry, error) {
	entries, err := r.Reader.Labelled(label, limit)
	for i, e := range entries {
		entries[i] = r.mask.aliases.of(e)
	}
	return slices.DeleteFunc(entries, r.hidesEntry), err
}

func (r maskedReader) Search(ctx context.Context, q corpus.Query) ([]corpus.Hit, error) {
	switch {
	case !r.mask.listsVisible:
		q.Except = slices.Concat(q.Except, r.mask.keys)
		slices.Sort(q.Except)
	case len(r.mask.keys) == 0:
		return nil, nil
	case q.Only == nil: // Keys that the caller gives have come from this reader, so they are all visible.
		q.Only = r.mask.keys
	}
	return r.Reader.Search(ctx, q)
}

func without[T any](all iter.Seq2[T, error], hidden func(T) bool) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for item, err := range all {
			if err == nil && hidden(item) {
				continue
			}
			if !yield(item, err) {
				return
			}
		}
	}
}
