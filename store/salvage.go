package store

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// Salvage makes a new store of the files whose documents are whole. The damaged store is kept beside it.
func (d *db) Salvage(ctx context.Context) (result backend.Salvaged, err error) {
	l, err := d.acquire(ctx, nil)
	if err != nil {
		return result, err
	}
	defer l.Release()

	// bbolt cannot be trusted with a damaged file, so the records that pass their checksums are copied first.
	intact := open(d.dir, storeFile+newSuffix)
	intact.access = d.access
	defer func() { _ = os.Remove(intact.file) }()
	isReadable, err := d.copyIntact(ctx, intact)
	if err != nil {
		return result, err
	}

	next := open(d.dir, draftFile)
	if err := next.create(state{}); err != nil {
		return result, d.writeError(err)
	}
	if isReadable {
		result, err = backend.CopyWhole(ctx, intact, next)
		if err != nil {
			return result, err
		}
	}

	result.DamagedCopy, err = d.keepDamaged()
	if err != nil {
		return result, d.writeError(err)
	}
	return result, (&draft{next, l}).Publish(ctx)
}

// copyIntact copies the undamaged records, and reports whether they make a store that can be read.
func (d *db) copyIntact(ctx context.Context, to *db) (bool, error) {
	err := d.present()
	if errors.Is(err, backend.ErrNoDatabase) || fault.Is(err, fault.DatabaseDamaged) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	skipFlaw := func(error) error { return nil }
	if err := d.copyTo(ctx, to, skipFlaw); err != nil {
		return false, d.writeError(err)
	}
	_, err = to.current(ctx)
	if fault.Is(err, fault.DatabaseDamaged) {
		return false, nil
	}
	return err == nil, err
}

// keepDamaged gives the store's file a second name and returns it, or returns "" if there is no file.
func (d *db) keepDamaged() (string, error) {
	if _, err := os.Lstat(d.file); err != nil {
		return "", nil
	}
	path := d.file + time.Now().Format(".damaged-20060102-150405.000")
	// A link, unlike a move, leaves a store in place if this process dies.
	if err := os.Link(d.file, path); err == nil {
		return path, nil
	}
	return path, os.Rename(d.file, path)
}
