package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/store/internal/pages"
)

// checkStructure checks the file's pages before this process first reads it, and again before it first writes. Every
// page is checked only before a write to a small file, so that the time does not grow with the database.
func (d *db) checkStructure(mode txnMode) error {
	done := &d.checkedForReading
	if mode == forWriting {
		done = &d.checkedForWriting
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
	if err != nil {
		return err
	}

	isShallow := mode == forReading || info.Size() > verifyAtOnce
	walker := pages.Walker{Shallow: isShallow, Flaw: d.damaged}
	err = walker.Walk(f)
	done.Store(err == nil)
	return err
}

// Check reads every byte, and rebuilds damaged segments. The caller holds the lease, unless nobody can write.
func (d *db) Check(ctx context.Context) (notes []string, err error) {
	s, err := d.checkRecords(ctx)
	if err != nil {
		return nil, err
	}
	for _, info := range s.Segments {
		note, err := d.checkSegment(ctx, s, info)
		if err != nil {
			return notes, err
		}
		if note != "" {
			notes = append(notes, note)
		}
	}
	draftInfo, err := os.Stat(filepath.Join(d.dir, draftFile))
	if err == nil {
		day := draftInfo.ModTime().Format(time.DateOnly)
		notes = append(notes, fmt.Sprintf("a rebuild stopped on %s; the same command resumes it", day))
	}
	return notes, nil
}

// checkSegment verifies a segment and rebuilds it if it is damaged. The note is empty if nothing was wrong.
func (d *db) checkSegment(ctx context.Context, s *state, info segmentInfo) (note string, err error) {
	segment, err := index.Open(info.path(d.indexDir(s)))
	if err == nil {
		err = errors.Join(segment.Verify(), segment.Close())
	}
	if !needsRebuild(err) {
		return "", err
	}

	err = d.writeError(d.repairInPlace(ctx, info))
	if fault.Is(err, fault.DatabaseReadOnly) {
		return "an index segment is damaged, and every run has to rebuild it because the database is read-only", nil
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("an index segment of %d chunks was damaged, and has been rebuilt", info.Chunks), nil
}

// checkRecords verifies every record while no merge runs, and returns the state.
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
