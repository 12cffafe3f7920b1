// Package rank finds tools with the engine's own index: each is a document of one chunk.
package rank

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Group is one server's tools. Their vectors are kept on disk under Key, unless that is empty.
type Group struct {
	Key   string
	Tools []Tool
}

// Set is some tools, which are indexed at their first search. It is safe for concurrent use.
type Set struct {
	model  *Model
	groups []Group
	// building is a lock that a cancelled search can stop waiting for.
	building chan struct{}
	built    atomic.Pointer[built]
}

type built struct {
	*index.Searcher
	// model is "" if it has no vectors.
	model string
}

// NewSet does no work yet.
func NewSet(model *Model, groups []Group) *Set {
	return &Set{model: model, groups: groups, building: make(chan struct{}, 1)}
}

// Hit is a tool, by its place among those of all the groups.
type Hit struct {
	Index int
	// Score lies in 0 to 1, on the scale of a cosine: unrelated text is near 0.
	Score float64
}

// Search returns the best tools first. If it had to do with keywords alone, noModel says why.
func (s *Set) Search(ctx context.Context, text string, limit int) (hits []Hit, noModel string, err error) {
	q := corpus.Query{Text: clip(text), Fuzzy: true, Limit: limit, Explain: true}
	model, vector, err := s.model.query(ctx, q.Text)
	var b *built
	if err == nil {
		q.Vectors = map[string][]float32{corpus.TextSpace: vector}
		b, err = s.index(ctx, &model)
	}
	if err != nil {
		q.Vectors, noModel = nil, fault.Explain(err)
		if b, err = s.index(ctx, nil); err != nil {
			return nil, "", err
		}
	}
	found, err := b.Search(ctx, q)
	runtime.KeepAlive(b)
	most := 1.0
	for _, h := range found {
		// A passage's calibrated score is too strict here: a request is seldom in its tool's words.
		relevance := h.Parts["relevance"]
		if q.Vectors == nil {
			relevance = math.Sqrt(relevance)
		}
		most = min(most, max(0, math.Round(relevance*1e4)/1e4))
		hits = append(hits, Hit{int(h.Key) - 1, most})
	}
	return hits, noModel, err
}

// index returns one that has the model's vectors, or any if model is nil.
func (s *Set) index(ctx context.Context, model *sdk.Model) (*built, error) {
	select {
	case s.building <- struct{}{}:
		defer func() { <-s.building }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if b := s.built.Load(); b != nil && (model == nil || b.model == model.ID) {
		return b, nil
	}
	b := new(built)
	var docs []*corpus.Document
	for _, g := range s.groups {
		vectors := make([][]float32, len(g.Tools))
		if model != nil {
			var err error
			if vectors, err = s.model.vectors(ctx, *model, g); err != nil {
				return nil, err
			}
			b.model = model.ID
		}
		boilerplate := g.boilerplate()
		for i, t := range g.Tools {
			docs = append(docs, t.document(len(docs)+1, vectors[i], boilerplate))
		}
	}
	if err := b.write(ctx, docs); err != nil {
		return nil, err
	}
	s.built.Store(b)
	return b, nil
}

// write maps a temporary segment until b is no longer used.
func (b *built) write(ctx context.Context, docs []*corpus.Document) error {
	dir, err := os.MkdirTemp("", "anole-tools-")
	if err != nil {
		return err
	}
	remove := func() { _ = os.RemoveAll(dir) }
	defer remove() // the map outlives the file, except on Windows
	// One description is too short to tell its language by.
	var sample strings.Builder
	for _, doc := range docs {
		sample.WriteString(doc.Text[:min(len(doc.Text), 200)])
	}
	path := filepath.Join(dir, "tools")
	w, err := index.Create(path, index.Options{Language: analysis.Detect(sample.String()).Name()})
	if err != nil {
		return err
	}
	for _, doc := range docs {
		_ = w.Add(doc) // Finish returns the same error
	}
	if err := w.Finish(ctx); err != nil {
		return err
	}
	segment, err := index.Open(path)
	if err != nil {
		return err
	}
	b.Searcher = index.NewSearcher([]*index.Segment{segment}, nil)
	runtime.AddCleanup(b, func(s *index.Segment) {
		_ = s.Close()
		remove()
	}, segment)
	return nil
}
