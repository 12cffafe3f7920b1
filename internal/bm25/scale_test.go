package bm25

import (
	"testing"

	"github.com/anole/anole/internal/analysis"
)

// everything is a vocabulary in which one chunk holds each word.
type everything struct{}

func (everything) Expect([]string)                             {}
func (everything) Count(string) int                            { return 1 }
func (everything) Near(string, int, func(string, int, uint64)) {}
func (everything) Containing(string, func(string))             {}

func TestOnlyLongAndVagueQueriesAreScaled(t *testing.T) {
	languages := []*analysis.Language{analysis.Lookup("english")}
	index := Index{Vocabulary: everything{}, Languages: languages, Chunks: 100}
	for query, want := range map[string]string{
		"how do I rotate the signing keys": "unchanged",
		"time":                             "unchanged",
		"first day":                        "unchanged",
		`what is "the time"`:               "unchanged",
		"com.example.billing.invoice.pdf.render.page_size": "unchanged",
		"署名鍵はいつ更新しますか":                                     "unchanged",
		"what is the time":                                 "lowered",
		"how does it work":                                 "lowered",
		"oak elm ash fir yew pine larch beech birch alder": "raised",
	} {
		scale := Weigh(analysis.ParseQuery(query, languages), index, false).Scale
		got := "unchanged"
		if scale < 1 {
			got = "lowered"
		} else if scale > 1 {
			got = "raised"
		}
		if got != want {
			t.Errorf("%q has the scale %v, want it %s", query, scale, want)
		}
	}
}
