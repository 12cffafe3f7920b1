package enrich

import (
	"context"
	"slices"

	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// pixels gives each picture a vector of its image, from the embedding model for pictures.
type pixels struct{ model }

// Survey implements [Enricher].
func (x *pixels) Survey(_ context.Context, now settings.Snapshot) (*Work, error) {
	if x.stage == nil || now.Counts.Pictures == 0 {
		return nil, nil
	}
	return pictureWork("embedding", func(f *backend.File) bool { return !f.Described.Embedded }), nil
}

// Enrich implements [Enricher].
func (x *pixels) Enrich(ctx context.Context, b *Batch) error {
	if err := x.reuse(ctx, b); err != nil {
		return err
	}
	pictures := lackingPixelVectors(b)
	if x.stage == nil || len(pictures) == 0 {
		return nil
	}

	inputs := make([]sdk.Input, len(pictures))
	for i, p := range pictures {
		inputs[i].Image = &p.Picture.Image
	}
	results, err := x.plugins.Embed(ctx, x.stage.Plugin, sdk.Passage, x.identity.Dimensions, inputs)
	if err != nil {
		x.giveUp(err)
		return ctx.Err()
	}
	for i, result := range results {
		if result.Err != nil {
			pictures[i].file.Err = result.Err
		} else {
			x.attach(b, pictures[i], [][]float32{result.Windows[0].Vector})
		}
	}
	b.summarise()
	return nil
}

// reuse gives pictures the vectors that exist for their pixels.
func (x *pixels) reuse(ctx context.Context, b *Batch) error {
	defer b.summarise()
	if x.identity == nil {
		return nil
	}
	pictures := lackingPixelVectors(b)
	var hashes []corpus.InputHash
	for _, p := range pictures {
		hashes = append(hashes, x.hashOfPixels(p))
	}
	stored, err := x.stores.storedVectors(ctx, slices.Clone(hashes))
	for i, p := range pictures {
		vectors := stored[hashes[i]]
		if vectors != nil {
			x.attach(b, p, vectors)
		}
	}
	return err
}

func lackingPixelVectors(b *Batch) []picture {
	return slices.DeleteFunc(b.pictures(), func(p picture) bool { return hasPixelVector(p.Document) })
}

func (x *pixels) hashOfPixels(p picture) corpus.InputHash {
	return x.hashOf(sdk.Input{Text: string(p.Picture.Data)})
}

func (x *pixels) attach(b *Batch, p picture, vectors [][]float32) {
	embedding := corpus.Embedding{Space: corpus.ImageSpace, Input: x.hashOfPixels(p), Vectors: vectors}
	p.Chunks[0].Embeddings = append(p.Chunks[0].Embeddings, embedding)
	p.file.Changed = true
	b.madeBy(corpus.ImageSpace, *x.identity)
}
