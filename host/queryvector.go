package host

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
func (e *Engine) queryVectors(ctx context.Context, s settings.Snapshot, req SearchRequest, forPictures sdk.Input, reply *SearchReply) (_ map[string][]float32, err error) {
	vectors := map[string][]float32{}
	if req.Query != "" {
		vectors[corpus.TextSpace], err = e.queryVector(ctx, s, req, reply)
	}
	if s.Counts.Pictures > 0 {
		vectors[corpus.CaptionSpace] = vectors[corpus.TextSpace]
	}
	if err == nil {
		vectors[corpus.ImageSpace], err = e.pictureVector(ctx, s, forPictures, reply)
	}
	maps.DeleteFunc(vectors, func(_ string, v []float32) bool { return v == nil })
	return vectors, err
}

// queryVector embeds the query with the stored model. It returns nil, and warns,
// if the search has to do without.
func (e *Engine) queryVector(ctx context.Context, s settings.Snapshot, req SearchRequest, reply *SearchReply) ([]float32, error) {
	keywordOnly := func(reason string) ([]float32, error) {
		reply.warn("keyword search only: %s", reason)
		return nil, ctx.Err()
	}
	switch {
	case s.Counts.Chunks == 0:
		return nil, nil
	case s.Config.Embedder.Plugin() == config.NoEmbedder:
		if req.Mode == "" {
			return nil, nil
		}
		return keywordOnly("this database was made without an embedder")
	case s.Counts.Embedded == 0 && s.Settings.NoModel != "":
		return keywordOnly(s.Settings.NoModel + " (a later ingest or sync fills in the vectors)")
	case s.Counts.Embedded == 0:
		return keywordOnly("the documents have no vectors yet; an ingest or sync fills them in once the model is there")
	}
	vector, err := e.embedQuery(ctx, s, s.Config.Embedder, corpus.TextSpace, sdk.Input{Text: req.Query}, reply, "keyword search only")
	if missing := s.Counts.Chunks - s.Counts.Embedded; missing > 0 && vector != nil {
		reply.warn("%d of %d chunks (%d%%) have no vector yet and are found by keyword only; an ingest or sync fills them in",
			missing, s.Counts.Chunks, 100*missing/s.Counts.Chunks)
	}
	return vector, err
}

// pictureVector embeds a query in the space of pictures. It returns nil, and warns, if the search has to do without.
func (e *Engine) pictureVector(ctx context.Context, s settings.Snapshot, query sdk.Input, reply *SearchReply) ([]float32, error) {
	_, known := s.Settings.Models[corpus.ImageSpace]
	if s.Counts.Pictures == 0 || s.Config.Mode != config.Multimodal || s.Config.ImageEmbedder.Plugin() == config.NoEmbedder {
		return nil, nil
	} else if !known {
		reply.warn("pictures are found by their captions only; an ingest or sync adds their vectors once %s can be had", settings.ReportedModel(s.Config))
		return nil, nil
	}
	return e.embedQuery(ctx, s, s.Config.ImageEmbedder, corpus.ImageSpace, query, reply, "pictures are found by their captions only")
}

// embedQuery returns nil if the model cannot be used, with a warning that starts with the consequence. Only a model other than the stored one is an error.
func (e *Engine) embedQuery(ctx context.Context, s settings.Snapshot, embedder config.Stage, space string, query sdk.Input, reply *SearchReply, consequence string) ([]float32, error) {
	var embeddings []sdk.Embedding
	var model sdk.Model
	stage, err := s.Plugins.Resolve(sdk.KindEmbedder, embedder)
	if err == nil {
		reply.warn("%s", stage.Warning)
		model, err = s.Plugins.Ready(ctx, stage, !e.serving)
	}
	if err == nil {
		if err := stages.Mismatch(s.Settings.Models[space], model); err != nil {
			return nil, err
		}
		if embeddings, err = s.Plugins.Embed(ctx, stage.Plugin, sdk.Query, model.Dimensions, []sdk.Input{query}); err == nil {
			err = embeddings[0].Err
		}
	}
	if err != nil {
		reply.warn("%s: %s", consequence, fault.Explain(err))
		return nil, ctx.Err()
	}
	return stages.Centre(embeddings[0].Windows), nil
}
