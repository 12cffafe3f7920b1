package enrich

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/store"
)

// countingReader counts how often it is asked to list files, or for a document's links.
type countingReader struct {
	backend.Reader
	reads *int
}

func (c countingReader) Files(from string) iter.Seq2[*backend.File, error] {
	*c.reads++
	return c.Reader.Files(from)
}

func (c countingReader) Links(key uint64) ([]sdk.Link, error) {
	*c.reads++
	return c.Reader.Links(key)
}

// notes returns a change that stores so many notes, which all show one picture with the same alt text.
func notes(count int, alt string) (change backend.Change) {
	for i := range count {
		source := fmt.Sprintf("%d.md", i)
		doc := &corpus.Document{DocID: source, Source: source, Text: "oak"}
		doc.Links = []sdk.Link{{Kind: sdk.LinkImage, Target: "a.png", Text: alt}}
		record := backend.File{Source: source, Status: backend.StatusIndexed}
		change.Puts = append(change.Puts, backend.Put{File: record, Documents: []*corpus.Document{doc}})
	}
	return change
}

func TestInventoryReadsOnlyWhatWasEdited(t *testing.T) {
	db := store.Open(filepath.Join(t.TempDir(), "db"))
	defer db.Close()
	lease, err := db.Lease(t.Context(), func(string) {})
	testenv.Must(t, err)
	defer lease.Release()

	reads := 0
	viewer := backend.ViewerFunc(func(ctx context.Context, read func(backend.Reader) error) error {
		return lease.View(ctx, func(db backend.Reader) error { return read(countingReader{db, &reads}) })
	})
	inventory := new(Inventory)
	write := func(to backend.Writer, count int, alt string) {
		t.Helper()
		testenv.Must(t, to.Commit(t.Context(), notes(count, alt)))
		testenv.Must(t, to.Tidy(t.Context()))
		reads = 0
		testenv.Must(t, inventory.update(t.Context(), viewer, true))
		if got := inventory.pages["0.md"].shows[0].text; got != alt {
			t.Errorf("the alt text is %q, want %q", got, alt)
		}
	}

	write(inventory.Follow(lease), 50, "first")
	write(inventory.Follow(lease), 1, "edited")
	if reads != 1 {
		t.Errorf("one edit took %d reads", reads)
	}
	write(lease, 1, "by another process")
}
