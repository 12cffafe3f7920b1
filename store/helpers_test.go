package store

import (
	"path/filepath"
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/backend/backendtest"
	"github.com/anole/anole/internal/testenv"
)

var (
	must = testenv.Must
	file = backendtest.File
	find = backendtest.Find
)

type fixture struct {
	*testing.T
	*db
	lease backend.Lease
}

// newFixture returns a new database and its lease.
func newFixture(t *testing.T) *fixture { return newFixtureIn(t, filepath.Join(t.TempDir(), "db")) }

func newFixtureIn(t *testing.T, dir string) *fixture {
	f := &fixture{T: t, db: open(dir, storeFile)}
	var err error
	f.lease, err = f.Lease(t.Context(), nil)
	must(t, err)
	t.Cleanup(func() {
		f.lease.Release()
		must(t, f.Close())
	})
	return f
}

func (f *fixture) put(puts ...backend.Put) {
	f.Helper()
	must(f, f.lease.Commit(f.Context(), backend.Change{Puts: puts}))
}

func (f *fixture) state() *state {
	s, err := f.current(f.Context())
	must(f, err)
	return s
}

// check compares the counts and side tables with the documents themselves.
func (f *fixture) check() {
	f.Helper()
	must(f, f.read(f.Context(), func(t *txn) error {
		var documents, chunks, embedded, indexed int
		for e, err := range t.Entries("") {
			must(f, err)
			documents++
			chunks += e.Chunks
			embedded += e.Embedded
		}
		for _, s := range t.state.Segments {
			indexed += s.Chunks - s.Dead
		}
		inputs := 0
		_ = t.tx.Bucket(bucketInputs).ForEach(func(_, _ []byte) error { inputs++; return nil })
		c := t.state.Counts
		countsAgree := c.Documents == documents && c.Chunks == chunks && c.Embedded == embedded
		if !countsAgree || indexed != chunks || inputs != embedded {
			f.Errorf("counts %+v, %d chunks in segments and %d inputs, for %d documents, %d chunks, %d embedded",
				c, indexed, inputs, documents, chunks, embedded)
		}
		return <-t.tx.Check()
	}))
}
