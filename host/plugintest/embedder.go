package plugintest

import (
	"context"
	"slices"

	"github.com/anole/anole/sdk"
)

func (t *tester) embedder(ctx context.Context) {
	checks := suite[sdk.Input, []sdk.Window]{
		call:      embed(sdk.Passage),
		same:      func(a, b []sdk.Window) bool { return slices.EqualFunc(a, b, isSameWindow) },
		ifVarying: Failed,
		ordinary: []input[sdk.Input]{
			{"a sentence", sdk.Input{Text: lizards}},
			{"a passage with its context", sdk.Input{Text: invoices, Context: "Finance > Invoices"}},
		},
		odd: fromTexts(func(text string) sdk.Input { return sdk.Input{Text: text} }),
	}
	if t.model.Images {
		picture := sdk.Input{Image: new(gradient(64, 48))}
		checks.ordinary = append(checks.ordinary, input[sdk.Input]{"a PNG picture", picture})
		checks.odd = append(checks.odd, input[sdk.Input]{"a broken picture", sdk.Input{Image: new(brokenPicture())}})
	}
	if checks.run(ctx, t) {
		t.record("tells texts apart", Failed,
			"Vectors are compared by cosine, so their length means nothing.", t.compareTexts(ctx)...)
	}
}

// compareTexts returns a problem unless a query is nearer to its own text than to an unrelated one.
func (s *subject) compareTexts(ctx context.Context) (problems []string) {
	query, err := callOne(ctx, s, embed(sdk.Query), sdk.Input{Text: lizards})
	if err != nil {
		return []string{"a query: " + err.Error()}
	}
	passages, err := embed(sdk.Passage)(ctx, s, []sdk.Input{{Text: lizards}, {Text: invoices}})
	if err != nil || passages[0].refusal != nil || passages[1].refusal != nil {
		return []string{"it now fails on passages that it accepted"}
	}

	const margin = 1e-4 // A smaller difference could come from rounding.
	own := cosine(query[0].Vector, passages[0].value[0].Vector)
	unrelated := cosine(query[0].Vector, passages[1].value[0].Vector)
	return problemIf(own < unrelated+margin, "a query is no nearer to its own text than to an unrelated one")
}

// isSameWindow allows for the rounding by which a vector may depend on its batch.
func isSameWindow(a, b sdk.Window) bool {
	return a.Range == b.Range && cosine(a.Vector, b.Vector) > 0.999
}

// cosine takes vectors that the host has scaled to unit length.
func cosine(a, b []float32) (sum float64) {
	for i := range min(len(a), len(b)) {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}
