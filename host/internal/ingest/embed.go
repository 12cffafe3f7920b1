package ingest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// Two small calls at a time keep every core busy while a reply is on its way,
// and keep each call far from its deadline.
const (
	callSize  = 32
	callsOpen = 2
)

// vectorizer is the stage that gives chunks their vectors.
type vectorizer struct {
	*Run
	stage *stages.Stage // nil when there is no embedder to use
	// model is the stored model, or else the embedder's, once it has said.
	model *sdk.Model
	// earlier is the previous batch's work, which may not be committed yet.
	earlier map[corpus.InputHash]*work
}

// work is one distinct input to the model.
type work struct {
	input   sdk.Input
	vectors [][]float32
	err     error
}

func (r *Run) newVectorizer() *vectorizer {
	v := &vectorizer{Run: r, stage: r.embedder()}
	if stored, ok := r.State.Settings.Models[corpus.TextSpace]; ok {
		v.model = &stored
	}
	return v
}

// inputOf is what the model reads for a chunk. It has nothing of the file's
// name, so that a rename or a copy embeds nothing.
func inputOf(doc *corpus.Document, c *corpus.Chunk) sdk.Input {
	path := c.Headings
	if doc.Title != "" && !slices.Contains(path, doc.Title) {
		path = append([]string{doc.Title}, path...)
	}
	return sdk.Input{Context: strings.Join(path, " > "), Text: doc.Text[c.Start:c.End]}
}

func hashOf(model *sdk.Model, in sdk.Input) corpus.InputHash {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%s", model.ID, in.Context, in.Text))
	return corpus.InputHash(sum[:len(corpus.InputHash{})])
}

// add embeds what a batch lacks. Without a model the chunks go on without
// vectors, to be found by keyword until a later run fills them in.
func (v *vectorizer) add(ctx context.Context, b *batch) error {
	if !slices.ContainsFunc(b.items, func(it *item) bool { return len(it.docs) > 0 }) {
		return nil
	}
	if v.model == nil {
		if ready, err := v.ready(ctx); !ready {
			return err
		}
	}
	type need struct {
		of    *item
		chunk *corpus.Chunk
		hash  corpus.InputHash
		space string
	}
	var needs []need
	all := map[corpus.InputHash]*work{}
	for _, it := range b.items {
		for _, doc := range it.docs {
			space := corpus.TextSpace
			if doc.Picture != nil {
				space = corpus.CaptionSpace
			}
			for i := range doc.Chunks {
				in := inputOf(doc, &doc.Chunks[i])
				hash := hashOf(v.model, in)
				if all[hash] == nil {
					all[hash] = &work{input: in}
				}
				needs = append(needs, need{it, &doc.Chunks[i], hash, space})
			}
		}
	}
	missing, err := v.reuse(ctx, all)
	if err == nil && len(missing) > 0 {
		b.embedded, err = v.embed(ctx, missing)
	}
	if err != nil {
		return err
	}
	for _, n := range needs {
		n.chunk.Embeddings = slices.DeleteFunc(n.chunk.Embeddings, isOfText)
		switch w := all[n.hash]; {
		case w.vectors != nil:
			n.chunk.Embeddings = append(n.chunk.Embeddings, corpus.Embedding{Space: n.space, Input: n.hash, Vectors: w.vectors})
			b.model = v.model
		case w.err != nil && n.of.outcome == restored:
			n.of.unembedded = w.err
		case w.err != nil:
			n.of.fail(problem(w.err))
		}
	}
	v.earlier = all
	return nil
}

// ready reports whether the embedder can be called now. Only a reason to stop
// the whole run is an error.
func (v *vectorizer) ready(ctx context.Context) (bool, error) {
	if v.stage == nil {
		return false, nil
	}
	model, err := v.Plugins.Ready(ctx, v.stage, v.Patient)
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case errors.Is(err, stages.ErrDownloading):
		return false, nil
	case err != nil:
		v.stage, v.noModel = nil, err
		return false, nil
	case v.model == nil:
		v.model = &model
	}
	err = stages.Mismatch(*v.model, model)
	return err == nil, err
}

// reuse fills in the vectors that exist already and returns the work that remains.
func (v *vectorizer) reuse(ctx context.Context, all map[corpus.InputHash]*work) (missing []*work, err error) {
	for hash, w := range all {
		if done := v.earlier[hash]; done != nil {
			w.vectors = done.vectors
		}
	}
	for _, db := range []backend.Viewer{v.out, v.reusable} {
		if db == nil {
			continue
		}
		err := db.View(ctx, func(db backend.Reader) (err error) {
			err = db.Prefetch(backend.Wanted{Inputs: slices.Collect(maps.Keys(all))})
			for hash, w := range all {
				if w.vectors == nil && err == nil {
					w.vectors, err = db.Vectors(hash)
				}
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	for _, w := range all {
		if w.vectors == nil {
			missing = append(missing, w)
		}
	}
	// Longest first, so that the cores finish the batch together.
	slices.SortFunc(missing, func(a, b *work) int { return len(b.input.Text) - len(a.input.Text) })
	return missing, nil
}

// embed calls the model and returns how many inputs it embedded.
func (v *vectorizer) embed(ctx context.Context, missing []*work) (count int, err error) {
	if ready, err := v.ready(ctx); !ready {
		return 0, err
	}
	g, calls := errgroup.WithContext(ctx)
	g.SetLimit(callsOpen)
	for group := range slices.Chunk(missing, callSize) {
		g.Go(func() error { return v.call(calls, group) })
	}
	if err := g.Wait(); ctx.Err() != nil {
		return 0, ctx.Err()
	} else if err != nil {
		v.stage, v.noModel = nil, err
	}
	for _, w := range missing {
		count += min(1, len(w.vectors))
	}
	return count, nil
}

func (v *vectorizer) call(ctx context.Context, group []*work) error {
	inputs := make([]sdk.Input, len(group))
	for i, w := range group {
		inputs[i] = w.input
	}
	results, err := v.Plugins.Embed(ctx, v.stage.Plugin, sdk.Passage, v.model.Dimensions, inputs)
	for i, result := range results {
		group[i].err = result.Err
		for _, window := range result.Windows {
			group[i].vectors = append(group[i].vectors, window.Vector)
		}
	}
	return err
}
