package backendtest

import (
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/symbol"
)

func marksAreLookedUp(f *fixture) {
	f.begin()
	sources := map[uint64]string{}
	define := func(source, text, name string, scope ...string) {
		put := File(source, text)
		put.Documents[0].Chunks[0].Defines = []corpus.Definition{{Name: name, Scope: scope}}
		f.put(put)
		sources[put.Documents[0].Key] = source
	}
	define("replaced.go", "the same words", "Commit", "Tx")
	define("replaced.go", "the same words", "Rollback", "Tx")
	define("private.go", "the same words", "commit", "Batch")
	define("public.go", "the same words", "Commit", "Batch")
	define("tx.go", "Der Baum ist nicht auf dem Berg und die Wiese auch nicht", "Commit", "Tx")
	define("long.go", "the same words", "commitAllPagesNow")
	define("operator.rb", "the same words", "|")

	for _, c := range []struct {
		name   string
		filter corpus.Filter
		want   []string
	}{
		{name: "Tx.Commit", want: []string{"tx.go", "public.go", "private.go"}},
		{name: "Batch::commit", want: []string{"private.go", "public.go", "tx.go"}},
		{name: "Tx.Commit", filter: corpus.Filter{Source: "private.go"}, want: []string{"private.go"}},
		{name: "all_pages", want: []string{"long.go"}},
		{name: "|", want: []string{"operator.rb"}},
		{name: "Tx.words"},
	} {
		name, _ := symbol.Parse(c.name)
		var got []string
		for _, hit := range f.hits(corpus.Query{Lookup: name.Lookup(), Filter: c.filter}) {
			got = append(got, sources[hit.Key])
		}
		if !slices.Equal(got, c.want) {
			f.Errorf("%s is defined in %q, want %q", c.name, got, c.want)
		}
	}

	hits := read(f.T, f.reader, func(r backend.Reader) ([]corpus.Hit, error) {
		return r.Search(f.Context(), corpus.Query{Text: "is commit like commit", Limit: 10})
	})
	if len(hits) > 0 {
		f.Errorf("a keyword search finds marks: %v", hits)
	}
}
