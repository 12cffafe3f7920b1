package plugintest

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Output is what a plugin made of one input.
type Output struct {
	Plugin string   `json:"plugin"`
	Kind   sdk.Kind `json:"kind"`
	// Documents are a loader's. The other kinds make Pieces.
	Documents []Document `json:"documents,omitempty"`
	Pieces    []Piece    `json:"pieces,omitempty"`
	// Error is the plugin's refusal, or the host's account of its crash.
	Error string `json:"error,omitempty"`
	// Log is what the plugin printed, with any panic in full.
	Log string `json:"log,omitempty"`
}

// Document is an [sdk.Document] whose JSON includes the text.
type Document struct {
	sdk.Document
	Text string `json:"text"`
}

// Piece is a chunk, a window with its vector, a hit with its score, or a caption.
type Piece struct {
	Range  *sdk.Range `json:"range,omitempty"`
	Text   string     `json:"text"`
	Vector []float32  `json:"vector,omitempty"`
	*sdk.Score
}

// Run gives a file to one plugin. A chunker gets it as the stock text loader
// reads it, and a reranker gets its paragraphs as the hits for the query.
func Run(ctx context.Context, t Target, path, query string) (*Output, error) {
	file, err := readFile(path)
	if err != nil {
		return nil, err
	}
	b, err := open(ctx, t)
	if err != nil {
		return nil, err
	}
	defer b.workers.Close()
	s := b.subjects[0]
	if len(b.subjects) > 1 {
		return nil, fault.Invalid("Pick one with --plugin.", "the module has several plugins: %v", b.subjects)
	} else if s.kind == sdk.KindReranker && query == "" {
		return nil, fault.Invalid("Give one with --query.", "a reranker needs a query")
	}
	out := &Output{Plugin: s.info.Name, Kind: s.kind}
	if err = s.prepare(ctx, sdk.Fetch); err == nil {
		err = b.run(ctx, s, file, query, out)
	}
	if err != nil {
		out.Error = err.Error()
	}
	b.workers.Close() // so that all it printed has arrived
	out.Log = b.log.String()
	return out, ctx.Err()
}

func (b *bench) run(ctx context.Context, s *subject, file sdk.File, query string, out *Output) error {
	switch s.kind {
	case sdk.KindLoader:
		docs, err := alone(ctx, s, load, file)
		for _, d := range docs {
			out.Documents = append(out.Documents, Document{d, d.Text})
		}
		return err
	case sdk.KindCaptioner:
		text, err := alone(ctx, s, caption, pictureOf(file))
		if err == nil {
			out.Pieces = []Piece{{Text: text}}
		}
		return err
	case sdk.KindEmbedder:
		input, err := b.inputOf(ctx, file)
		if err != nil {
			return err
		}
		windows, err := alone(ctx, s, embed(sdk.Passage), input)
		for _, w := range windows {
			out.Pieces = append(out.Pieces, Piece{Range: &w.Range, Text: input.Text[w.Start:w.End], Vector: w.Vector})
		}
		return err
	}
	doc, err := b.documentOf(ctx, file)
	if err != nil {
		return err
	}
	if s.kind == sdk.KindChunker {
		ranges, err := alone(ctx, s, chunk, doc)
		for _, r := range ranges {
			out.Pieces = append(out.Pieces, Piece{Range: &r, Text: doc.Text[r.Start:r.End]})
		}
		return err
	}
	hits := s.hitsOf(file.Name, doc)
	results, err := rerank(sdk.Search{Query: query, Now: time.Now()})(ctx, s, hits)
	for i, r := range results {
		if r.refusal != nil {
			return r.refusal
		}
		out.Pieces = append(out.Pieces, Piece{Text: hits[i].Text, Score: &r.value})
	}
	return err
}

func readFile(path string) (sdk.File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return sdk.File{}, fault.Invalid("Give a file that you can read.", "%w", err)
	}
	return sdk.File{Name: filepath.ToSlash(path), Data: data}, nil
}

func pictureOf(file sdk.File) sdk.Image {
	return sdk.Image{MediaType: http.DetectContentType(file.Data), Data: file.Data}
}

func (b *bench) inputOf(ctx context.Context, file sdk.File) (sdk.Input, error) {
	if picture := pictureOf(file); strings.HasPrefix(picture.MediaType, "image/") {
		return sdk.Input{Image: &picture}, nil
	}
	doc, err := b.documentOf(ctx, file)
	return sdk.Input{Text: doc.Text}, err
}

// documentOf reads a file with the stock text loader.
func (b *bench) documentOf(ctx context.Context, file sdk.File) (sdk.Document, error) {
	module := b.stock(sdk.KindLoader, "text")
	if module == nil {
		return sdk.Document{}, fmt.Errorf("there is no stock text loader to read %s", file.Name)
	}
	docs, err := alone(ctx, &subject{workers: b.workers, plugin: supervisor.Plugin{Module: module, Name: "text"}}, load, file)
	if err != nil || len(docs) == 0 {
		return sdk.Document{}, err
	}
	return docs[0], nil
}

// hitsOf makes a hit of each paragraph, all with the same scores so far.
func (s *subject) hitsOf(source string, doc sdk.Document) (hits []sdk.Candidate) {
	for paragraph := range strings.SplitSeq(doc.Text, "\n\n") {
		if paragraph = strings.TrimSpace(paragraph); paragraph != "" && len(hits) < 30 {
			hits = append(hits, s.hit(sdk.Candidate{Text: paragraph, Source: source, Title: doc.Title, Metadata: doc.Metadata, Modified: time.Now(), Score: 0.5}))
		}
	}
	return hits
}

// hit completes a candidate as the host would.
func (s *subject) hit(c sdk.Candidate) sdk.Candidate {
	c.ContentType, c.Scores = "text", map[string]float64{}
	for _, name := range s.needs {
		c.Scores[name] = c.Score
	}
	return c
}
