package search

import (
	"context"
	"maps"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// queryVectors embeds a query in each space that can be searched now.
func (q *search) queryVectors(ctx context.Context, forPictures sdk.Input) (_ map[string][]float32, err error) {
	vectors := map[string][]float32{}
	if q.words != "" {
		vectors[corpus.TextSpace], err = q.queryVector(ctx)
	}
	if q.snapshot.Counts.Pictures > 0 {
		vectors[corpus.CaptionSpace] = vectors[corpus.TextSpace]
	}
	if err == nil {
		vectors[corpus.ImageSpace], err = q.pictureVector(ctx, forPictures)
	}
	maps.DeleteFunc(vectors, func(_ string, v []float32) bool { return v == nil })
	return vectors, err
}

// queryVector embeds the query with the stored model. It returns nil, and warns,
// if the search has to do without.
func (q *search) queryVector(ctx context.Context) ([]float32, error) {
	keywordOnly := func(reason string) ([]float32, error) {
		q.reply.warn("keyword search only: %s", reason)
		return nil, ctx.Err()
	}
	switch {
	case q.snapshot.Counts.Chunks == 0:
		return nil, nil
	case q.snapshot.Config.Embedder.Plugin() == config.NoEmbedder:
		if q.req.Mode == "" {
			return nil, nil
		}
		return keywordOnly("this database was made without an embedder")
	case q.snapshot.Counts.Embedded == 0 && q.snapshot.Settings.NoModel != "":
		return keywordOnly(q.snapshot.Settings.NoModel + " (a later ingest or sync fills in the vectors)")
	case q.snapshot.Counts.Embedded == 0:
		return keywordOnly("the documents have no vectors yet; an ingest or sync fills them in once the model is there")
	}

	query := sdk.Input{Text: q.words}
	vector, err := q.embedQuery(ctx, q.snapshot.Config.Embedder, corpus.TextSpace, query, "keyword search only")
	chunks := q.snapshot.Counts.Chunks
	missing := chunks - q.snapshot.Counts.Embedded
	if missing > 0 && vector != nil {
		q.reply.warn("%d of %d chunks (%d%%) have no vector yet and are found by keyword only; "+
			"an ingest or sync fills them in", missing, chunks, 100*missing/chunks)
	}
	return vector, err
}

// pictureVector embeds a query in the space of pictures. It returns nil, and warns, if the search has to do without.
func (q *search) pictureVector(ctx context.Context, query sdk.Input) ([]float32, error) {
	const captionsOnly = "pictures are found by their captions only"
	_, known := q.snapshot.Settings.Models[corpus.ImageSpace]
	c := q.snapshot.Config
	isWanted := c.Mode == config.Multimodal && c.ImageEmbedder.Plugin() != config.NoEmbedder
	if q.snapshot.Counts.Pictures == 0 || !isWanted {
		return nil, nil
	}
	if !known {
		q.reply.warn("%s; an ingest or sync adds their vectors once %s can be had",
			captionsOnly, settings.ReportedModel(q.snapshot.Config))
		return nil, nil
	}
	return q.embedQuery(ctx, q.snapshot.Config.ImageEmbedder, corpus.ImageSpace, query, captionsOnly)
}

// embedQuery returns nil if the model cannot be used, with a warning that starts with the consequence.
// Only a model other than the stored one is an error.
func (q *search) embedQuery(
	ctx context.Context, embedder config.Stage, space string, query sdk.Input, consequence string,
) ([]float32, error) {
	doWithout := func(err error) ([]float32, error) {
		q.reply.warn("%s: %s", consequence, fault.Explain(err))
		return nil, ctx.Err()
	}
	stage, err := q.snapshot.Plugins.Resolve(sdk.KindEmbedder, embedder)
	if err != nil {
		return doWithout(err)
	}
	q.reply.warn("%s", stage.Warning)
	model, err := q.snapshot.Plugins.Ready(ctx, stage, q.Patient)
	if err != nil {
		return doWithout(err)
	}
	if err := stages.Mismatch(q.snapshot.Settings.Models[space], model); err != nil {
		return nil, err
	}

	embeddings, err := q.snapshot.Plugins.Embed(ctx, stage.Plugin, sdk.Query, model.Dimensions, []sdk.Input{query})
	if err != nil {
		return doWithout(err)
	}
	if embeddings[0].Err != nil {
		return doWithout(embeddings[0].Err)
	}
	return stages.MeanVector(embeddings[0].Windows), nil
}
