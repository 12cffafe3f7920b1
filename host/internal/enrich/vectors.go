package enrich

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

const (
	// Two small calls at a time keep every core busy while a reply is on its way,
	// and keep each call far from its deadline.
	callSize      = 32
	parallelCalls = 2
	// smallAddition is how many texts of new files a run embeds before it commits them. That many take a small model a
	// few seconds.
	smallAddition = 512
)

// vectors gives chunks their vectors from the embedding model for text.
type vectors struct {
	model
	// allowance is how many more texts of new files [vectors.embedFresh] may embed.
	allowance int
	// recent has the previous batch's inputs, whose vectors may not be committed yet.
	recent map[corpus.InputHash]*input
}

// input is one distinct text for the model, and the chunks that have it.
type input struct {
	sdk.Input
	hash    corpus.InputHash
	chunks  []ownedChunk
	vectors [][]float32
	err     error
}

type ownedChunk struct {
	*corpus.Chunk
	file      *File
	isCaption bool
}

// Survey implements [Enricher].
func (v *vectors) Survey(_ context.Context, now settings.Snapshot) (*Work, error) {
	if v.stage == nil || now.Counts.Embedded == now.Counts.Chunks {
		return nil, nil
	}
	return &Work{Task: "embedding", Unit: "chunks", Left: func(f *backend.File) int { return f.Unembedded }}, nil
}

// textVectors leaves out the files with pictures, whose words are not final until they have their captions.
type textVectors struct{ *vectors }

// Survey implements [Enricher].
func (t textVectors) Survey(ctx context.Context, now settings.Snapshot) (*Work, error) {
	work, err := t.vectors.Survey(ctx, now)
	if work == nil || now.Counts.Pictures == 0 {
		return nil, err // Without pictures, the later pass does it all.
	}
	work.Left = func(f *backend.File) int {
		if f.Pictures > 0 {
			return 0
		}
		return f.Unembedded
	}
	return work, nil
}

// Enrich implements [Enricher].
func (v *vectors) Enrich(ctx context.Context, b *Batch) error {
	missing, err := v.reuse(ctx, b)
	if err != nil {
		return err
	}
	return v.embed(ctx, b, missing)
}

// embedFresh gives the chunks of newly loaded files the vectors that exist. If the model is at hand, it also embeds
// those of edited files, which would otherwise be without vectors for a while, and those of new files up to the
// allowance.
func (v *vectors) embedFresh(ctx context.Context, b *Batch) error {
	if v.identity == nil && v.allowance > 0 {
		ready, err := v.prepareIfPresent(ctx)
		if !ready {
			return err
		}
	}
	missing, err := v.reuse(ctx, b)
	if err != nil {
		return err
	}
	// A picture's text is not embedded yet, because its caption is still to come.
	missing = slices.DeleteFunc(missing, func(in *input) bool { return in.chunks[0].isCaption })
	edited := slices.DeleteFunc(slices.Clone(missing), func(in *input) bool {
		return !slices.ContainsFunc(in.chunks, func(c ownedChunk) bool { return c.file.HadVectors })
	})
	added := len(missing) - len(edited)
	v.allowance = max(v.allowance-added, -1)
	if v.allowance < 0 {
		missing = edited
	}
	if len(missing) == 0 {
		return nil
	}
	ready, err := v.prepareIfPresent(ctx)
	if !ready {
		return err
	}
	return v.embed(ctx, b, missing)
}

// prepareIfPresent loads the model unless it has yet to be downloaded. Keyword search should not wait for that.
func (v *vectors) prepareIfPresent(ctx context.Context) (ready bool, err error) {
	ready, err = v.Prepare(ctx, false)
	if errors.Is(err, stages.ErrDownloading) {
		return false, nil
	}
	return ready, err
}

