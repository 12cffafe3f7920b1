package backendtest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/anole/anole/internal/backend"
)

var words = []string{"alder", "birch", "cedar", "hazel", "larch"}

// model has the passages of each source.
type model map[string][]string

// edit makes a random change of up to four files, and applies it to the model.
func (m model) edit(random *rand.Rand) (change backend.Change) {
	for _, n := range random.Perm(12)[:1+random.IntN(4)] {
		source := fmt.Sprint("f", n)
		_, exists := m[source]
		choice := random.IntN(10)
		switch {
		case choice < 3:
			delete(m, source)
			change.Removes = append(change.Removes, source)
		case choice < 4 && exists:
			change.Puts = append(change.Puts, backend.Put{File: backend.File{Source: source}, Keep: true})
		default:
			m[source] = nil
			for range random.IntN(4) {
				m[source] = append(m[source], words[random.IntN(len(words))])
			}
			change.Puts = append(change.Puts, File(source, m[source]...))
		}
	}
	return change
}

func randomEditsAgreeWithAMap(f *fixture) {
	if f.location.RandomEdits == 0 {
		f.Fatal("the location sets no number of random edits")
	}
	f.begin()
	random := rand.New(rand.NewPCG(1, 2))
	m := model{}
	for step := 0; step < f.location.RandomEdits && !f.Failed(); step++ {
		switch random.IntN(10) {
		case 0:
			must(f, f.lease.Tidy(f.Context()))
		case 1:
			must(f, f.lease.Purge(f.Context()))
		default:
			f.commit(m.edit(random))
		}
		f.agreesWith(m, fmt.Sprint("step ", step), words[step%len(words)])
		f.check()
	}
}

// agreesWith compares the files, the counts and a search for one word with the model.
func (f *fixture) agreesWith(m model, when, word string) {
	f.Helper()
	sources := slices.Sorted(maps.Keys(m))
	var withWord []string
	chunks := 0
	for _, source := range sources {
		chunks += len(m[source])
		if slices.Contains(m[source], word) {
			withWord = append(withWord, source)
		}
	}
	f.expectList(when+", files", f.sources(""), sources...)
	f.expectList(when+", "+word, f.find(word), withWord...)
	counts := f.state().Counts
	got := []int{counts.Documents, counts.Chunks, counts.Embedded}
	f.expect(when+", documents, chunks and vectors", got, []int{len(m), chunks, chunks})
}
