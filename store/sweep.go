package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// draftLife is how long a stopped rebuild keeps its space.
const draftLife = 7 * 24 * time.Hour

// sweep removes what killed processes left behind. It holds both the lease and the merge lock, so it cannot delete a
// segment that another process is still writing.
func (l *lease) sweep(ctx context.Context) error {
	release, err := l.merge.Try()
	if release == nil {
		return err
	}
	defer release()
	s, err := l.current(ctx)
	if err != nil {
		return err
	}

	next := open(l.dir, draftFile)
	drafted, err := next.current(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil && !isUnusable(err) {
		return nil // The draft is a newer anole's, or it cannot be read just now.
	}

	// What cannot be removed now only takes space, and the next sweep tries again.
	if err == nil && strings.HasPrefix(drafted.Purpose, origin(s)) && isRecent(next.file) {
		_ = l.removeLeftovers(s, next.indexDir(drafted))
		return nil
	}
	_ = os.Remove(next.file)
	_ = l.removeLeftovers(s, "")
	return nil
}

// isRecent reports whether a draft is young enough to be resumed.
func isRecent(draft string) bool {
	info, err := os.Stat(draft)
	return err == nil && time.Since(info.ModTime()) < draftLife
}

// removeLeftovers removes scratch files, and the segments and index folders that
// the state does not name. It spares draftIndex, which is a folder's path or empty.
// The caller holds the merge lock.
func (l *lease) removeLeftovers(s *state, draftIndex string) error {
	index := l.indexDir(s)
	keep := map[string]bool{index: true, draftIndex: true}
	for _, segment := range s.Segments {
		keep[segment.path(index)] = true
	}
	inFolder := removeEntries(l.dir, func(path string, e fs.DirEntry) bool {
		isScratch := e.Name() == storeFile+newSuffix || e.Name() == draftFile+newSuffix
		return isScratch || isIndex(e) && !keep[path]
	})
	inIndex := removeEntries(index, func(path string, _ fs.DirEntry) bool { return !keep[path] })
	return errors.Join(inFolder, inIndex)
}

// removeEntries removes the unwanted entries of a folder, and goes on past a failure.
func removeEntries(dir string, unwanted func(path string, e fs.DirEntry) bool) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		if unwanted(path, e) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
