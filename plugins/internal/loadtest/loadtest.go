// Package loadtest is what the tests of the stock loaders share.
package loadtest

import (
	"archive/zip"
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// Try loads a file with the default settings, and fails the test if the host would refuse the result.
func Try(t testing.TB, loader sdk.Loader, name, data string) (sdk.Document, error) {
	t.Helper()
	settings := sdk.Settings{}
	for _, s := range loader.Settings {
		settings[s.Name] = s.Default
	}
	docs, err := loader.Load(settings, sdk.File{Name: name, Data: []byte(data)})
	if _, coded := errors.AsType[*sdk.Error](err); err != nil && !coded {
		t.Fatalf("the error has no code: %v", err)
	} else if len(docs) == 0 {
		return sdk.Document{}, err
	}
	d := docs[0]
	inside := func(at int) bool {
		return at == len(d.Text) || at >= 0 && at < len(d.Text) && utf8.RuneStart(d.Text[at])
	}
	if !utf8.ValidString(d.Text) || strings.ContainsAny(d.Text, "\r\x00") || strings.TrimSpace(d.Text) == "" {
		t.Fatalf("bad text: %q", d.Text)
	}
	end := 0
	for _, b := range d.Blocks {
		if b.Start < end || b.End < b.Start || !inside(b.Start) || !inside(b.End) || (b.Kind == sdk.BlockHeading) != (b.Level > 0) {
			t.Fatalf("bad block %+v in %+v", b, d)
		}
		end = b.End
	}
	var open []sdk.Definition
	for _, next := range d.Definitions {
		for len(open) > 0 && open[len(open)-1].End <= next.Start {
			open = open[:len(open)-1]
		}
		isNested := len(open) == 0 || open[len(open)-1].Start <= next.Start && next.End <= open[len(open)-1].End
		hasName := next.Name != "" && next.Start <= next.NameAt && next.NameAt < next.End
		if !isNested || !hasName || !inside(next.Start) || !inside(next.NameAt) || !inside(next.End) {
			t.Fatalf("bad definition %+v in %+v", next, d)
		}
		open = append(open, next)
	}
	for i, m := range d.Marks {
		if !inside(m.At) || i > 0 && m.At < d.Marks[i-1].At || min(m.Line, m.Page, m.Row) < 0 {
			t.Fatalf("bad mark %+v in %+v", m, d)
		}
	}
	return d, nil
}

// Want loads a file, and compares its text without the last line end.
func Want(t testing.TB, loader sdk.Loader, name, data, text string) sdk.Document {
	t.Helper()
	d, err := Try(t, loader, name, data)
	if got := strings.TrimSuffix(d.Text, "\n"); err != nil || got != text {
		t.Fatalf("%s: error %v, text:\n%s\nwant:\n%s", name, err, got, text)
	}
	return d
}

// Refused expects an error with a code, and returns it.
func Refused(t testing.TB, loader sdk.Loader, name, data string, code sdk.Code) sdk.Error {
	t.Helper()
	d, err := Try(t, loader, name, data)
	e, ok := errors.AsType[*sdk.Error](err)
	if !ok || e.Code != code {
		t.Fatalf("%s: got %.80q, %v; want %s", name, d.Text, err, code)
	}
	return *e
}

// Place returns the place that a citation would give for an offset of the text.
func Place(d sdk.Document, at int) sdk.Mark {
	var got sdk.Mark
	for _, m := range d.Marks {
		if m.At <= at {
			lines := strings.Count(d.Text[m.At:at], "\n")
			if m.Fixed {
				lines = 0
			}
			got = sdk.Mark{Line: m.Line + lines*min(m.Line, 1), Row: m.Row + lines*min(m.Row, 1), Page: m.Page, Part: m.Part}
		}
	}
	return got
}

// Cited expects the place that a citation would give for the first occurrence of some words.
func Cited(t testing.TB, d sdk.Document, words string, want sdk.Mark) {
	t.Helper()
	at := strings.Index(d.Text, words)
	got := Place(d, at)
	if at < 0 || got != want {
		t.Errorf("%q is cited at %+v, want %+v", words, got, want)
	}
}

// Blocks expects the texts of all blocks of a kind, or the titles of headings.
func Blocks(t testing.TB, d sdk.Document, kind sdk.BlockKind, want ...string) {
	t.Helper()
	var got []string
	for _, b := range d.Blocks {
		if b.Kind == kind && kind == sdk.BlockHeading {
			got = append(got, strings.Repeat("#", b.Level)+b.Title)
		} else if b.Kind == kind {
			got = append(got, d.Text[b.Start:b.End])
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got the blocks %q, want %q", got, want)
	}
}

// Zip packs parts, given as a name followed by its content.
func Zip(parts ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for part := range slices.Chunk(parts, 2) {
		if f, err := w.Create(part[0]); err == nil {
			_, _ = f.Write([]byte(part[1])) // a buffer takes anything
		}
	}
	_ = w.Close()
	return out.String()
}
