package backendtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/testenv"
)

// chunksPerVersion is the size of the file that viewNeverSeesTwoVersions rewrites.
const chunksPerVersion = 40

func viewNeverSeesTwoVersions(f *fixture) {
	f.begin()
	version := func(n int) backend.Change {
		passages := slices.Repeat([]string{fmt.Sprint("tree ", n)}, chunksPerVersion)
		return backend.Change{Puts: []backend.Put{File("a", passages...)}}
	}
	f.commit(version(0))

	writing, stop := context.WithCancel(f.Context())
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop()
	for range 2 {
		reader := f.open()
		readers.Go(func() {
			for writing.Err() == nil {
				err := reader.View(f.Context(), func(r backend.Reader) error { return seesOneVersion(f.Context(), r) })
				if err != nil {
					f.Error(err)
					return
				}
			}
		})
	}
	for n := 1; n <= 10; n++ {
		if n%5 != 0 {
			f.commit(version(n))
			must(f, f.lease.Tidy(f.Context()))
			continue
		}
		draft := f.draft("")
		must(f, draft.Commit(f.Context(), version(n)))
		must(f, draft.Publish(f.Context()))
	}
}

// seesOneVersion fails unless a search finds every chunk of the file, all with the same text.
func seesOneVersion(ctx context.Context, r backend.Reader) error {
	vectors := map[string][]float32{corpus.TextSpace: vectorsOf("tree")[0]}
	hits, err := r.Search(ctx, corpus.Query{Text: "tree", Vectors: vectors, Limit: 100})
	if err != nil {
		return err
	}
	texts := map[string]bool{}
	for _, hit := range hits {
		chunk, err := r.Chunk(hit.Key, hit.Chunk)
		if err != nil {
			return err
		}
		text, err := r.Text(hit.Key, chunk.Range)
		if err != nil {
			return err
		}
		texts[text] = true
	}
	if len(hits) != chunksPerVersion || len(texts) != 1 {
		return fmt.Errorf("%d hits have the texts %v", len(hits), texts)
	}
	return nil
}

func (f *fixture) draft(purpose string) backend.Draft {
	f.Helper()
	draft, err := f.lease.Draft(f.Context(), purpose)
	must(f, err)
	return draft
}

func draftIsUnseenUntilPublished(f *fixture) {
	f.begin()
	f.put(File("old", "oak"))
	// Each draft must start empty, since none has the purpose of the one before.
	for _, purpose := range []string{"", "", "first", "second"} {
		draft := f.draft(purpose)
		f.expectList("a new draft for "+purpose, Find(f.T, draft, "oak"))
		must(f, draft.Commit(f.Context(), backend.Change{Puts: []backend.Put{File("new", "oak")}}))
	}
	f.expectList("before publishing", f.find("oak"), "old")

	reader := f.reader
	f.lease.Release()
	f.begin()
	must(f, f.draft("second").Publish(f.Context()))
	f.expectList("after publishing the resumed draft", Find(f.T, reader, "oak"), "new")
	f.put(File("later", "oak"))
	f.expectList("after the next commit", Find(f.T, reader, "oak"), "later", "new")
}

func firstWritersTakeTurns(f *fixture) {
	f.reader = f.open()
	err := f.reader.View(f.Context(), func(backend.Reader) error { return nil })
	if !errors.Is(err, backend.ErrNoDatabase) {
		f.Errorf("before the first lease, a view gives %v", err)
	}
	sources := []string{"a", "b", "c", "d"}
	var writers sync.WaitGroup
	for _, source := range sources {
		db := f.open()
		writers.Go(func() {
			lease, err := db.Lease(f.Context(), nil)
			if err == nil {
				err = lease.Commit(f.Context(), backend.Change{Puts: []backend.Put{File(source, "oak")}})
				lease.Release()
			}
			if err != nil {
				f.Error(err)
			}
		})
	}
	writers.Wait()
	f.expectList("what the writers wrote", f.find("oak"), sources...)
}

func leaseIsHandedOn(f *fixture) {
	f.begin()
	f.expect("wanted by nobody", f.lease.Wanted(), false)
	other := f.open()
	waiting := make(chan string, 1)
	done := make(chan error, 1)
	go func() {
		lease, err := other.Lease(f.Context(), func(holder string) { waiting <- holder })
		if err == nil {
			err = lease.Commit(f.Context(), backend.Change{Puts: []backend.Put{File("second", "oak")}})
			lease.Release()
		}
		done <- err
	}()
	select {
	case holder := <-waiting:
		f.expect("the holder is named", holder != "", true)
	case err := <-done:
		f.Fatalf("the second writer did not wait: %v", err)
	}
	testenv.Eventually(f, "the lease is wanted", f.lease.Wanted)
	f.put(File("first", "oak"))

	// The holder asks again at once, and must come after the writer that has waited.
	f.lease.Release()
	f.begin()
	f.expectList("when the lease is back", f.find("oak"), "first", "second")
	f.lease.Release()
	must(f, <-done)
}
