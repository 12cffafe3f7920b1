package enrich

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/anole/anole/internal/backend"
)

const (
	// maxChanged is how many changed files an inventory looks up one by one. After more, it reads all records again.
	maxChanged = 1024
	// filesPerView is how many files are read in one transaction, which holds up writers while it lasts.
	filesPerView = 256
)

// An Inventory remembers which files have pictures, show pictures or lack vectors, so that a run after an edit reads
// only the edited file and not every record. It learns of this process's writes through [Inventory.Follow], and starts
// again after a write by any other. Its zero value is ready for use by whoever holds the lease.
type Inventory struct {
	mu sync.Mutex
	// version is the version of the database that the other fields describe. It is "" while nothing is known.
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
	return l.follow(ctx, ids, func(ctx context.Context) error { return l.Lease.Commit(ctx, change) })
}

func (l followedLease) Tidy(ctx context.Context) error { return l.follow(ctx, nil, l.Lease.Tidy) }

func (l followedLease) Purge(ctx context.Context) error { return l.follow(ctx, nil, l.Lease.Purge) }

// follow makes a write that changes the records with some IDs, and notes them.
func (l followedLease) follow(ctx context.Context, ids []string, write func(context.Context) error) error {
	v := l.inventory
	v.mu.Lock()
	defer v.mu.Unlock()
	isCurrent := v.isCurrent(ctx, l)
	err := write(ctx)
	if err != nil || !isCurrent || len(v.changed)+len(ids) > maxChanged {
		v.forget()
		return err
	}
	for _, id := range ids {
		v.changed[id] = true
	}
	v.version = versionOf(ctx, l)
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
	v.version = ""
	v.changed = nil
	v.files = nil
	v.pages = nil
	v.alts = nil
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

// update brings the inventory up to date. Finding the pages takes reading links, so it is done only once withPages has
// been asked for.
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
	v.changed = map[string]bool{}
	v.files = map[string]*backend.File{}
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

// note updates what is known of one record.
func (v *Inventory) note(f *backend.File) {
	old := v.files[f.Source]
	hadPictures := old != nil && old.Pictures > 0
	if hadPictures != (f.Pictures > 0) {
		v.alts = nil
	}
	delete(v.files, f.Source)
	if f.Pictures > 0 || f.Unembedded > 0 {
		v.files[f.Source] = slimRecord(f)
	}
}

// slimRecord returns a record with only the fields that a survey needs, to save memory.
func slimRecord(f *backend.File) *backend.File {
	return &backend.File{
		Source: f.Source, Page: f.Page, Described: f.Described, Unembedded: f.Unembedded, Pictures: f.Pictures,
	}
}

// readPages notes which pictures some files show now. It does nothing until pages have been asked for.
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
			now = page{slimRecord(f), shows}
		}
		if !now.isEquivalent(v.pages[f.Source]) {
			v.alts = nil
		}
		delete(v.pages, f.Source)
		if len(shows) > 0 {
			v.pages[f.Source] = now
		}
	}
	return nil
}
