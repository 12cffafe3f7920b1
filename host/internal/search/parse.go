package search

import (
	"context"
	"strings"

	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// parse works out the words and the vectors to search with. It calls plugins, which may be slow, so it runs before
// the view of the database in which the search is made.
func (q *search) parse(ctx context.Context) (err error) {
	q.words = q.req.Query
	q.query = corpus.Query{Fuzzy: q.snapshot.Config.Fulltext.Fuzzy, Explain: q.req.Explain}
	// An example picture is compared with other pictures by its pixels, and its caption joins the query's words.
	forPictures := sdk.Input{Text: q.req.Query}
	if q.req.Image != "" {
		forPictures.Text = ""
		forPictures.Image, err = q.examplePicture(ctx)
		if err != nil {
			return err
		}
	}

	switch {
	case q.req.SimilarTo != "":
		err = q.DB.View(ctx, q.exampleDocument)
	case q.reply.SearchMode != modeFulltext:
		q.query.Vectors, err = q.queryVectors(ctx, forPictures)
	}

	// The reply names the mode that really runs.
	switch {
	case len(q.query.Vectors) == 0:
		q.reply.SearchMode = modeFulltext
	case q.words == "":
		q.reply.SearchMode = modeVector
	}
	if q.reply.SearchMode != modeVector {
		q.query.Text = q.words
	}
	return err
}

// examplePicture reads the picture that a search is to match, and adds its caption to the words.
func (q *search) examplePicture(ctx context.Context) (_ *sdk.Image, err error) {
	if q.snapshot.Config.Mode != config.Multimodal {
		mismatch := fault.New(fault.ModeMismatch, "the database is in text mode, and cannot be searched with a picture")
		return nil, fault.Fix(mismatch, "Ingest with --mode multimodal first. Nothing is lost.")
	}
	data := q.req.ImageData
	if data == nil {
		data, err = q.ReadPicture(ctx, q.req.Image)
		if err != nil {
			return nil, err
		}
	}
	picture, err := q.snapshot.Plugins.LoadPicture(ctx, q.snapshot.Config, q.req.Image, data)
	if err != nil || q.snapshot.Config.Captioner.Plugin() == config.NoEmbedder {
		return picture, err
	}
	caption, err := q.caption(ctx, picture)
	if err != nil {
		q.reply.warn("the picture has no caption to search with: %s", fault.Explain(err))
	}
	q.words = strings.TrimSpace(q.words + "\n" + unquoted(caption))
	return picture, ctx.Err()
}

// unquoted keeps text that nobody typed as a query from being read as phrases.
var unquoted = strings.NewReplacer(`"`, " ", "“", " ", "”", " ", "„", " ").Replace

func (q *search) caption(ctx context.Context, picture *sdk.Image) (string, error) {
	stage, err := q.snapshot.Plugins.Resolve(sdk.KindCaptioner, q.snapshot.Config.Captioner)
	if err != nil {
		return "", err
	}
	if _, err := q.snapshot.Plugins.Ready(ctx, stage, q.Patient); err != nil {
		return "", err
	}
	captions, err := q.snapshot.Plugins.Caption(ctx, stage.Plugin, []sdk.Image{*picture})
	if err != nil {
		return "", err
	}
	return captions[0].Text, captions[0].Err
}

// exampleDocument searches with the stored vectors of the document or passage that hits are to be like.
// If the example has no vectors, or the search is by keywords alone, the start of its text becomes the query.
func (q *search) exampleDocument(db backend.Reader) error {
	const maxExampleBytes = 2000
	entry, span, err := citation.Resolve(db, q.Access, q.req.SimilarTo)
	if err != nil {
		return err
	}
	doc, err := db.Document(entry.Key)
	if err != nil {
		return err
	}
	chunks, text := doc.Chunks, doc.Text
	if span != nil {
		chunks = chunks[span.First : span.Last+1]
		text = text[span.Start:span.End]
	}
	q.example = entry

	bySpace := map[string][]sdk.Window{}
	for _, chunk := range chunks {
		for _, embedding := range chunk.Embeddings {
			for _, vector := range embedding.Vectors {
				bySpace[embedding.Space] = append(bySpace[embedding.Space], sdk.Window{Vector: vector})
			}
		}
	}
	if len(bySpace) == 0 || q.reply.SearchMode == modeFulltext {
		q.words = unquoted(corpus.Shorten(text, maxExampleBytes))
		q.query.Fuzzy = false
		return nil
	}
	q.query.Vectors = map[string][]float32{}
	for space, windows := range bySpace {
		q.query.Vectors[space] = stages.MeanVector(windows)
	}
	return nil
}
