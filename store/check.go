package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/store/internal/pages"
)

// vet checks the file's structure before this process first reads it, and again before it first writes.
// Only a write to a small file has every page checked: the rest must not take time that grows with the corpus.
func (d *db) vet(writing bool) error {
	done := &d.vetted[0]
	if writing {
		done = &d.vetted[1]
	}
	if done.Load() {
		return nil
	}
	f, err := os.Open(d.file)
	if err != nil {
		return cannotOpen(err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err == nil {
		err = pages.Walker{PageSize: pageSize, Shallow: !writing || info.Size() > verifyAtOnce, Flaw: d.damaged}.Walk(f)
	}
	done.Store(err == nil)
	return err
}

// Check reads every byte. The caller keeps writers away, by the lease or because nobody can write.
func (d *db) Check(ctx context.Context) (notes []string, err error) {
	s, err := d.checkRecords(ctx)
	if err != nil {
		return nil, err
	}
	for _, info := range s.Segments {
		segment, err := index.Open(info.path(d.indexDir(s)))
		if err == nil {
			err = errors.Join(segment.Verify(), segment.Close())
		}
		if err == nil {
			continue
		}
		if !needsRebuild(err) {
			return notes, err
		}
		err = d.writeError(d.repairInPlace(ctx, info))
		switch {
		case err == nil:
			note := fmt.Sprintf("an index segment of %d chunks was damaged, and has been rebuilt", info.Chunks)
			notes = append(notes, note)
		case fault.Is(err, fault.DatabaseReadOnly):
			notes = append(notes,
				"an index segment is damaged, and every run has to rebuild it because the database is read-only")
		default:
			return notes, err
		}
	}
	if info, err := os.Stat(open(d.dir, draftFile).file); err == nil {
		notes = append(notes, fmt.Sprintf("a rebuild stopped on %s; the same command resumes it", info.ModTime().Format(time.DateOnly)))
	}
	return notes, nil
}

func (d *db) checkRecords(ctx context.Context) (*state, error) {
	release, err := d.merge.Exclusive(ctx, nil)
	if err == nil {
		defer release()
	} else if !unwritable(err) {
		return nil, d.lockError(d.merge, err)
	}
	s, err := d.current(ctx)
	if err != nil {
		return nil, err
	}
	return s, d.verify(ctx)
}

// Salvage makes a new store of the files whose documents are whole. The damaged one is kept beside it.
func (d *db) Salvage(ctx context.Context) (result backend.Salvaged, err error) {
	l, err := d.acquire(ctx, nil)
	if err != nil {
		return result, err
	}
	defer l.Release()
	// First the records that pass their checksums, in a file that bbolt can be trusted with.
	whole := open(d.dir, storeFile+newSuffix)
	whole.access = d.access
	defer func() { _ = os.Remove(whole.file) }()
	var s *state
	err = d.present()
	if err != nil && !errors.Is(err, backend.ErrNoDatabase) && !fault.Is(err, fault.DatabaseDamaged) {
		return result, err
	}
	if err == nil {
		if err := d.copyTo(ctx, whole, func(error) error { return nil }); err != nil {
			return result, d.writeError(err)
		}
		if s, err = whole.current(ctx); err != nil && !fault.Is(err, fault.DatabaseDamaged) {
			return result, err
		}
	}
	next := open(d.dir, draftFile)
	if err := next.create(state{}); err != nil {
		return result, d.writeError(err)
	}
	if s != nil {
		if result, err = backend.CopyWhole(ctx, whole, next); err != nil {
			return result, err
		}
	}
	if _, err := os.Lstat(d.file); err == nil {
		// A link, unlike a move, leaves a store in place if this process dies.
		result.Kept = d.file + time.Now().Format(".damaged-20060102-150405.000")
		if os.Link(d.file, result.Kept) != nil {
			err = os.Rename(d.file, result.Kept)
		}
		if err != nil {
			return result, d.writeError(err)
		}
	}
	return result, (&draft{next, l}).Publish(ctx)
}
