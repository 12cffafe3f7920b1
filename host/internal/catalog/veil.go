package catalog

import (
	"context"
	"iter"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// veil is what one version of a database has that this process must not show.
type veil struct {
	state   backend.State
	sources map[string]bool
	keys    []uint64
}

// Veil returns a database as if it lacked the pages that are out of sight. Every
// reply is made from this view, so no adapter has to remember a check.
func (c *Catalog) Veil(db backend.Reader) (backend.Reader, error) {
	state := db.State()
	if len(state.Settings.Sites)+len(c.Sites) == 0 {
		return db, nil
	}
	v := c.veil.Load()
	if v == nil || v.state.Version != state.Version {
		var err error
		if v, err = c.weave(db); err != nil {
			return nil, err
		}
		c.veil.Store(v)
	}
	return veiled{db, v}, nil
}

func (c *Catalog) weave(db backend.Reader) (*veil, error) {
	v := &veil{state: db.State(), sources: map[string]bool{}}
	v.state.Counts = v.state.Counts.Clone()
	sites := slices.Clone(v.state.Settings.Sites)
	v.state.Settings.Sites = slices.DeleteFunc(slices.Clone(sites), func(s backend.Site) bool { return !c.Serves(s) })
	// Files may have been ingested from a folder before it was known as a site.
	for _, s := range c.Sites {
		if !slices.ContainsFunc(sites, func(stored backend.Site) bool { return c.Of(stored) == s }) {
			sites = append(sites, backend.Site{Label: s.Label, Source: backend.Name(c.Home.Source(s.Folder))})
		}
	}
	for _, site := range sites {
		files, err := c.Files(db, site)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			if v.sources[f.Source] || f.Page != nil && c.Shows(f.Page.Hide) && c.Serves(site) {
				continue
			}
			v.sources[f.Source], v.keys = true, append(v.keys, f.Keys...)
			v.state.Counts.AddFile(f, -1)
		}
	}
	slices.Sort(v.keys)
	if err := db.Prefetch(backend.Wanted{Entries: v.keys}); err != nil {
		return nil, err
	}
	for _, key := range v.keys {
		e, err := db.Entry(key)
		if err != nil {
			return nil, err
		}
		v.state.Counts.AddEntry(e, -1)
	}
	return v, nil
}

// veiled hands out no hidden key, so the methods that take one need no check.
type veiled struct {
	backend.Reader
	*veil
}

func (v veiled) State() backend.State { return v.state }

func (v veiled) hides(e *backend.Entry) bool { return e != nil && v.sources[string(e.Source)] }

func (v veiled) File(source string) (*backend.File, error) {
	if v.sources[source] {
		return nil, nil
	}
	return v.Reader.File(source)
}

func (v veiled) Find(docID string) (*backend.Entry, error) {
	e, err := v.Reader.Find(docID)
	if v.hides(e) {
		return nil, err
	}
	return e, err
}

func (v veiled) Files(from string) iter.Seq2[*backend.File, error] {
	return without(v.Reader.Files(from), func(f *backend.File) bool { return v.sources[f.Source] })
}

func (v veiled) Entries(from string) iter.Seq2[*backend.Entry, error] {
	return without(v.Reader.Entries(from), v.hides)
}

func (v veiled) Labelled(label string, limit int) ([]*backend.Entry, error) {
	entries, err := v.Reader.Labelled(label, limit)
	return slices.DeleteFunc(entries, v.hides), err
}

func (v veiled) Search(ctx context.Context, q corpus.Query) ([]corpus.Hit, error) {
	q.Except = v.keys
	return v.Reader.Search(ctx, q)
}

func without[T any](all iter.Seq2[T, error], hidden func(T) bool) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for item, err := range all {
			if (err != nil || !hidden(item)) && !yield(item, err) {
				return
			}
		}
	}
}
