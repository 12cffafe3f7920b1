package annotate

import (
	"reflect"
	"testing"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

func TestPlacesAndHeadings(t *testing.T) {
	heading := func(start, end, level int, title string) sdk.Block {
		return sdk.Block{Kind: sdk.BlockHeading, Range: sdk.Range{Start: start, End: end}, Level: level, Title: title}
	}
	chunk := func(start, end int, place corpus.Place, headings ...string) corpus.Chunk {
		return corpus.Chunk{Range: sdk.Range{Start: start, End: end}, Place: place, Headings: headings}
	}
	doc := &sdk.Document{
		Text: "#A\n#B\nb1\nb2\n#C\nc1\nd1\n",
		Blocks: []sdk.Block{
			heading(0, 2, 1, "A"), heading(3, 5, 2, "B"), heading(12, 14, 2, "C"), heading(18, 18, 1, "D"),
		},
		Marks: []sdk.Mark{{Line: 5, Page: 1}, {At: 12, Line: 20, Page: 2}, {At: 18, Row: 7, Part: "Sheet"}},
	}
	want := []corpus.Chunk{
		chunk(0, 9, corpus.Place{Lines: [2]int{5, 7}, Pages: [2]int{1, 1}}, "A", "B"),
		chunk(5, 17, corpus.Place{Lines: [2]int{7, 21}, Pages: [2]int{1, 2}}, "A", "B"),
		chunk(15, 18, corpus.Place{Lines: [2]int{21, 21}, Pages: [2]int{2, 2}}, "A", "C"),
		chunk(18, 21, corpus.Place{Rows: [2]int{7, 7}, Part: "Sheet"}, "D"),
	}
	want[0].Opens = []corpus.Heading{{Title: "A", Level: 1, Line: 5, Page: 1}, {Title: "B", Level: 2, Line: 6, Page: 1}}
	want[1].Opens = []corpus.Heading{{Title: "C", Level: 2, Line: 20, Page: 2}}
	want[3].Opens = []corpus.Heading{{Title: "D", Level: 1}}

	var ranges []sdk.Range
	for _, c := range want {
		ranges = append(ranges, c.Range)
	}
	for i, got := range Chunks(doc, ranges) {
		if !reflect.DeepEqual(got, want[i]) {
			t.Errorf("got %+v, want %+v", got, want[i])
		}
	}
}

func TestRowsBetweenANameAndAChart(t *testing.T) {
	doc := &sdk.Document{
		Text:  "#A\n\nr4\nr5\n\nchart\n#B\nr9\n",
		Marks: []sdk.Mark{{Part: "A"}, {At: 4, Row: 4, Part: "A"}, {At: 11, Part: "A"}, {At: 17, Row: 8, Part: "B"}},
	}
	for _, r := range []sdk.Range{{End: 9}, {End: 16}, {Start: 4, End: 16}, {End: len(doc.Text)}} {
		if got := Chunks(doc, []sdk.Range{r})[0].Rows; got != [2]int{4, 5} {
			t.Errorf("%q: got the rows %v, want 4 to 5", doc.Text[r.Start:r.End], got)
		}
	}
}
