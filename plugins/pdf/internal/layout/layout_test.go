package layout

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

func TestTypographyIsUndone(t *testing.T) {
	if got := plain("\uf0b7ﬁne f¨ur Rﻻ"); got != "fine für Rلا" {
		t.Error(got)
	}
}

// FuzzWrite makes pages of a text, whose "|" ends a word and "\f" a page, at places that bytes give.
func FuzzWrite(f *testing.F) {
	f.Add("Costs|a long line of some prose-|that goes on and on here|1\fa long line of some prose|ﬁ¨o|2", []byte{0, 0, 90, 9, 100, 0, 90, 9, 0, 10, 90, 9})
	f.Fuzz(func(t *testing.T, text string, places []byte) {
		var pages []Page
		at := 0
		next := func() float32 { at++; return float32(append(places, 0)[at%(len(places)+1)]) }
		for page := range strings.SplitSeq(strings.ToValidUTF8(text, ""), "\f") {
			var words []Word
			for word := range strings.SplitSeq(page, "|") {
				x, y := next(), next()
				words = append(words, Word{Box: Box{x, x + next(), y, y + next()}, Text: word, NewLine: at%3 == 0})
			}
			pages = append(pages, Arrange(words))
		}
		_, _ = loadtest.Try(t, sdk.Loader{Load: func(sdk.Settings, sdk.File) ([]sdk.Document, error) {
			w := new(compose.Writer)
			Write(w, pages, []Entry{{Title: "Costs", Level: 1}}, "")
			return w.Finish("no text")
		}}, "", "")
	})
}
