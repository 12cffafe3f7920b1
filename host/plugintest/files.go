package plugintest

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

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

func (h *harness) inputOf(ctx context.Context, file sdk.File) (sdk.Input, error) {
	picture := pictureOf(file)
	if strings.HasPrefix(picture.MediaType, "image/") {
		return sdk.Input{Image: &picture}, nil
	}
	doc, err := h.documentOf(ctx, file)
	return sdk.Input{Text: doc.Text}, err
}

// documentOf returns the first document that the stock loaders find in a file. One of an unknown type is read as text.
func (h *harness) documentOf(ctx context.Context, file sdk.File) (sdk.Document, error) {
	var stock []*subject
	for i := range h.Stock {
		stock = append(stock, h.subjectsOf(&h.Stock[i], &h.Stock[i].Description)...)
	}
	at := slices.IndexFunc(stock, func(s *subject) bool { return s.reads(file.Name) })
	if at < 0 {
		at = slices.IndexFunc(stock, func(s *subject) bool { return s.String() == "loader/text" })
	}
	if at < 0 {
		return sdk.Document{}, fmt.Errorf("there is no stock loader to read %s", file.Name)
	}
	loader := stock[at]
	if err := loader.configure(nil); err != nil {
		return sdk.Document{}, err
	}

	docs, err := callOne(ctx, loader, load, file)
	docs = slices.DeleteFunc(docs, func(d sdk.Document) bool { return d.Part != nil })
	var doc sdk.Document
	if len(docs) > 0 {
		doc = docs[0]
	}
	doc.Name = file.Name
	return doc, err
}

// hitsOf makes a hit of each of the first paragraphs, all with the same score.
func (s *subject) hitsOf(source string, doc sdk.Document) (hits []sdk.Candidate) {
	const maxHits = 30
	for paragraph := range strings.SplitSeq(doc.Text, "\n\n") {
		paragraph = strings.TrimSpace(paragraph)
		if paragraph != "" && len(hits) < maxHits {
			hits = append(hits, s.hit(sdk.Candidate{
				Text: paragraph, Source: source, Title: doc.Title, Metadata: doc.Metadata,
				Modified: time.Now(), Score: 0.5,
			}))
		}
	}
	return hits
}

// hit completes a candidate as the host would.
func (s *subject) hit(c sdk.Candidate) sdk.Candidate {
	c.ContentType = "text"
	c.Scores = map[string]float64{}
	for _, name := range s.needs {
		c.Scores[name] = c.Score
	}
	return c
}
