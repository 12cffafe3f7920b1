package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/store/internal/pages"
)

const (
	// A bbolt file never shrinks, so it is copied once records that make up one
	// wasteShare of it have gone. That also bounds the copying for each byte written.
	wasteShare = 6
	// copyBatch bounds the memory of a copy.
	copyBatch = 4 << 20
)

// compact copies the store without its free pages, if that is due. Readers go on
// meanwhile. The caller holds the lease.
func (d *db) compact(ctx context.Context) error {
	release, err := d.merge.Try()
	if release == nil {
		return d.writeError(err)
	}
	defer release()
	s, err := d.current(ctx)
	if info, missing := os.Stat(d.file); err != nil || missing != nil || s.Freed < info.Size()/wasteShare {
		return err
	}
	// Segments may still hold removed text, so a purge that was due stays due.
	err = d.replaceWithCopy(ctx, s, s.Erasure)
	// Saving space is no reason to fail for the lack of it.
	if err = d.writeError(err); fault.Is(err, fault.DiskFull) || errors.Is(err, errStale) {
		return nil
	}
	return err
}

// replaceWithCopy replaces the store, which must still be in the state s, by a copy that has
// no free pages and the given erasure. The caller holds the lease and the merge lock.
func (d *db) replaceWithCopy(ctx context.Context, s *state, erasure backend.Erasure) error {
	fresh := d.scratch()
	defer func() { _ = os.Remove(fresh.file) }() // It is gone already if all went well.
	if err := d.copyTo(ctx, fresh, nil); err != nil {
		return err
	}
	err := fresh.update(func(t *txn) error {
		t.state.Freed = 0
		t.state.Erasure = erasure
		return nil
	})
	if err != nil {
		return err
	}
	return d.swap(ctx, fresh.file, s)
}

// scratch is a file in which the lease's holder prepares the next store.
func (d *db) scratch() *db {
	return &db{dir: d.dir, file: d.file + newSuffix}
}

// swap puts a file in the store's place, unless the store is no longer as it was.
// Readers open the store anew for each transaction, so their next one sees the new file.
func (d *db) swap(ctx context.Context, file string, was *state) error {
	release, err := d.access.Exclusive(ctx, nil)
	if err != nil {
		return d.lockError(d.access, err)
	}
	defer release()
	if was != nil {
		if err := d.transact(false, func(tx *bolt.Tx) error {
			now, err := d.loadState(tx, was)
			if err == nil && now.head != was.head {
				return errStale
			}
			return err
		}); err != nil {
			return err
		}
	}
	return d.writeError(rename(file, d.file))
}

// walk gives each record that passes its checksum to visit. With a nil flaw, any damage is an error.
func (d *db) walk(ctx context.Context, visit func(bucket, key, value []byte) error, flaw func(error) error) error {
	f, err := os.Open(d.file)
	if err != nil {
		return cannotOpen(err)
	}
	defer f.Close()
	if flaw == nil {
		flaw = d.damaged
	}
	return pages.Walker{PageSize: pageSize, Flaw: flaw, Record: func(bucket, key, value []byte) error {
		// Whoever uses a module checks it, and can name the plugin to install again.
		known := slices.ContainsFunc(buckets, func(b []byte) bool { return bytes.Equal(b, bucket) })
		if _, err := unseal(key, value); !bytes.Equal(bucket, bucketWasm) && (err != nil || !known) {
			return flaw(recordError(key))
		}
		return errors.Join(ctx.Err(), visit(bucket, key, value))
	}}.Walk(f)
}

// copyTo writes the records into a new file, on full pages.
func (d *db) copyTo(ctx context.Context, to *db, flaw func(error) error) error {
	if err := to.createFile(); err != nil {
		return err
	}
	options := &bolt.Options{PageSize: pageSize, NoSync: true, NoGrowSync: true, NoStatistics: true}
	out, err := bolt.Open(to.file, 0o600, options)
	if err != nil {
		return err
	}
	type record struct{ bucket, key, value []byte }
	var batch []record
	size := 0
	flush := func() error {
		defer func() { batch, size = batch[:0], 0 }()
		return out.Update(func(tx *bolt.Tx) (err error) {
			for _, r := range batch {
				b, err := tx.CreateBucketIfNotExists(r.bucket)
				if err != nil {
					return err
				}
				if b.FillPercent = 1; r.key != nil {
					if err := b.Put(r.key, r.value); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	for _, name := range buckets {
		batch = append(batch, record{bucket: name})
	}
	err = d.walk(ctx, func(bucket, key, value []byte) error {
		batch = append(batch, record{bytes.Clone(bucket), bytes.Clone(key), bytes.Clone(value)})
		if size += 100 + len(key) + len(value); size < copyBatch {
			return nil
		}
		return flush()
	}, flaw)
	if err == nil {
		err = flush()
	}
	if err == nil {
		err = out.Sync()
	}
	return errors.Join(err, out.Close())
}
