//go:build unix

package store

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// setUmask holds for the whole process, so the test must not be parallel.
func setUmask(t *testing.T, mask int) {
	usual := syscall.Umask(mask)
	t.Cleanup(func() { syscall.Umask(usual) })
}

// writeEveryKindOfFile leaves a compacted store, a draft, their segments, and held locks.
func (f *fixture) writeEveryKindOfFile() {
	f.put(file("a", "oak"), file("b", "elm"))
	f.remove("a", backend.EraseNow)
	must(f, f.lease.Purge(f.Context()))
	draft, err := f.lease.Draft(f.Context(), "purpose")
	must(f, err)
	must(f, draft.Commit(f.Context(), backend.Change{Puts: []backend.Put{file("c", "ash")}}))
}

// visitAll gives visit the folder and everything in it.
func (f *fixture) visitAll(visit func(path string, info fs.FileInfo)) {
	must(f, filepath.Walk(f.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			visit(path, info)
		}
		return err
	}))
}

func (f *fixture) expectModes(folders, files fs.FileMode) {
	f.visitAll(func(path string, info fs.FileInfo) {
		want := files
		if info.IsDir() {
			want = folders
		}
		expectMode(f.T, path, want)
	})
}

func expectMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode().Perm() != want {
		t.Errorf("%s has the mode %o, want %o", path, info.Mode().Perm(), want)
	}
}

func TestNewDatabaseIsPrivate(t *testing.T) {
	setUmask(t, 0o022)
	parent := filepath.Join(t.TempDir(), "parent")
	f := newFixtureIn(t, filepath.Join(parent, "db")+"/")
	f.writeEveryKindOfFile()
	f.expectModes(0o700, 0o600)
	expectMode(t, parent, 0o755)
}

func TestFilesFollowTheirFolder(t *testing.T) {
	for folder, files := range map[fs.FileMode]fs.FileMode{0o770: 0o660, 0o755: 0o644, 0o700: 0o600} {
		for _, umask := range []int{0, 0o077} {
			t.Run(fmt.Sprintf("folder %o, umask %o", folder, umask), func(t *testing.T) {
				setUmask(t, umask)
				dir := t.TempDir()
				must(t, os.Chmod(dir, folder))
				f := newFixtureIn(t, dir)
				f.expectModes(folder, files)
				f.writeEveryKindOfFile()
				f.expectModes(folder, files)
			})
		}
	}
}

func TestSpillFileFollowsTheFolder(t *testing.T) {
	setUmask(t, 0o077)
	dir := t.TempDir()
	must(t, os.Chmod(dir, 0o770))
	f := newFixtureIn(t, dir)
	index := f.indexDir(f.state())
	doc := file("a", strings.Repeat("oak elm ", 100_000)).Documents[0]
	must(t, f.writeSegment(t.Context(), index, &segmentInfo{}, func(add func(*corpus.Document) error) error {
		for doc.Key = 1; doc.Key < 100; doc.Key++ {
			must(t, add(doc))
			spilled, _ := filepath.Glob(filepath.Join(index, "*.postings.tmp"))
			if spilled != nil {
				f.expectModes(0o770, 0o660)
				return nil
			}
		}
		return fmt.Errorf("%d documents spilled nothing", doc.Key)
	}))
}

func TestLaterFilesFollowAChmod(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Chmod(dir, 0o755))
	f := newFixtureIn(t, dir)
	f.put(file("a", "oak"), file("b", "elm"))
	must(t, os.Chmod(dir, 0o700))
	f.remove("a", backend.EraseNow)
	must(t, f.lease.Purge(t.Context()))
	s := f.state()
	expectMode(t, f.file, 0o600)
	expectMode(t, s.Segments[0].path(f.indexDir(s)), 0o600)
}

func TestFilesGetTheOwnersOfTheirFolder(t *testing.T) {
	const user, group = 4242, 4343
	dir := t.TempDir()
	if err := os.Chown(dir, user, group); err != nil {
		t.Skip("only root can give a folder away:", err)
	}
	f := newFixtureIn(t, dir)
	f.writeEveryKindOfFile()
	f.visitAll(func(path string, info fs.FileInfo) {
		owners := info.Sys().(*syscall.Stat_t)
		if owners.Uid != user || owners.Gid != group {
			t.Errorf("%s belongs to %d:%d", path, owners.Uid, owners.Gid)
		}
	})
}
