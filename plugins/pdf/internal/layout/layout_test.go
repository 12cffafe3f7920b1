package layout

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

func TestTypographyIsUndone(t *testing.T) {
	if got := normalizeGlyphs("\uf0b7ﬁne 𝑥 Rﻻ"); got != "fine x Rلا" {
		t.Error(got)
	}
}

func TestAmountsAreNotNamesOfColumns(t *testing.T) {
	for _, amount := range []string{"1,204", "($3.50)", "12 kg", "EUR 40", "−7%", "3", "2,024", "5^(a)"} {
		if !isAmount(amount) {
			t.Errorf("%q is not taken for an amount", amount)
		}
	}
	for _, name := range []string{"2024", "2023–24", "2024⁽¹⁾", "31/12/2024", "31.12.2024", "Q1", "12 months", "$"} {
		if isAmount(name) {
			t.Errorf("%q is taken for an amount", name)
		}
	}
}

// FuzzWrite makes pages of a text, whose "|" ends a word and "\f" a page, at places that bytes give.
// They lie on a coarse grid, so that they often line up.
func FuzzWrite(f *testing.F) {
	f.Add("Costs|a long line of some prose-|that goes on and on here|1\fa long line of some prose|ﬁ¨o|2",
		[]byte{0, 0, 90, 9, 100, 0, 90, 9, 0, 10, 90, 9})
	f.Add("Item|2023|2024|Tea ....|$|1|(2|)|Milk|3|4\fRice|5|6|☐|_",
		[]byte{0, 0, 0, 6, 0, 0, 9, 0, 0, 0, 1, 0, 6, 1, 0, 9, 1})
	f.Fuzz(func(t *testing.T, text string, places []byte) {
		at := 0
		next := func() float32 {
			at++
			return float32(append(places, 0)[at%(len(places)+1)] % 16)
		}
		pages := []Page{{}}
		for page := range strings.SplitSeq(strings.ToValidUTF8(text, ""), "\f") {
			pages = append(pages, Arrange(contentOf(page, next), pages[len(pages)-1]))
		}
		_, _ = loadtest.Try(t, sdk.Loader{Load: func(sdk.Settings, sdk.File) ([]sdk.Document, error) {
			w := new(compose.Writer)
			Write(w, pages[1:], []Entry{{Title: "Costs", Level: 1, Page: len(places) % 3}}, "")
			return w.Finish("no text")
		}}, "", "")
	})
}

func contentOf(page string, next func() float32) (content Content) {
	var glyphs []Glyph
	for word := range strings.SplitSeq(page, "|") {
		x, y, kind := 20*next(), 6*next(), next()
		glyph := Glyph{Box: Box{x, x + 5, y - 8, y + 2}, Baseline: y, Before: Gap}
		glyph.Style = Style{Size: 10, Bold: kind == 1}
		switch kind {
		case 2:
			glyph.Size = 6
		case 3, 4:
			content.Rules = append(content.Rules, Box{0, 320, y + 3, y + 3}, Box{x - 2, x - 2, 0, 100})
		case 5:
			content.Fields = append(content.Fields, Field{Box: glyph.Box, Value: "x", IsBox: len(word) == 1})
		case 6:
			content.Comments = append(content.Comments, Comment{Box: glyph.Box, Text: word, Marked: []Box{glyph.Box}})
		}
		for _, r := range word {
			glyph.Rune = r
			if r != ' ' {
				glyphs = append(glyphs, glyph)
			}
			glyph.Before = NoSpace
			if r == ' ' {
				glyph.Before = Space
			}
			glyph.Left += 5
			glyph.Right += 5
		}
	}
	content.Words = Words(glyphs, content.Rules, nil)
	return content
}

func TestAnUnknownSignJoinsNoFigures(t *testing.T) {
	for text, want := range map[string]string{"25\ue0010.2": "25\ufffd0.2", "\uf0b72 eggs": "2 eggs"} {
		got := normalizeGlyphs(text)
		if got != want {
			t.Errorf("%q gave %q, not %q", text, got, want)
		}
	}
}
