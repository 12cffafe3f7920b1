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
	if q.now.Counts.Pictures > 0 {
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
	case q.now.Counts.Chunks == 0:
		return nil, nil
	case q.now.Config.Embedder.Plugin() == config.NoEmbedder:
		if q.req.Mode == "" {
			return nil, nil
		}
		return keywordOnly("this database was made without an embedder")
	case q.now.Counts.Embedded == 0 && q.now.Settings.NoModel != "":
		return keywordOnly(q.now.Settings.NoModel + " (a later ingest or sync fills in the vectors)")
	case q.now.Counts.Embedded == 0:
		return keywordOnly("the documents have no vectors yet; an ingest or sync fills them in once the model is there")
	}
	vector, err := q.embedQuery(ctx, q.now.Config.Embedder, corpus.TextSpace, sdk.Input{Text: q.words}, "keyword search only")
	if missing := q.now.Counts.Chunks - q.now.Counts.Embedded; missing > 0 && vector != nil {
		q.reply.warn("%d of %d chunks (%d%%) have no vector yet and are found by keyword only; an ingest or sync fills them in",
			missing, q.now.Counts.Chunks, 100*missing/q.now.Counts.Chunks)
	}
	return vector, err
}

// pictureVector embeds a query in the space of pictures. It returns nil, and warns, if the search has to do without.
func (q *search) pictureVector(ctx context.Context, query sdk.Input) ([]float32, error) {
	_, known := q.now.Settings.Models[corpus.ImageSpace]
	isWanted := q.now.Config.Mode == config.Multimodal && q.now.Config.ImageEmbedder.Plugin() != config.NoEmbedder
	if q.now.Counts.Pictures == 0 || !isWanted {
		return nil, nil
	}
	if !known {
		q.reply.warn("pictures are found by their captions only; an ingest or sync adds their vectors once %s can be had",
			settings.ReportedModel(q.now.Config))
		return nil, nil
	}
	return q.embedQuery(ctx, q.now.Config.ImageEmbedder, corpus.ImageSpace, query, "pictures are found by their captions only")
}

// embedQuery returns nil if the model cannot be used, with a warning that starts with the consequence.
// Only a model other than the stored one is an error.
func (q *search) embedQuery(
	ctx context.Context, embedder config.Stage, space string, query sdk.Input, consequence string,
) ([]float32, error) {
	var embeddings []sdk.Embedding
	var model sdk.Model
	stage, err := q.now.Plugins.Resolve(sdk.KindEmbedder, embedder)
	if err == nil {
		q.reply.warn("%s", stage.Warning)
		model, err = q.now.Plugins.Ready(ctx, stage, q.Patient)
	}
	if err == nil {
		if err := stages.Mismatch(q.now.Settings.Models[space], model); err != nil {
			return nil, err
		}
		if embeddings, err = q.now.Plugins.Embed(ctx, stage.Plugin, sdk.Query, model.Dimensions, []sdk.Input{query}); err == nil {
			err = embeddings[0].Err
		}
	}
	if err != nil {
		q.reply.warn("%s: %s", consequence, fault.Explain(err))
		return nil, ctx.Err()
	}
	return stages.Centre(embeddings[0].Windows), nil
}
