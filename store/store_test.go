package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/backend/backendtest"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

func TestContract(t *testing.T) {
	backendtest.Run(t, func(t *testing.T) backendtest.Location {
		dir := filepath.Join(t.TempDir(), "db")
		f := &fixture{T: t, db: open(dir, storeFile)}
		return backendtest.Location{Open: func() backend.Backend { return Open(dir) }, Check: f.check, RandomEdits: 150}
	})
}

func TestReadingCreatesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	if err := Open(dir).View(t.Context(), nil); !errors.Is(err, backend.ErrNoDatabase) {
		t.Errorf("got %v, want ErrNoDatabase", err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was created")
	}
}

func TestTidyKeepsSegmentsFew(t *testing.T) {
	f := newFixture(t)
	for n := range 40 {
		f.put(file(fmt.Sprint(n%25), "oak", "elm"))
	}
	must(t, f.Tidy(t.Context()))
	s := f.state()
	files, _ := os.ReadDir(f.indexDir(s))
	if len(s.Segments) > 6 || len(files) != len(s.Segments) {
		t.Errorf("%d segments and %d files after tidying", len(s.Segments), len(files))
	}
	f.check()
}

func TestDeletionDuringAMergeLasts(t *testing.T) {
	f := newFixture(t)
	f.put(file("a", "oak"), file("b", "oak"))
	merged := f.state().Segments[0]
	held, err := f.reindex(t.Context(), t.TempDir(), &merged)
	must(t, err)
	must(t, f.lease.Commit(t.Context(), backend.Change{Removes: []string{"a"}}))
	must(t, f.write(t.Context(), func(tx *txn) error {
		must(t, tx.forgetDead(&merged, held))
		if dead, _ := tx.deadKeys(); len(dead) != 1 || merged.Dead != 1 {
			t.Errorf("dead keys %v, dead chunks %d", dead, merged.Dead)
		}
		return nil
	}))
}

func TestPublishingRemovesTheOldIndex(t *testing.T) {
	f := newFixture(t)
	f.put(file("old", "oak"))
	draft, err := f.lease.Draft(t.Context(), "purpose")
	must(t, err)
	must(t, draft.Commit(t.Context(), backend.Change{Puts: []backend.Put{file("new", "oak")}}))
	must(t, draft.Publish(t.Context()))
	if dirs, _ := filepath.Glob(filepath.Join(f.dir, indexPrefix+"*")); len(dirs) != 1 {
		t.Errorf("index folders: %v", dirs)
	}
}

func TestDraftIsDroppedAfterAWeek(t *testing.T) {
	f := newFixture(t)
	draft, err := f.lease.Draft(t.Context(), "purpose")
	must(t, err)
	must(t, draft.Commit(t.Context(), backend.Change{Puts: []backend.Put{file("stale", "oak")}}))
	must(t, os.Chtimes(filepath.Join(f.dir, draftFile), time.Time{}, time.Now().Add(-draftLife)))
	must(t, f.lease.(*lease).sweep(t.Context()))
	draft, err = f.lease.Draft(t.Context(), "purpose")
	must(t, err)
	if got := find(t, draft, "oak"); got != nil {
		t.Errorf("the draft was resumed with %v", got)
	}
}

func TestForeignFolderIsLeftAlone(t *testing.T) {
	dir := testenv.Folder(t, map[string]string{".gitignore": "mine", "notes.md": "text"})
	if _, err := Open(dir).Lease(t.Context(), nil); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("got %v", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the folder now holds %v", entries)
	}
}

func TestTidyGivesAnInterimSegmentItsGraph(t *testing.T) {
	f := newFixture(t)
	for n := range 16 {
		f.put(file(fmt.Sprint(n), slices.Repeat([]string{"oak"}, 1024)...))
	}
	if s := f.state().Segments; len(s) != 1 || !s[0].Interim || len(find(t, f, "oak")) == 0 {
		t.Fatalf("during the ingest: %+v", s)
	}
	must(t, f.lease.Tidy(t.Context()))
	if s := f.state().Segments; len(s) != 1 || s[0].Interim {
		t.Errorf("after it: %+v", s)
	}
}

func TestLargeCommitThatStopsLeavesNothing(t *testing.T) {
	f := newFixture(t)
	f.put(file("a", "oak"))
	large := file("a", "elm", "elm", strings.Repeat("x", 2*txnBytes))
	large.Documents[0].Key = 2
	stopped := errors.New("stopped")
	err := f.writeBulk(t.Context(), f.state(), large.Documents, func(*txn) error { return stopped })
	if !errors.Is(err, stopped) {
		t.Fatal(err)
	}
	if got := find(t, f, "oak"); len(got) != 1 {
		t.Errorf("found %v", got)
	}
	f.put(file("b", "ash"))
	if freed := f.state().Freed; freed < txnBytes {
		t.Errorf("%d bytes were freed", freed)
	}
	f.put(large)
	must(t, f.lease.Tidy(t.Context()))
	f.check()
	must(t, f.View(t.Context(), func(r backend.Reader) error {
		if doc, err := r.Document(3); err != nil || doc.Text != large.Documents[0].Text {
			t.Errorf("the large document is not whole: %v", err)
		}
		return nil
	}))
}
