package index

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anole/anole/internal/corpus"
)

// language makes up text in which words are as unevenly common as in English.
type language struct {
	*rand.Rand
	zipf       *rand.Zipf
	dimensions int
}

func newLanguage(words uint64, dimensions int) language {
	r := rand.New(rand.NewPCG(1, 2))
	return language{r, rand.NewZipf(r, 1.05, 3, words), dimensions}
}

func (l language) text(words int) string {
	var b strings.Builder
	for range words {
		for k := l.zipf.Uint64() + 20; k > 0; k /= 20 {
			b.WriteString([]string{"ba", "ke", "di", "mo", "ru"}[k%5] + []string{"", "n", "l", "x"}[k/5%4])
		}
		b.WriteByte(' ')
	}
	return b.String()
}

func (l language) document(key uint64, chunks, words int) *corpus.Document {
	passages := make([]string, chunks)
	for i := range passages {
		passages[i] = l.text(words/2 + l.IntN(words))
	}
	doc := document(key, passages...)
	doc.Source = fmt.Sprintf("%d/%d.md", key%100, key)
	for i := range doc.Chunks {
		embed(&doc.Chunks[i], randomVector(l.Rand, l.dimensions))
	}
	return doc
}

func (l language) documents(n int) (docs []*corpus.Document) {
	for key := range n {
		docs = append(docs, l.document(uint64(key+1), 3, 10))
	}
	return docs
}

// queries returns a keyword, a vector and a hybrid query.
func (l language) queries() []corpus.Query {
	return modes(l.text(1+l.IntN(5)), randomVector(l.Rand, l.dimensions))
}

func TestMergingKeepsTheRanking(t *testing.T) {
	l := newLanguage(500, 48)
	docs := l.documents(300)
	var live []*corpus.Document
	var dead []uint64
	for _, doc := range docs {
		if l.IntN(3) == 0 {
			dead = append(dead, doc.Key)
		} else {
			live = append(live, doc)
		}
	}
	split := NewSearcher([]*Segment{
		build(t, Options{}, docs[200:]...),
		build(t, Options{}, docs[:1]...),
		build(t, Options{}, docs[1:200]...),
	}, dead)
	merged := searcherOf(t, live...)
	for range 20 {
		for _, q := range l.queries() {
			got, want := search(t, split, q), search(t, merged, q)
			if !slices.EqualFunc(got, want, func(g, w corpus.Hit) bool {
				return g.Key == w.Key && g.Chunk == w.Chunk && math.Abs(g.Score-w.Score) < 1e-3
			}) {
				t.Fatalf("%q:\nsplit  %v\nmerged %v", q.Text, got, want)
			}
		}
	}
}

func TestGreaterLimitExtendsTheRanking(t *testing.T) {
	l := newLanguage(500, 48)
	docs := l.documents(1000)
	for _, doc := range docs[900:] {
		doc.Chunks[0].Embeddings = nil
	}
	s := searcherOf(t, docs...)
	for range 8 {
		for _, q := range l.queries() {
			q.Limit = 1000
			all := search(t, s, q)
			for _, q.Limit = range []int{1, 10, 40, 200} {
				if !reflect.DeepEqual(search(t, s, q), all[:min(q.Limit, len(all))]) {
					t.Fatalf("%q: the best %d are not the start of the best 1000", q.Text, q.Limit)
				}
			}
		}
	}
}

func TestFiltersApplyBeforeRanking(t *testing.T) {
	var docs []*corpus.Document
	for key := range uint64(500) {
		doc := document(key+1, "backup backup")
		embed(&doc.Chunks[0], unit(1, 0))
		docs = append(docs, doc)
	}
	worst := document(501, "a long text that mentions a backup only in passing")
	worst.Source = "ops/old/notes.pdf"
	worst.ContentType = "pdf"
	worst.Modified = time.Date(2020, 5, 1, 12, 0, 0, 5, time.UTC)
	worst.Metadata = map[string]any{"year": 2020}
	embed(&worst.Chunks[0], unit(0, 1))
	segments := []*Segment{build(t, Options{}, append(docs, worst)...)}
	for _, f := range []corpus.Filter{
		{Source: "ops"},
		{ContentType: "pdf"},
		{Conditions: []corpus.Condition{{Key: "year", Op: ">=", Value: "999"}}},
		{Conditions: []corpus.Condition{{Key: "modified", Op: "<=", Value: "2020-05-01"}}},
	} {
		for _, q := range modes("backup", unit(1, 0)) {
			q.Filter = f
			wantKeys(t, NewSearcher(segments, []uint64{501}), q)
			wantKeys(t, NewSearcher(segments, nil), q, 501)
		}
	}
}

func TestConcurrentSearchesAgree(t *testing.T) {
	l := newLanguage(100, 8)
	segments := []*Segment{build(t, Options{}, l.documents(100)...)}
	q := l.queries()[2]
	q.Limit = 10
	q.Filter.Source = "1*/**"
	q.Explain = true
	s := NewSearcher(segments, []uint64{11})
	results := make([][]corpus.Hit, 8)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i], _ = s.Search(t.Context(), q) })
	}
	group.Wait()
	want := search(t, s, q)
	for _, got := range results {
		if len(got) != q.Limit || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestEmptyIndexAndCancelledSearch(t *testing.T) {
	s := NewSearcher(nil, nil)
	wantKeys(t, s, corpus.Query{Text: `"any" thing`, Fuzzy: true, Vectors: inText(unit(1))})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Search(ctx, corpus.Query{Text: "a", Limit: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
