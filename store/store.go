// Package store keeps a database in a folder. A bbolt file is the truth, and
// index segments that are derived from it answer searches.
//
//	store.db      documents, chunks, vectors, settings, and the list of segments
//	index-<id>/   the segments of the store with that id
//	draft.db      a rebuild that has not finished
//	*.lock*       locks between processes
//
// Many processes share the folder, so the bbolt file is open only for the
// length of one transaction. Programs reach a database through package host.
//
// Begin with schema.go for what is stored, commit.go for a write, and search.go for a search.
package store

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/store/internal/lock"
)

const (
	storeFile   = "store.db"
	draftFile   = "draft.db"
	indexPrefix = "index-"
	newSuffix   = ".new"

	// patience is how long to wait for a lock whose holder shows no sign of life.
	patience = 10 * time.Second
)

// db is one bbolt file and its segments: the database itself, or its draft.
type db struct {
	dir  string
	file string

	// access guards the bbolt file. It is taken before the file is opened,
	// because bbolt's own lock is unfair and does not survive a rename.
	access lock.Lock
	// merge is held by whoever rewrites segments.
	merge lock.Lock
	// changed counts the chunks added or removed since the last Tidy.
	changed atomic.Int64

	// These say whether [db.checkStructure] has passed in this process.
	checkedForReading, checkedForWriting atomic.Bool

	// lastState is the state that was last read. Most reads find it still current, and need not decode it again.
	lastState atomic.Pointer[state]
	segments  segmentCache
}

// Open returns the database in dir. It touches nothing until it is used, and
// only a lease creates it.
func Open(dir string) backend.Backend { return open(dir, storeFile) }

func open(dir, file string) *db {
	d := &db{dir: dir, file: filepath.Join(dir, file)}
	d.access = d.lock(strings.TrimSuffix(file, ".db"))
	d.merge = d.lock("merge")
	return d
}

func (d *db) lock(name string) lock.Lock {
	return lock.Lock{Path: filepath.Join(d.dir, name+".lock"), Patience: patience}
}

func (d *db) Close() error { return d.segments.close() }

// View repairs a lost or damaged segment when a search meets one, and tries again.
func (d *db) View(ctx context.Context, fn func(backend.Reader) error) error {
	repaired := map[uint64]bool{}
	for {
		err := d.read(ctx, func(t *txn) error { return fn(t) })
		if errors.Is(err, errRecord) {
			// A damaged segment can name a chunk that there never was.
			err = cmp.Or(d.segments.anyFlaw(), err)
		}
		bad, ok := errors.AsType[*badSegment](err)
		if !ok || repaired[bad.Last] {
			return err
		}
		repaired[bad.Last] = true
		if err := d.repair(ctx, bad.segmentInfo); err != nil {
			return err
		}
	}
}

// isIndex tells a folder of segments from whatever else a user keeps beside it.
func isIndex(e fs.DirEntry) bool {
	id, ok := strings.CutPrefix(e.Name(), indexPrefix)
	_, err := strconv.ParseUint(id, 16, 64)
	return ok && len(id) == 16 && err == nil && e.IsDir()
}

// present returns nil if the bbolt file is there to be opened.
func (d *db) present() error {
	info, err := os.Lstat(d.file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		entries, _ := os.ReadDir(d.dir)
		if !slices.ContainsFunc(entries, isIndex) {
			return backend.ErrNoDatabase
		}
		if _, err := os.Lstat(d.file); err == nil {
			return nil // Another process has just created both the store and its index.
		}
		return d.damaged(errors.New("the file is missing"))
	case err != nil:
		return fault.Invalid("Name a folder that you can read with --db.", "open the database: %w", err)
	case !info.Mode().IsRegular():
		return d.damaged(errors.New("it is not a regular file"))
	case info.Size() == 0:
		// bbolt would quietly make a new database of it.
		return d.damaged(errors.New("the file is empty"))
	}
	return nil
}
