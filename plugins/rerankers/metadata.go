// Package rerankers has the stock rerankers that need no model of their own. [Metadata] matches the query
// against a document's names, and [Hybrid] and [TextDerived] build on the scores of other rerankers.
package rerankers

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

const metadataName = "metadata"

// The parts of a metadata score, each of which is also the setting of its weight.
const (
	fileName    = "file_name"
	title       = "title"
	tags        = "tags"
	contentType = "content_type"
)

// typeWords are what a query calls each kind of content, besides its own name.
var typeWords = map[string]string{
	"image": "picture photo photograph screenshot diagram figure drawing",
	"pptx":  "slides presentation deck powerpoint",
	"odp":   "slides presentation deck",
	"xlsx":  "spreadsheet sheet workbook excel",
	"ods":   "spreadsheet sheet workbook",
	"csv":   "spreadsheet",
	"epub":  "book ebook",
}

// Metadata returns the reranker that favours documents named after the query.
func Metadata() sdk.Reranker {
	weight := func(name, what string, value float64) sdk.Setting {
		return sdk.Setting{
			Name: name, Type: sdk.Number, Default: value, Range: []float64{0, 10},
			Description: "What a full match of " + what + " adds to a hit's log odds.",
		}
	}
	return sdk.Reranker{
		Info: sdk.Info{
			Name:        metadataName,
			Description: "Favours documents whose file name, title, tags or content type match the query.",
			Settings: []sdk.Setting{
				weight(fileName, "the file's name", 1), weight(title, "the title", 1),
				weight(tags, "a tag", 1), weight(contentType, "the content type", 1),
			},
		},
		Rerank: byMetadata,
	}
}

func byMetadata(settings sdk.Settings, search sdk.Search, candidates []sdk.Candidate) ([]sdk.Score, error) {
	query := wordsOf(search.Query)
	scores := make([]sdk.Score, len(candidates))
	// Most hits share their document with others, and its names need matching only once.
	type documentKey struct{ source, title, contentType, tags string }
	partsByDocument := map[documentKey]map[string]float64{}
	for i, c := range candidates {
		allTags := strings.Join(sdk.Settings(c.Metadata).Strings(tags), "\x00")
		document := documentKey{c.Source, c.Title, c.ContentType, allTags}
		parts := partsByDocument[document]
		if parts == nil {
			parts = matchNames(query, c)
			partsByDocument[document] = parts
		}
		boost := 0.0
		for _, part := range []string{fileName, title, tags, contentType} {
			boost += settings.Float(part) * parts[part]
		}
		// Multiplying the odds keeps a hit that has nothing to do with the query low.
		boosted := c.Score * math.Exp(boost)
		scores[i] = sdk.Score{Value: min(1, boosted/(boosted+(1-c.Score))), Parts: parts}
	}
	return scores, nil
}

// matchNames scores a document's file name, title, tags and content type against a query, each from 0 to 1.
func matchNames(query []string, c sdk.Candidate) map[string]float64 {
	name := path.Base(c.Source)
	extension := path.Ext(name)
	parts := map[string]float64{
		fileName:    agreement(query, wordsOf(strings.TrimSuffix(name, extension))),
		title:       agreement(query, wordsOf(c.Title)),
		tags:        0,
		contentType: 0,
	}
	for _, tag := range sdk.Settings(c.Metadata).Strings(tags) {
		parts[tags] = max(parts[tags], shareFound(wordsOf(tag), query))
	}
	// Nearly everything is text, so that word asks for nothing.
	kind := c.ContentType
	if kind != "text" && shareFound(wordsOf(kind+" "+extension+" "+typeWords[kind]), query) > 0 {
		parts[contentType] = 1
	}
	return parts
}

// agreement is 1 if a name and a query have the same words. A long query that
// holds a whole name scores more than one that shares a word with a long name.
func agreement(query, name []string) float64 {
	return shareFound(name, query) * math.Sqrt(shareFound(query, name))
}

// shareFound returns the share of the words that are among the others, in any form.
func shareFound(words, others []string) float64 {
	n := 0
	for _, word := range words {
		if slices.ContainsFunc(others, func(other string) bool { return haveSameStem(word, other) }) {
			n++
		}
	}
	return float64(n) / float64(max(1, len(words)))
}
