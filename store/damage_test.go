package store

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/store/internal/pages"
)

func edit(change func([]byte) []byte) func(string) error {
	return func(path string) error {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, change(data), 0o666)
	}
}

func TestBadSegmentIsRebuiltUnasked(t *testing.T) {
	for name, harm := range map[string]func(string) error{
		"deleted":   os.Remove,
		"truncated": edit(func(b []byte) []byte { return b[:len(b)/2] }),
		"flipped":   edit(func(b []byte) []byte { b[len(b)/3] ^= 4; return b }),
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.put(file("a", "oak"), file("b", "elm"))
			f.put(file("c", "oak"))
			before := f.state()
			must(t, harm(before.Segments[0].path(f.indexDir(before))))
			if got := find(t, f, "oak"); !slices.Equal(got, []string{"a", "c"}) {
				t.Errorf("found %v", got)
			}
			if f.state().Segments[0].Name == before.Segments[0].Name {
				t.Error("the repair was not stored")
			}
			f.check()
		})
	}
}

func TestBadSegmentOfAnUnwritableDatabase(t *testing.T) {
	f := newFixture(t)
	f.put(file("a", "oak"))
	s := f.state()
	// A dead link in the folder's place stops even root from writing there.
	must(t, os.RemoveAll(f.indexDir(s)))
	must(t, os.Symlink("nowhere", f.indexDir(s)))
	if got := find(t, f, "oak"); !slices.Equal(got, []string{"a"}) || f.state().Version != s.Version {
		t.Errorf("found %v, and the version went from %s to %s", got, s.Version, f.state().Version)
	}
}

func TestDamagedStoreIsNamed(t *testing.T) {
	for name, harm := range map[string]func(string) error{
		"deleted":   os.Remove,
		"emptied":   edit(func([]byte) []byte { return nil }),
		"truncated": edit(func(b []byte) []byte { return b[:2*pages.Size+100] }),
		"garbage":   edit(func(b []byte) []byte { return bytes.Repeat([]byte("x"), len(b)) }),
		"bad pages": edit(func(b []byte) []byte { clear(b[2*pages.Size:]); return b }),
		"bad text":  edit(func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("the oak"), []byte("the elm")) }),
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.put(file("a", "under the oak"))
			must(t, harm(f.file))
			err := Open(f.dir).View(t.Context(), func(r backend.Reader) error {
				_, err := r.Document(1)
				return err
			})
			if !fault.Is(err, fault.DatabaseDamaged) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestPanicInAViewIsNotDamage(t *testing.T) {
	f := newFixture(t)
	f.put(file("a", "oak"))
	for name, bug := range map[string]func(backend.Reader) error{
		"the caller's own": func(backend.Reader) error { panic("a bug") },
		"in a loop over files": func(r backend.Reader) error {
			for record, err := range r.Files("") {
				must(t, err)
				_ = record.Problem.Code
			}
			return nil
		},
		"from a bad argument": func(r backend.Reader) error {
			_, err := r.Text(1, sdk.Range{Start: -1, End: 1})
			return err
		},
		"in another package": func(r backend.Reader) error {
			_, err := backend.Documents(r, nil)
			return err
		},
	} {
		err := f.View(t.Context(), bug)
		if !fault.Is(err, fault.Failed) || !strings.Contains(err.Error(), "internal error in github.com/") {
			t.Errorf("%s: %v", name, err)
		}
	}
	f.put(file("b", "oak")) // The panics have left no lock behind.
}

// A process checks the file's structure only once, so later damage shows as a panic.
func TestDamageUnderAViewIsNamed(t *testing.T) {
	for name, harm := range map[string]func(string) error{
		"truncated": func(path string) error { return os.Truncate(path, 2*pages.Size) },
		"bad pages": edit(func(b []byte) []byte { clear(b[2*pages.Size:]); return b }),
	} {
		t.Run(name, func(t *testing.T) {
			if runtime.GOOS == "windows" {
				t.Skip("Windows does not let a mapped file shrink")
			}
			f := newFixture(t)
			f.put(file("a", strings.Repeat("oak ", 5000)))
			err := f.View(t.Context(), func(r backend.Reader) error {
				must(t, harm(f.file))
				_, err := r.Document(1)
				return err
			})
			if !fault.Is(err, fault.DatabaseDamaged) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestPanicOverABadRecordIsDamage(t *testing.T) {
	f := newFixture(t)
	f.put(file("a", "oak"))
	must(t, f.update(func(t *txn) error {
		return t.tx.Bucket(bucketParts).Put(vectorsKey(1, 0, corpus.TextSpace), []byte("cut"))
	}))
	err := f.lease.Commit(t.Context(), backend.Change{Removes: []string{"a"}})
	if !fault.Is(err, fault.DatabaseDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestLostBucketIsDamage(t *testing.T) {
	f := newFixture(t)
	must(t, f.update(func(t *txn) error { return t.tx.DeleteBucket(bucketParts) }))
	err := f.lease.Commit(t.Context(), backend.Change{Puts: []backend.Put{file("a", "oak")}})
	if !fault.Is(err, fault.DatabaseDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestNewerFormatIsLeftUntouched(t *testing.T) {
	leftUntouched(t, func(t *txn) error { return putJSON(t.tx.Bucket(bucketMeta), keyFormat, formatVersion+1) })
	leftUntouched(t, func(t *txn) error {
		t.state.Segments[0].Format++
		return nil
	})
}

func leftUntouched(t *testing.T, upgrade func(*txn) error) {
	f := newFixture(t)
	f.put(file("a", "oak"))
	must(t, f.update(upgrade))
	before, _ := os.ReadFile(f.file)
	f.lease.Release()
	if _, err := f.Lease(t.Context(), nil); !fault.Is(err, fault.DatabaseVersion) {
		t.Errorf("got %v", err)
	}
	if _, err := f.Salvage(t.Context()); !fault.Is(err, fault.DatabaseVersion) {
		t.Errorf("a repair gives %v", err)
	}
	if after, _ := os.ReadFile(f.file); !bytes.Equal(before, after) {
		t.Error("the file changed")
	}
}

func TestUsersFilesAreNotTakenForAnIndex(t *testing.T) {
	f := newFixture(t)
	f.put(file("a", "oak"))
	other := open(t.TempDir(), storeFile)
	for _, name := range []string{"index-notes.md", "index-2024/a.md"} {
		testenv.Write(t, filepath.Join(other.dir, name), "mine")
		testenv.Write(t, filepath.Join(f.dir, name), "mine")
		must(t, f.lease.(*lease).sweep(t.Context()))
		_, err := os.Stat(filepath.Join(f.dir, name))
		must(t, err)
	}
	if err := other.present(); !errors.Is(err, backend.ErrNoDatabase) {
		t.Errorf("a folder of notes gives %v", err)
	}
}
