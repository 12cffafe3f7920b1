package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	bolt "go.etcd.io/bbolt"

	"github.com/anole/anole/index"
	"github.com/anole/anole/store/internal/pages"
)

// txn is one transaction. In a read its state is shared and must not change.
type txn struct {
	db    *db
	tx    *bolt.Tx
	state *state
}

// maxGrowth bounds, in bytes, how much the file grows beyond what a commit needs.
const maxGrowth = 16 << 20

type txnMode int

const (
	forReading txnMode = iota
	forWriting
)

// read runs fn in a transaction that other readers may share.
func (d *db) read(ctx context.Context, fn func(*txn) error) error {
	if err := d.present(); err != nil {
		return err
	}
	release, err := d.access.Shared(ctx)
	// On a read-only mount no lock file can be made, and bbolt's own lock has to do.
	if err != nil && !unwritable(err) {
		return d.lockError(d.access, err)
	}
	if err == nil {
		defer release()
	}
	return d.transact(forReading, func(tx *bolt.Tx) error {
		if err := d.checkStructure(forReading); err != nil {
			return err
		}
		s, err := d.loadState(tx, d.lastState.Load())
		if err != nil {
			return err
		}
		d.lastState.Store(s)
		return fn(&txn{d, tx, s})
	})
}

// current returns the stored state.
func (d *db) current(ctx context.Context) (s *state, err error) {
	err = d.read(ctx, func(t *txn) error {
		s = t.state
		return nil
	})
	return s, err
}

// write runs fn and stores the state as fn leaves it.
func (d *db) write(ctx context.Context, fn func(*txn) error) error {
	if err := d.present(); err != nil {
		return err
	}
	release, err := d.access.Exclusive(ctx, nil)
	if err != nil {
		return d.lockError(d.access, err)
	}
	defer release()
	if err := d.checkStructure(forWriting); err != nil {
		return err
	}
	return d.update(fn)
}

// update is [db.write] without the lock and the checks, for a file that nobody else can have open.
func (d *db) update(fn func(*txn) error) error {
	return d.writeError(d.transact(forWriting, func(tx *bolt.Tx) error {
		s, err := d.loadState(tx, nil)
		if err != nil {
			return err
		}
		t := &txn{d, tx, s}
		if err := fn(t); err != nil {
			return err
		}
		return t.saveState()
	}))
}

// transact opens the file for one transaction. bbolt answers a bad page with a
// panic and a truncated file with a bus error; both become errors here, as does
// a panic in fn.
func (d *db) transact(mode txnMode, fn func(*bolt.Tx) error) (err error) {
	var file *os.File
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		if file != nil {
			_ = file.Close() // A panic inside bolt.Open leaves the file open.
		}
		err = d.panicError(r)
	}()

	b, err := bolt.Open(d.file, 0o600, &bolt.Options{
		ReadOnly: mode == forReading, Timeout: patience, PageSize: pages.Size, NoStatistics: true,
		OpenFile: func(name string, flag int, perm os.FileMode) (f *os.File, err error) {
			file, err = os.OpenFile(name, flag&^os.O_CREATE, perm) // Only createFile makes a store.
			return file, err
		},
	})
	if err != nil {
		return d.openError(err)
	}
	defer func() { err = errors.Join(err, b.Close()) }()

	if mode == forWriting {
		// bbolt would double a small file when it needs room. Growing it by a sixteenth wastes less space.
		if info, err := file.Stat(); err == nil {
			b.AllocSize = int(min(info.Size()/16, maxGrowth))
		}
		err = b.Update(fn)
		if err == nil {
			_ = pages.Mirror(file) // The commit is valid without its second meta record.
		}
	} else {
		err = b.View(fn)
	}
	if errors.Is(err, errRecord) {
		return d.damaged(err)
	}
	return err
}

// loadState reads the state, or returns cached if that is still the stored one.
func (d *db) loadState(tx *bolt.Tx, cached *state) (*state, error) {
	meta := tx.Bucket(bucketMeta)
	if meta == nil {
		return nil, d.damaged(errors.New("it is not an anole database"))
	}
	var format int
	if err := getJSON(meta, keyFormat, &format); err != nil {
		return nil, err
	}
	if format != formatVersion {
		return nil, d.tooNew("store", format, formatVersion)
	}

	s := new(state)
	if err := getJSON(meta, keyHead, &s.head); err != nil {
		return nil, err
	}
	if cached != nil && cached.head == s.head {
		return cached, nil
	}

	for _, name := range buckets {
		if tx.Bucket(name) == nil {
			return nil, d.damaged(fmt.Errorf("it has lost the bucket %q", name))
		}
	}
	s.Version = fmt.Sprintf("%x.%d", s.head.ID, s.head.Generation)
	if err := getJSON(meta, keyState, s); err != nil {
		return nil, err
	}
	s.Erasure = s.storedErasure()
	for _, segment := range s.Segments {
		if segment.Format > index.Format {
			return nil, d.tooNew("index", segment.Format, index.Format)
		}
	}
	return s, nil
}

func (t *txn) saveState() error {
	t.state.head.Generation++
	t.state.SavedErasure = &t.state.Erasure
	meta := t.tx.Bucket(bucketMeta)
	return errors.Join(putJSON(meta, keyHead, t.state.head), putJSON(meta, keyState, t.state))
}

// getJSON reads a record that must exist.
func getJSON(b *bolt.Bucket, key []byte, into any) error { return unsealJSON(key, b.Get(key), into) }

func putJSON(b *bolt.Bucket, key []byte, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("encode record %q: %w", key, err)
	}
	return put(b, key, data)
}

// put stores a value with its checksum. That is appended in place, so the caller must not use the value afterwards.
func put(b *bolt.Bucket, key, value []byte) error { return b.Put(key, seal(key, value)) }
