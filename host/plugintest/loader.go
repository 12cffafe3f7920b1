package plugintest

import (
	"bytes"
	"context"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

func (t *tester) loader(ctx context.Context) {
	checks := suite[sdk.File, []sdk.Document]{call: load, ifVarying: Failed, odd: oddFiles(t.match),
		same: func(a, b []sdk.Document) bool { return reflect.DeepEqual(a, b) }}
	for _, file := range t.samples {
		if t.samplesGiven || t.reads(file.Name) {
			checks.ordinary = append(checks.ordinary, input[sdk.File]{file.Name, file})
			checks.odd = append(checks.odd, damaged(file)...)
		}
	}
	if len(checks.ordinary) == 0 {
		t.record("handles ordinary input", Warning,
			"Name some files after the plugin, or put them in a folder testdata beside it.",
			"there is no sample to try")
	}
	if !checks.run(ctx, t) || len(checks.ordinary) == 0 {
		return
	}

	var empty, uncited, nameDependent, endless []string
	hasParts := false
	for _, in := range checks.ordinary {
		docs, _ := callOne(ctx, t.subject, load, in.value) // It has passed this already.
		if !slices.ContainsFunc(docs, hasContent) {
			empty = append(empty, in.name+": there is no text")
		}
		if slices.ContainsFunc(docs, lacksMarks) {
			uncited = append(uncited, in.name+": a document has no marks")
		}
		for _, doc := range docs {
			hasParts = hasParts || doc.Part != nil
			if doc.Part != nil && t.comesBack(in.value, doc.Part) {
				endless = append(endless, in.name+": a part is the file itself, and would come back to this loader")
			}
		}

		in.value.Name = "moved/renamed-" + path.Base(in.value.Name)
		renamed, _ := callOne(ctx, t.subject, load, in.value)
		if !slices.EqualFunc(docs, renamed, hasSameWords) {
			nameDependent = append(nameDependent, in.name+": the text or title changed with the name")
		}
	}
	t.record("finds something to search", Failed,
		"If the file has content but no text, return a no_text error.", empty...)
	t.record("says where its text comes from", Warning, "Without marks, a hit cites only the file.", uncited...)
	t.record("ignores the file's name", Warning,
		"A renamed file would be embedded again. The host searches paths by itself.", nameDependent...)
	if hasParts {
		t.record("hands its parts on", Failed,
			"A part's extension, or else its name, chooses its loader.", firstFew(endless)...)
	}
}

func hasContent(d sdk.Document) bool {
	return strings.TrimSpace(d.Text) != "" || d.Image != nil || d.Part != nil && len(d.Part.Data) > 0
}

func hasSameWords(a, b sdk.Document) bool { return a.Text == b.Text && a.Title == b.Title }

func lacksMarks(d sdk.Document) bool { return d.Text != "" && d.Image == nil && len(d.Marks) == 0 }

// comesBack reports whether a part is its whole file again, under a name that would lead to the same loader.
func (s *subject) comesBack(file sdk.File, part *sdk.Part) bool {
	return s.reads(part.Name+part.Extension) && bytes.Equal(part.Data, file.Data)
}
