package ingest

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// massDelete is how many files must vanish, leaving their root bare, before an
// unattended run suspects a missing mount.
const massDelete = 10

// prune removes the documents under a target whose files are gone. It runs
// after the new files are in, so that a renamed one finds its old vectors.
func (r *Run) prune(ctx context.Context, t Target, s *survey) error {
	var files []*backend.File
	err := r.out.View(ctx, func(db backend.Reader) error {
		files = nil
		paths := t.Only
		if paths == nil {
			paths = []string{t.Path}
		}
		for _, path := range paths {
			for f, err := range r.Home.EachFileUnder(db, path) {
				if err != nil {
					return err
				}
				if s.seen[f.Source] {
					continue
				} else if r.Home.Has(f) {
					files = append(files, f)
				} else if at := slices.IndexFunc(f.Origins, r.Home.Twin); at >= 0 {
					r.Warn("some files under %s are not here, and were kept because they came from %s; if that was this machine, give it one name with ANOLE_WRITER", t.Path, f.Origins[at])
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	var gone []*backend.File
	var passedOver, unmounted []string
	sites := r.Catalog.Folders(r.State.Settings)
	for _, f := range files {
		if userpath.WithinAny(sites, r.Home.Path(f.Source)) {
			continue
		}
		switch path := r.Home.Path(f.Source); {
		case s.failed(f.Source): // its folder could not be listed, which has been reported
		case !vanished(path):
			// The record of a failure is of no use once the file is passed over.
			spent := len(f.Keys) == 0 && f.Problem != nil && !r.rebuilding()
			// Its folder has moved and left a link behind, and the file is indexed under the new name.
			moved := s.seen[r.Home.Source(userpath.Real(path))]
			if spent || moved {
				gone = append(gone, f)
			} else if len(f.Keys) > 0 && !r.hasOwnRoot(f.Source, t) {
				passedOver = append(passedOver, f.Source)
			}
		case onMissingDisk(path, f.Stamp):
			unmounted = append(unmounted, path)
		default:
			gone = append(gone, f)
		}
	}
	if !t.Named && t.Only == nil && len(gone) >= massDelete && bare(t.Path) {
		for _, f := range gone {
			unmounted = append(unmounted, r.Home.Path(f.Source))
		}
		gone = nil
	}
	if len(unmounted) > 0 {
		r.Warn("%d files under %s are missing and their folder is empty, as if a disk were not mounted; their documents were kept. "+
			"To remove them: anole delete %s", len(unmounted), t.Path, commonFolder(unmounted))
	}
	if len(passedOver) > 0 {
		r.Warn("what is now ignored or excluded under %s stays searchable and is not updated: %d of the indexed files. "+
			"To remove one: anole delete %s", t.Path, len(passedOver), passedOver[0])
	}
	for group := range slices.Chunk(gone, batchFiles) {
		var change backend.Change
		for _, f := range group {
			if len(f.Origins) > 1 { // another machine still has it
				f.Origins = slices.DeleteFunc(f.Origins, func(origin backend.Name) bool { return origin == r.Home.Origin })
				change.Puts = append(change.Puts, backend.Put{File: *f, Keep: true})
				continue
			}
			change.Removes = append(change.Removes, f.Source)
			r.Report.Removed += len(f.Keys)
		}
		if err := r.out.Commit(ctx, change); err != nil {
			return err
		}
	}
	return nil
}

// commonFolder returns the lowest folder that holds all the files.
func commonFolder(paths []string) string {
	dir := filepath.Dir(paths[0])
	for _, path := range paths {
		for !userpath.Within(dir, path) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
	return dir
}

// hasOwnRoot reports whether a file belongs to a root that lies inside the target.
func (r *Run) hasOwnRoot(source string, t Target) bool {
	return slices.ContainsFunc(r.Home.Roots(r.State.Settings), func(root backend.Root) bool {
		path := r.rootPath(root)
		return path != t.Path && userpath.Within(t.Path, path) && userpath.Within(path, r.Home.Path(source))
	})
}

// vanished reports whether path no longer names a file. A folder that cannot be
// read proves nothing.
func vanished(path string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	}
	if !info.Mode().IsRegular() {
		return true
	}
	// Where case is ignored, a file renamed from a.md to A.md still answers to its old name.
	other, err := os.Lstat(filepath.Join(filepath.Dir(path), swapCase(filepath.Base(path))))
	if err != nil || !os.SameFile(info, other) {
		return false
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == filepath.Base(path) })
}

func swapCase(name string) string {
	if upper := strings.ToUpper(name); upper != name {
		return upper
	}
	return strings.ToLower(name)
}

// onMissingDisk reports whether the nearest folder above a vanished file looks
// like a mount point with nothing mounted: bare, and on another device.
func onMissingDisk(path string, was backend.Stamp) bool {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil {
			return was.Device != 0 && stampOf(info).Device != was.Device && bare(dir)
		}
	}
	return true
}

func bare(dir string) bool {
	f, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer f.Close()
	_, err = f.Readdirnames(1)
	return errors.Is(err, io.EOF)
}
