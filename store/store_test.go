package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

func TestReadingCreatesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	if err := Open(dir).View(t.Context(), nil); !errors.Is(err, backend.ErrNoDatabase) {
		t.Errorf("got %v, want ErrNoDatabase", err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was created")
	}
}

func TestDocumentComesBackWhole(t *testing.T) {
	f := newFixture(t)
	p := file("caf\xe9/a.md", strings.Repeat("é long text ", 700), "tail")
	want := p.Documents[0]
	want.Title, want.Modified = "Title", time.Unix(1700000000, 5).UTC()
	want.Metadata = map[string]any{"tags": []any{"x"}, "n": 1.5}
	want.Links = []sdk.Link{{Kind: sdk.LinkURL, Target: "b.md"}}
	want.Chunks[1].Place = corpus.Place{Lines: [2]int{2, 2}, Pages: [2]int{3, 4}, Rows: [2]int{5, 6}, Part: "Sheet"}
	want.Chunks[1].Headings = []string{"A", "B"}
	want.Chunks[1].Embeddings[0].Vectors = [][]float32{vectorOf("one"), vectorOf("two")}
	f.put(p)
	must(t, f.View(t.Context(), func(r backend.Reader) error {
		if got, err := r.Document(want.Key); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v\nwant %+v", got, err, want)
		}
		across := sdk.Range{Start: textBlock - 3, End: 2*textBlock + 3}
		if got, err := r.Text(want.Key, across); got != want.Text[across.Start:across.End] {
			t.Errorf("text across blocks: %q, %v", got, err)
		}
		if got, err := r.Vectors(inputOf("tail")); !reflect.DeepEqual(got, want.Chunks[1].Embeddings[0].Vectors) {
			t.Errorf("vectors by input: %v, %v", got, err)
		}
		return nil
	}))
}

// A second handle, as another process would have, must agree with a map after every step.
func TestRandomEditsAgreeWithAMap(t *testing.T) {
	f := newFixture(t)
	reader := Open(f.dir)
	defer reader.Close()
	random := rand.New(rand.NewPCG(1, 2))
	words := []string{"alder", "birch", "cedar", "hazel", "larch"}
	model := map[string][]string{}
	for step := range 150 {
		source := fmt.Sprint("f", random.IntN(25))
		switch op := random.IntN(10); {
		case op < 6:
			model[source] = []string{words[random.IntN(5)], words[random.IntN(5)]}
			f.put(file(source, model[source]...))
		case op < 9:
			delete(model, source)
			must(t, f.lease.Commit(t.Context(), backend.Change{Removes: []string{source}}))
		default:
			must(t, f.Tidy(t.Context()))
		}
		word := words[step%5]
		var want []string
		for source, passages := range model {
			if slices.Contains(passages, word) {
				want = append(want, source)
			}
		}
		slices.Sort(want)
		if got := find(t, reader, word); !slices.Equal(got, want) {
			t.Fatalf("step %d: %s is in %v, want %v", step, word, got, want)
		}
		f.check()
	}
	must(t, f.Tidy(t.Context()))
	s := f.state()
	files, _ := os.ReadDir(f.indexDir(s))
	if len(s.Segments) > 6 || len(files) != len(s.Segments) {
		t.Errorf("%d segments and %d files after tidying", len(s.Segments), len(files))
	}
}

func TestEditKeepsTheID(t *testing.T) {
	f := newFixture(t)
	first, other, second := file("a", "one"), file("b", "two"), file("a", "three")
	f.put(first, other)
	f.put(second)
	if a, b, c := first.Documents[0], other.Documents[0], second.Documents[0]; c.ID != a.ID || c.ID == b.ID || c.Key <= b.Key {
		t.Errorf("ids %d, %d, %d and keys %d, %d, %d", a.ID, b.ID, c.ID, a.Key, b.Key, c.Key)
	}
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

func TestDraftIsUnseenUntilPublishedAndResumes(t *testing.T) {
	f := newFixture(t)
	f.put(file("old", "oak"))
	draft, err := f.lease.Draft(t.Context(), "purpose")
	must(t, err)
	must(t, draft.Commit(t.Context(), backend.Change{Puts: []backend.Put{file("new", "oak")}}))
	if got := find(t, f, "oak"); !slices.Equal(got, []string{"old"}) {
		t.Errorf("before the swap: %v", got)
	}

	f.lease.Release()
	f.lease, err = f.Lease(t.Context(), nil)
	must(t, err)
	draft, err = f.lease.Draft(t.Context(), "purpose")
	must(t, err)
	must(t, draft.Publish(t.Context()))
	if got := find(t, f, "oak"); !slices.Equal(got, []string{"new"}) {
		t.Errorf("after the swap: %v", got)
	}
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

func TestSimultaneousFirstOpen(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "db")
	var wg sync.WaitGroup
	for i := range 6 {
		wg.Go(func() {
			lease, err := Open(dir).Lease(t.Context(), nil)
			if err == nil {
				err = lease.Commit(t.Context(), backend.Change{Puts: []backend.Put{file(fmt.Sprint(i), "oak")}})
				lease.Release()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	db := Open(dir)
	defer db.Close()
	if got := find(t, db, "oak"); len(got) != 6 {
		t.Errorf("found %v", got)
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
	if err := f.writeBulk(t.Context(), f.state(), large.Documents, func(*txn) error { return stopped }); !errors.Is(err, stopped) {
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
