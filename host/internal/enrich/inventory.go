package enrich

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

const (
	// mostChanged is how many files an inventory looks up one by one. After more changes it reads all records again.
	mostChanged = 1024
	// filesPerView keeps each view brief.
	filesPerView = 256
)

// An Inventory remembers the little of a database that enrichers have to survey, so that a run after an edit reads
// only what was edited. It follows the writes through [Inventory.Follow], and starts again after any other.
// Its zero value is ready for use by whoever holds the lease.
type Inventory struct {
	mu sync.Mutex
	// version is that of the database which the rest describes. It is "" while nothing is known.
	version string
	// changed has the IDs that were written since they were read.
	changed map[string]bool
	// files are those with pictures or with chunks that lack a vector, by ID.
	files map[string]*backend.File
	// pages are the files that give pictures alt texts, by ID. It is nil until a survey needs it.
	pages map[string]page
	// alts is what was last worked out from the pictures and the pages. It is nil once either has changed.
	alts *assignment
}

// A page is a file that shows pictures.
type page struct {
	record *backend.File
	shows  []shown
}

// shown is a link to a picture, and the words that it gives it.
type shown struct{ target, text string }

// Follow returns a lease whose writes keep the inventory up to date.
func (v *Inventory) Follow(lease backend.Lease) backend.Lease { return followedLease{lease, v} }

type followedLease struct {
	backend.Lease
	inventory *Inventory
}

func (l followedLease) Commit(ctx context.Context, change backend.Change) error {
	ids := slices.Clone(change.Removes)
	for _, put := range change.Puts {
		ids = append(ids, put.File.Source)
	}
	return l.inventory.follow(ctx, l.Lease, ids, func() error { return l.Lease.Commit(ctx, change) })
}

func (l followedLease) Tidy(ctx context.Context) error {
	return l.inventory.follow(ctx, l.Lease, nil, func() error { return l.Lease.Tidy(ctx) })
}

func (l followedLease) Purge(ctx context.Context) error {
	return l.inventory.follow(ctx, l.Lease, nil, func() error { return l.Lease.Purge(ctx) })
}

// follow makes a write that changes the records with some IDs, and notes them.
func (v *Inventory) follow(ctx context.Context, db backend.Viewer, ids []string, write func() error) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	isCurrent := v.isCurrent(ctx, db)
	err := write()
	if err != nil || !isCurrent || len(v.changed)+len(ids) > mostChanged {
		v.forget()
		return err
	}
	for _, id := range ids {
		v.changed[id] = true
	}
	v.version = versionOf(ctx, db)
	return nil
}

func (v *Inventory) isCurrent(ctx context.Context, db backend.Viewer) bool {
	return v.version != "" && v.version == versionOf(ctx, db)
}

// versionOf returns "" for a database that cannot be read. That is no inventory's version, so it is read anew.
func versionOf(ctx context.Context, db backend.Viewer) (version string) {
	err := db.View(ctx, func(db backend.Reader) error {
		version = db.State().Version
		return nil
	})
	if err != nil {
		return ""
	}
	return version
}

func (v *Inventory) forget() {
	v.version, v.changed, v.files, v.pages, v.alts = "", nil, nil, nil, nil
}

// candidates returns the records that may lack something, in order. They have only the fields that [Work.Left] and a
// check of access need.
func (v *Inventory) candidates(ctx context.Context, db backend.Viewer) ([]*backend.File, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.update(ctx, db, false); err != nil {
		return nil, err
	}
	bySource := func(a, b *backend.File) int { return strings.Compare(a.Source, b.Source) }
	return slices.SortedFunc(maps.Values(v.files), bySource), nil
}

// update reads what is not known. The pages are left out until they have been asked for once.
func (v *Inventory) update(ctx context.Context, db backend.Viewer, withPages bool) (err error) {
	if v.isCurrent(ctx, db) && (v.pages != nil || !withPages) {
		err = v.readChanged(ctx, db)
	} else {
		err = v.readAll(ctx, db, withPages)
	}
	if err != nil {
		v.forget()
	}
	return err
}

