package plugintest

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/sdk"
)

func (e *exam) chunker(ctx context.Context) {
	u := suite[sdk.Document, []sdk.Range]{call: chunk, same: slices.Equal[[]sdk.Range], ifUnsteady: Failed,
		ordinary: e.documents(ctx), odd: oddDocuments()}
	if !u.run(ctx, e) {
		return
	}
	u.judge = uncovered
	_, problems := u.try(ctx, e.subject, slices.Concat(u.ordinary, u.odd), true)
	// Only ordinary text must be kept: a chunker may have a use for dropping the rest.
	status := Warning
	if len(problems) > 0 && strings.HasPrefix(problems[0], u.ordinary[0].name) {
		status = Failed
	}
	e.record("leaves no text out", status, "Text that is in no chunk cannot be found.", problems...)
}

// documents returns a page, and then the samples as the stock loaders read them.
func (e *exam) documents(ctx context.Context) []input[sdk.Document] {
	inputs := []input[sdk.Document]{{"a page of Markdown", page()}}
	for _, file := range e.samples {
		doc, err := e.bench.documentOf(ctx, file)
		if err == nil {
			inputs = append(inputs, input[sdk.Document]{file.Name, doc})
		}
	}
	return inputs
}

// uncovered names the first text that is in no chunk. Headings and the headers of tables need be in none,
// because the host adds them to the chunks below.
func uncovered(doc sdk.Document, chunks []sdk.Range) string {
	chunks = slices.Clone(chunks)
	for _, b := range doc.Blocks {
		if b.Kind == sdk.BlockHeading {
			chunks = append(chunks, b.Range)
		}
		if b.HeaderEnd > 0 {
			chunks = append(chunks, sdk.Range{Start: b.Start, End: b.HeaderEnd})
		}
	}
	slices.SortFunc(chunks, func(a, b sdk.Range) int { return a.Start - b.Start })
	at := 0
	for _, c := range append(chunks, sdk.Range{Start: len(doc.Text)}) {
		if gap := strings.TrimSpace(doc.Text[at:max(at, c.Start)]); gap != "" {
			return fmt.Sprintf("bytes %d to %d are in no chunk: %.40q", at, c.Start, gap)
		}
		at = max(at, c.End)
	}
	return ""
}

func (e *exam) embedder(ctx context.Context) {
	near := func(a, b []sdk.Window) bool {
		return slices.EqualFunc(a, b, func(a, b sdk.Window) bool { return a.Range == b.Range && cosine(a.Vector, b.Vector) > 0.999 })
	}
	u := suite[sdk.Input, []sdk.Window]{call: embed(sdk.Passage), same: near, ifUnsteady: Failed,
		ordinary: []input[sdk.Input]{{"a sentence", sdk.Input{Text: lizards}}, {"a passage with its context", sdk.Input{Text: invoices, Context: "Finance > Invoices"}}},
		odd:      fromTexts(func(text string) sdk.Input { return sdk.Input{Text: text} })}
	picture := input[sdk.Input]{"a PNG picture", sdk.Input{Image: new(gradient(64, 48))}}
	if e.model.Images {
		u.ordinary = append(u.ordinary, picture)
		u.odd = append(u.odd, input[sdk.Input]{"a broken picture", sdk.Input{Image: new(brokenPicture())}})
	}
	if !u.run(ctx, e) {
		return
	}
	var problems []string
	query, err := alone(ctx, e.subject, embed(sdk.Query), sdk.Input{Text: lizards})
	passages, again := embed(sdk.Passage)(ctx, e.subject, []sdk.Input{{Text: lizards}, {Text: invoices}})
	switch {
	case err != nil:
		problems = []string{"a query: " + err.Error()}
	case again != nil || passages[0].refusal != nil || passages[1].refusal != nil:
		problems = []string{"it now fails on passages that it accepted"}
	case cosine(query[0].Vector, passages[0].value[0].Vector) < cosine(query[0].Vector, passages[1].value[0].Vector)+1e-4:
		problems = []string{"a query is no nearer to its own text than to an unrelated one"}
	}
	e.record("tells texts apart", Failed, "Vectors are compared by cosine, so their length means nothing.", problems...)
}

func cosine(a, b []float32) (sum float64) {
	for i := range min(len(a), len(b)) {
		sum += float64(a[i]) * float64(b[i]) // the host has scaled them to unit length
	}
	return sum
}

func (e *exam) reranker(ctx context.Context) {
	now := time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)
	full := sdk.Candidate{Text: "Where do anoles live? " + lizards, Title: "Anoles", Source: "animals/anoles.md", Headings: []string{"Habits"},
		Metadata: map[string]any{"tags": []any{"lizards"}, "year": 2024.0}, Modified: now.AddDate(0, -1, 0), Score: 0.7}
	u := suite[sdk.Candidate, sdk.Score]{call: rerank(sdk.Search{Query: "where do anoles live?", Now: now}), ifUnsteady: Warning,
		same:     func(a, b sdk.Score) bool { return math.Abs(a.Value-b.Value) < 1e-3 },
		ordinary: []input[sdk.Candidate]{{"a hit with every field", e.hit(full)}, {"a hit with no title or date", e.hit(sdk.Candidate{Text: invoices, Source: "a.txt", Score: 0.2})}},
		odd: append(fromTexts(func(text string) sdk.Candidate { return e.hit(sdk.Candidate{Text: text, Source: "a", Score: 0.5}) }),
			input[sdk.Candidate]{"a hit that scores 1 and is dated in the future", e.hit(sdk.Candidate{Text: "Where do anoles live?", Modified: now.AddDate(9, 0, 0), Score: 1})},
			input[sdk.Candidate]{"a hit that scores 0, with no scores from other rerankers", sdk.Candidate{Text: lizards}},
			input[sdk.Candidate]{"a hit whose metadata has other types", e.hit(sdk.Candidate{Text: lizards, Metadata: map[string]any{"tags": 7.0, "date": []any{nil}, "title": true}})})}
	if !u.run(ctx, e) {
		return
	}
	u.call = rerank(sdk.Search{Now: now})
	_, problems := u.try(ctx, e.subject, u.ordinary, true)
	e.record("survives an empty query", Failed, "A search by picture has no words.", problems...)
}

func (e *exam) captioner(ctx context.Context) {
	u := suite[sdk.Image, string]{call: caption, same: func(a, b string) bool { return a == b }, ifUnsteady: Warning,
		ordinary: []input[sdk.Image]{{"a PNG picture", gradient(64, 48)}},
		odd: []input[sdk.Image]{{"a picture of one pixel", gradient(1, 1)}, {"a very thin picture", gradient(1000, 1)},
			{"a broken picture", brokenPicture()}, {"a picture of no bytes", sdk.Image{MediaType: "image/jpeg"}}}}
	for _, file := range e.samples {
		if picture := pictureOf(file); e.named || strings.HasPrefix(picture.MediaType, "image/") {
			u.ordinary = append(u.ordinary, input[sdk.Image]{file.Name, picture})
		}
	}
	u.run(ctx, e)
}
