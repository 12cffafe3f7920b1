// Package loadtest helps to test the stock loaders. [Want] checks a file's text, [Cited] and [Blocks] its structure,
// and [Refused] an error. Every document that they load is also checked against the plugin contract.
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
	_, hasCode := errors.AsType[*sdk.Error](err)
	if err != nil && !hasCode {
		t.Fatalf("the error has no code: %v", err)
	}
	if len(docs) == 0 {
		return sdk.Document{}, err
	}

	d := docs[0]
	if !utf8.ValidString(d.Text) || strings.ContainsAny(d.Text, "\r\x00") || strings.TrimSpace(d.Text) == "" {
		t.Fatalf("bad text: %q", d.Text)
	}
	checkBlocks(t, d)
	checkDefinitions(t, d)
	checkMarks(t, d)
	return d, nil
}

// areBoundaries reports whether each offset is at the start of a character or at the end of the text.
func areBoundaries(text string, offsets ...int) bool {
	for _, at := range offsets {
		if at < 0 || at > len(text) || at < len(text) && !utf8.RuneStart(text[at]) {
			return false
		}
	}
	return true
}

func checkBlocks(t testing.TB, d sdk.Document) {
	t.Helper()
	end := 0
	for _, b := range d.Blocks {
		isInOrder := end <= b.Start && b.Start <= b.End
		hasRightLevel := (b.Kind == sdk.BlockHeading) == (b.Level > 0)
		if !isInOrder || !hasRightLevel || !areBoundaries(d.Text, b.Start, b.End) {
			t.Fatalf("bad block %+v in %+v", b, d)
		}
		end = b.End
	}
}

func checkDefinitions(t testing.TB, d sdk.Document) {
	t.Helper()
	var open []sdk.Definition
	for _, next := range d.Definitions {
		for len(open) > 0 && open[len(open)-1].End <= next.Start {
			open = open[:len(open)-1]
		}
		isNested := len(open) == 0 || open[len(open)-1].Start <= next.Start && next.End <= open[len(open)-1].End
		hasName := next.Name != "" && next.Start <= next.NameAt && next.NameAt < next.End
		if !isNested || !hasName || !areBoundaries(d.Text, next.Start, next.NameAt, next.End) {
			t.Fatalf("bad definition %+v in %+v", next, d)
		}
		open = append(open, next)
	}
}

func checkMarks(t testing.TB, d sdk.Document) {
	t.Helper()
	previous := 0
	for _, m := range d.Marks {
		if m.At < previous || !areBoundaries(d.Text, m.At) || min(m.Line, m.Page, m.Row) < 0 {
			t.Fatalf("bad mark %+v in %+v", m, d)
		}
		previous = m.At
	}
}

// Want loads a file, and compares its text without the last line end.
func Want(t testing.TB, loader sdk.Loader, name, data, text string) sdk.Document {
	t.Helper()
	d, err := Try(t, loader, name, data)
	got := strings.TrimSuffix(d.Text, "\n")
	if err != nil || got != text {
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
	var place sdk.Mark
	for _, m := range d.Marks {
		if m.At > at {
			break
		}
		place = sdk.Mark{Line: m.Line, Row: m.Row, Page: m.Page, Part: m.Part}
		if m.Fixed {
			continue
		}
		lines := strings.Count(d.Text[m.At:at], "\n")
		if m.Line > 0 {
			place.Line += lines
		}
		if m.Row > 0 {
			place.Row += lines
		}
	}
	return place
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
		if b.Kind != kind {
			continue
		}
		if kind == sdk.BlockHeading {
			got = append(got, strings.Repeat("#", b.Level)+b.Title)
		} else {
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
		f, err := w.Create(part[0])
		if err == nil {
			_, _ = f.Write([]byte(part[1])) // Writing to a buffer cannot fail.
		}
	}
	_ = w.Close()
	return out.String()
}
