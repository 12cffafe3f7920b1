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
	// wasteShare sets when the store is compacted. A bbolt file never shrinks, so it is copied once the deleted
	// records make up a sixth of it. That also bounds the copying for each byte written.
	wasteShare = 6
	// copyBatch bounds the memory of a copy, in bytes. Each record counts recordOverhead besides its key and value.
	copyBatch      = 4 << 20
	recordOverhead = 100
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
	if err != nil {
		return err
	}
	info, err := os.Stat(d.file)
	isDue := err == nil && s.Freed >= info.Size()/wasteShare
	if !isDue {
		return nil
	}

	// Segments may still hold removed text, so a purge that was due stays due.
	err = d.writeError(d.replaceWithCopy(ctx, s, s.Erasure))
	// Compacting only saves space, so a full disk is no reason to fail.
	if fault.Is(err, fault.DiskFull) || errors.Is(err, errStale) {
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

// swap puts a file in the store's place. If was is not nil and the store has changed since, it returns errStale.
// Readers open the store anew for each transaction, so their next one sees the new file.
func (d *db) swap(ctx context.Context, file string, was *state) error {
	release, err := d.access.Exclusive(ctx, nil)
	if err != nil {
		return d.lockError(d.access, err)
	}
	defer release()
	if was != nil {
		err := d.transact(forReading, func(tx *bolt.Tx) error {
			now, err := d.loadState(tx, was)
			if err == nil && now.head != was.head {
				return errStale
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return d.writeError(rename(file, d.file))
}

// walk gives each record that passes its checksum to visit, and each piece of damage to flaw. It stops if either
// returns an error. With a nil flaw, any damage is an error.
func (d *db) walk(ctx context.Context, visit func(bucket, key, value []byte) error, flaw func(error) error) error {
	f, err := os.Open(d.file)
	if err != nil {
		return cannotOpen(err)
	}
	defer f.Close()
	if flaw == nil {
		flaw = d.damaged
	}
	checkAndVisit := func(bucket, key, value []byte) error {
		if !isIntact(bucket, key, value) {
			return flaw(recordError(key))
		}
		return errors.Join(ctx.Err(), visit(bucket, key, value))
	}
	return pages.Walker{Flaw: flaw, Record: checkAndVisit}.Walk(f)
}

// isIntact reports whether a record is in a known bucket and passes its checksum.
func isIntact(bucket, key, value []byte) bool {
	if bytes.Equal(bucket, bucketWasm) {
		// Whoever uses a module checks it, and can name the plugin to install again.
		return true
	}
	isKnown := slices.ContainsFunc(buckets, func(b []byte) bool { return bytes.Equal(b, bucket) })
	_, err := unseal(key, value)
	return isKnown && err == nil
}

// copyTo writes the records into a new file, on full pages.
func (d *db) copyTo(ctx context.Context, to *db, flaw func(error) error) error {
	if err := to.createFile(); err != nil {
		return err
	}
	options := &bolt.Options{PageSize: pages.Size, NoSync: true, NoGrowSync: true, NoStatistics: true}
	out, err := bolt.Open(to.file, 0o600, options)
	if err != nil {
		return err
	}

	var batch []record
	for _, name := range buckets {
		batch = append(batch, record{bucket: name})
	}
	size := 0
	flush := func() error {
		err := out.Update(func(tx *bolt.Tx) error { return putRecords(tx, batch) })
		batch = batch[:0]
		size = 0
		return err
	}
	err = d.walk(ctx, func(bucket, key, value []byte) error {
		batch = append(batch, record{bytes.Clone(bucket), bytes.Clone(key), bytes.Clone(value)})
		size += recordOverhead + len(key) + len(value)
		if size < copyBatch {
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

// A record is a key and its sealed value on their way into a copy. One without a key only creates its bucket.
type record struct{ bucket, key, value []byte }

func putRecords(tx *bolt.Tx, records []record) error {
	for _, r := range records {
		b, err := tx.CreateBucketIfNotExists(r.bucket)
		if err != nil {
			return err
		}
		b.FillPercent = 1
		if r.key == nil {
			continue
		}
		if err := b.Put(r.key, r.value); err != nil {
			return err
		}
	}
	return nil
}
