package plugintest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

func (t *tester) chunker(ctx context.Context) {
	checks := suite[sdk.Document, []sdk.Range]{call: chunk, same: slices.Equal[[]sdk.Range], ifVarying: Failed,
		ordinary: t.documents(ctx), odd: oddDocuments()}
	if !checks.run(ctx, t) {
		return
	}
	checks.judge = uncovered
	_, problems := checks.try(ctx, t.subject, slices.Concat(checks.ordinary, checks.odd), true)
	// Only a gap in the page of Markdown is a failure. A chunker may have good reasons to drop parts of other input.
	status := Warning
	if len(problems) > 0 && strings.HasPrefix(problems[0], checks.ordinary[0].name) {
		status = Failed
	}
	t.record("leaves no text out", status, "Text that is in no chunk cannot be found.", problems...)
}

// documents returns a page, and then the samples as the stock loaders read them.
func (t *tester) documents(ctx context.Context) []input[sdk.Document] {
	inputs := []input[sdk.Document]{{"a page of Markdown", page()}}
	for _, file := range t.samples {
		doc, err := t.harness.documentOf(ctx, file)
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
		gap := strings.TrimSpace(doc.Text[at:max(at, c.Start)])
		if gap != "" {
			return fmt.Sprintf("bytes %d to %d are in no chunk: %.40q", at, c.Start, gap)
		}
		at = max(at, c.End)
	}
	return ""
}