func (v *Inventory) readAll(ctx context.Context, db backend.Viewer, withPages bool) error {
	v.forget()
	v.version = versionOf(ctx, db)
	v.changed, v.files = map[string]bool{}, map[string]*backend.File{}
	if withPages {
		v.pages = map[string]page{}
	}
	var unread []*backend.File
	readPages := func(db backend.Reader) error { return v.readPages(db, unread) }
	for f, err := range backend.AllFiles(ctx, db) {
		if err != nil {
			return err
		}
		v.note(f)
		if withPages {
			unread = append(unread, f)
		}
		if len(unread) == filesPerView {
			if err := db.View(ctx, readPages); err != nil {
				return err
			}
			unread = nil
		}
	}
	return db.View(ctx, readPages)
}

func (v *Inventory) readChanged(ctx context.Context, db backend.Viewer) error {
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(v.changed)), filesPerView) {
		err := db.View(ctx, func(db backend.Reader) error { return v.readSome(db, ids) })
		if err != nil {
			return err
		}
	}
	clear(v.changed)
	return nil
}

func (v *Inventory) readSome(db backend.Reader, ids []string) error {
	if err := db.Prefetch(backend.Wanted{Sources: ids}); err != nil {
		return err
	}
	var files []*backend.File
	for _, id := range ids {
		f, err := db.File(id)
		if err != nil {
			return err
		}
		if f == nil {
			f = &backend.File{Source: id} // What is gone lacks nothing and shows nothing.
		}
		v.note(f)
		files = append(files, f)
	}
	return v.readPages(db, files)
}

// note takes in a record as it is now.
func (v *Inventory) note(f *backend.File) {
	old := v.files[f.Source]
	hadPictures := old != nil && old.Pictures > 0
	if hadPictures != (f.Pictures > 0) {
		v.alts = nil
	}
	delete(v.files, f.Source)
	if f.Pictures > 0 || f.Unembedded > 0 {
		v.files[f.Source] = outline(f)
	}
}

// outline returns a record without the fields that only take room here.
func outline(f *backend.File) *backend.File {
	return &backend.File{
		Source: f.Source, Page: f.Page, Described: f.Described, Unembedded: f.Unembedded, Pictures: f.Pictures,
	}
}

// readPages takes in the pictures that some files show now, if pages are kept at all.
func (v *Inventory) readPages(db backend.Reader, files []*backend.File) error {
	if v.pages == nil {
		return nil
	}
	var wanted backend.Wanted
	for _, f := range files {
		wanted.Entries = append(wanted.Entries, f.Keys...)
	}
	if err := db.Prefetch(wanted); err != nil {
		return err
	}
	for _, f := range files {
		shows, err := shownBy(db, f)
		if err != nil {
			return err
		}
		var now page
		if len(shows) > 0 {
			now = page{outline(f), shows}
		}
		if !now.givesTheSame(v.pages[f.Source]) {
			v.alts = nil
		}
		delete(v.pages, f.Source)
		if len(shows) > 0 {
			v.pages[f.Source] = now
		}
	}
	return nil
}

// givesTheSame reports whether two versions of a page give the same words to the same pictures and readers.
func (p page) givesTheSame(other page) bool {
	if !slices.Equal(p.shows, other.shows) {
		return false
	}
	return len(p.shows) == 0 || reflect.DeepEqual(p.record.Page, other.record.Page)
}

// shownBy returns a file's links to pictures that have an alt text.
func shownBy(db backend.Reader, f *backend.File) (shows []shown, _ error) {
	if len(f.Keys) == f.Pictures {
		return nil, nil
	}
	for _, key := range f.Keys {
		links, err := db.Links(key)
		if err != nil {
			return nil, err
		}
		for _, link := range links {
			if link.Kind == sdk.LinkImage && strings.TrimSpace(link.Text) != "" {
				shows = append(shows, shown{link.Target, corpus.Shorten(link.Text, longestAltText)})
			}
		}
	}
	return shows, nil
}
