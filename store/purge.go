package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/dirmode"
)

// Purge erases removed text from the disk. It resets the state's Erasure in its very last step, so that a purge which
// fails or is killed is still due.
func (l *lease) Purge(ctx context.Context) error {
	release, err := l.merge.Exclusive(ctx, nil)
	if err != nil {
		return l.lockError(l.merge, err)
	}
	defer release()

	// Leftovers go first, because the later steps may need their space.
	if err := l.purgeLeftovers(ctx); err != nil {
		return l.writeError(err)
	}
	if err := l.purgeSegments(ctx); err != nil {
		return l.writeError(err)
	}
	return l.writeError(l.purgeStore(ctx))
}

// purgeLeftovers removes the draft and every file that the store does not name.
func (l *lease) purgeLeftovers(ctx context.Context) error {
	s, err := l.current(ctx)
	if err != nil {
		return err
	}
	// Windows cannot remove a segment that this process still has mapped.
	l.segments.closeUnlisted(s.Segments)

	if err := os.RemoveAll(filepath.Join(l.dir, draftFile)); err != nil {
		return fmt.Errorf("purge removed text: %w", err)
	}
	err = retryWhileInUse(func() error { return l.removeLeftovers(s, "") })
	if err != nil {
		return fmt.Errorf("purge removed text: %w", err)
	}
	// A power cut must not bring the files back once the purge is recorded as done.
	dirmode.Sync(l.indexDir(s))
	dirmode.Sync(l.dir)
	return nil
}

// purgeSegments rewrites the segments that hold removed documents. Counting dead
// chunks finds them all, because a document without chunks leaves no trace in a segment.
func (l *lease) purgeSegments(ctx context.Context) error {
	s, err := l.current(ctx)
	if err != nil {
		return err
	}
	rewritten := false
	for _, segment := range s.Segments {
		if segment.Dead == 0 {
			continue
		}
		graphs := withGraphs
		if segment.Interim {
			graphs = withoutGraphs
		}
		if err := l.replace(ctx, s, []segmentInfo{segment}, graphs); err != nil {
			return err
		}
		rewritten = true
	}
	if !rewritten {
		return nil
	}
	// A merge may leave an old file that it cannot remove, but a purge must report that.
	return l.purgeLeftovers(ctx)
}

// purgeStore replaces the store by a copy without free pages, unless nothing was
// removed since the last copy.
func (l *lease) purgeStore(ctx context.Context) error {
	var s *state
	var unfinished bool
	err := l.read(ctx, func(t *txn) error {
		s = t.state
		unfinished = t.hasUnfinished()
		return nil
	})
	if err != nil {
		return err
	}
	if s.Erasure == backend.EraseLater && s.Freed == 0 && !unfinished {
		return nil
	}
	if unfinished {
		// The commit that never ended may have held a version of a removed document.
		if err := l.write(ctx, (*txn).dropUnfinished); err != nil {
			return err
		}
		s, err = l.current(ctx)
		if err != nil {
			return err
		}
	}
	return l.replaceWithCopy(ctx, s, backend.EraseLater)
}

// storedErasure returns how soon a state that was just read needs a purge.
func (s *state) storedErasure() backend.Erasure {
	if s.SavedErasure != nil {
		return *s.SavedErasure
	}
	// The last writer was a release that never purged, so any document that it
	// removed may be on the disk. Each document ever stored took one key.
	everRemoved := s.LastKey != uint64(s.Counts.Documents)
	if everRemoved || s.Freed > 0 {
		return backend.EraseAtSync
	}
	return backend.EraseLater
}
