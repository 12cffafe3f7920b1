package rank

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/corpus"
)

// keywordIndex is the engine's own index, in which each tool is a document of one chunk.
type keywordIndex struct{ searcher *index.Searcher }

// newKeywordIndex writes the tools to a temporary segment, which stays mapped until the index is garbage-collected.
func newKeywordIndex(ctx context.Context, groups []Group, language *analysis.Language) (*keywordIndex, error) {
	dir, err := os.MkdirTemp("", "anole-tools-")
	if err != nil {
		return nil, err
	}
	remove := func() { _ = os.RemoveAll(dir) }
	defer remove() // The map outlives the file, except on Windows.
	path := filepath.Join(dir, "tools")
	w, err := index.Create(path, index.Options{Language: language.Name()})
	if err != nil {
		return nil, err
	}
	key := 0
	for _, g := range groups {
		boilerplate := g.boilerplate()
		for _, t := range g.Tools {
			key++
			_ = w.Add(t.document(key, boilerplate)) // Finish returns the same error.
		}
	}
	err = w.Finish(ctx)
	if err != nil {
		return nil, err
	}
	segment, err := index.Open(path)
	if err != nil {
		return nil, err
	}
	k := &keywordIndex{index.NewSearcher([]*index.Segment{segment}, nil)}
	runtime.AddCleanup(k, func(s *index.Segment) {
		_ = s.Close()
		remove()
	}, segment)
	return k, nil
}

// search returns the tools that match a text. A score is the tool's share of the most that the text's words could
// score.
func (k *keywordIndex) search(ctx context.Context, text string, limit int) (hits []Hit, _ error) {
	found, err := k.searcher.Search(ctx, corpus.Query{Text: text, Fuzzy: true, Limit: limit, Explain: true})
	runtime.KeepAlive(k)
	for _, h := range found {
		hits = append(hits, Hit{int(h.Key) - 1, max(0, h.Parts["relevance"])})
	}
	return hits, err
}