// reuse gives chunks the vectors that exist for their text, and returns the inputs that are still missing.
func (v *vectors) reuse(ctx context.Context, b *Batch) (missing []*input, err error) {
	if v.identity == nil {
		return nil, nil
	}
	inputs := v.inputsOf(b)
	stored, err := v.stores.storedVectors(ctx, slices.Collect(maps.Keys(inputs)))
	if err != nil {
		return nil, err
	}
	for hash, in := range inputs {
		in.vectors = stored[hash]
		earlier := v.recent[hash]
		if earlier != nil && in.vectors == nil {
			in.vectors = earlier.vectors
		}
		if in.vectors == nil {
			missing = append(missing, in)
		} else {
			v.attach(b, in)
		}
	}
	v.recent = inputs
	return missing, nil
}

// inputsOf returns the distinct inputs of the chunks that have no vector.
func (v *vectors) inputsOf(b *Batch) map[corpus.InputHash]*input {
	inputs := map[corpus.InputHash]*input{}
	for _, f := range b.Files {
		for _, doc := range f.Documents {
			for i := range doc.Chunks {
				chunk := &doc.Chunks[i]
				if slices.ContainsFunc(chunk.Embeddings, isOfText) {
					continue
				}
				text := inputOf(doc, chunk)
				hash := v.hashOf(text)
				if inputs[hash] == nil {
					inputs[hash] = &input{Input: text, hash: hash}
				}
				inputs[hash].chunks = append(inputs[hash].chunks, ownedChunk{chunk, f, doc.Picture != nil})
			}
		}
	}
	return inputs
}

// inputOf is what the model reads for a chunk. It has nothing of the file's
// name, so that a rename or a copy embeds nothing.
func inputOf(doc *corpus.Document, c *corpus.Chunk) sdk.Input {
	path := c.Headings
	if doc.Title != "" && !slices.Contains(path, doc.Title) {
		path = append([]string{doc.Title}, path...)
	}
	above := strings.Join(path, " > ")
	for line := range strings.Lines(doc.Text[c.TableHeader.Start:c.TableHeader.End]) {
		// The line of dashes under a table's header is left out, as it would cost a token for each dash.
		if strings.Trim(line, "|+-=: \n") != "" {
			above = strings.TrimSpace(above + "\n" + line)
		}
	}
	return sdk.Input{Context: above, Text: doc.Text[c.Start:c.End]}
}

// attach gives an input's vectors to its chunks.
func (v *vectors) attach(b *Batch, in *input) {
	for _, chunk := range in.chunks {
		embedding := corpus.Embedding{Space: corpus.TextSpace, Input: in.hash, Vectors: in.vectors}
		if chunk.isCaption {
			embedding.Space = corpus.CaptionSpace
		}
		chunk.Embeddings = append(chunk.Embeddings, embedding)
		chunk.file.Changed = true
	}
	b.madeBy(corpus.TextSpace, *v.identity)
}

// embed calls the model. If that fails as a whole, the run goes on without it.
func (v *vectors) embed(ctx context.Context, b *Batch, inputs []*input) error {
	if v.stage == nil {
		return nil
	}
	// The longest go first, so that the cores finish the batch together.
	slices.SortFunc(inputs, func(a, b *input) int { return len(b.Text) - len(a.Text) })
	calls, callCtx := errgroup.WithContext(ctx)
	calls.SetLimit(parallelCalls)
	for group := range slices.Chunk(inputs, callSize) {
		calls.Go(func() error { return v.call(callCtx, group) })
	}
	err := calls.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		v.giveUp(err)
	}

	for _, in := range inputs {
		if in.vectors != nil {
			v.attach(b, in)
			in.chunks[0].file.Embedded++
		}
		for _, chunk := range in.chunks {
			chunk.file.Err = cmp.Or(chunk.file.Err, in.err)
		}
	}
	return nil
}

func (v *vectors) call(ctx context.Context, group []*input) error {
	texts := make([]sdk.Input, len(group))
	for i, in := range group {
		texts[i] = in.Input
	}
	results, err := v.plugins.Embed(ctx, v.stage.Plugin, sdk.Passage, v.identity.Dimensions, texts)
	for i, result := range results {
		if result.Err != nil {
			group[i].err = fmt.Errorf("some of it is found by keyword only: %w", result.Err)
		}
		for _, window := range result.Windows {
			group[i].vectors = append(group[i].vectors, window.Vector)
		}
	}
	return err
}
