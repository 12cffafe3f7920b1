package arrange

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// drawn makes boxes of rows such as "Day|Night", each 40 wide and 10 high. A text that starts with * is bold,
// and an empty one leaves a gap. They are numbered backwards, so that the file's order tells nothing.
func drawn(rows ...string) (boxes []Box) {
	for y, row := range rows {
		for x, text := range strings.Split(row, "|") {
			left, top := float64(50*x), float64(12*y)
			text, isBold := strings.CutPrefix(text, "*")
			if text != "" {
				boxes = append(boxes, Box{
					ID: -len(boxes), X: Span{left, left + 40}, Y: Span{top, top + 10}, Text: text, IsBold: isBold,
				})
			}
		}
	}
	return boxes
}

// spoken joins the texts in reading order, with brackets around the rows of a table.
func spoken(boxes []Box) string {
	texts := map[int]string{}
	for _, b := range boxes {
		texts[b.ID] = b.Text
	}
	var words []string
	for _, item := range Read(boxes) {
		if item.Rows == nil {
			words = append(words, texts[item.ID])
		}
		for _, row := range item.Rows {
			var cells []string
			for _, id := range row {
				cells = append(cells, texts[id])
			}
			words = append(words, fmt.Sprint(cells))
		}
	}
	return strings.Join(words, ", ")
}

func TestReadingOrder(t *testing.T) {
	for want, rows := range map[string][]string{
		"Day, a, b, Night, c, d":                     {"*Day|*Night", "a|c", "b|d"},
		"Day, a, Night":                              {"*Day|*Night", "a|"},
		"Day, pack the boxes, Night, lock the doors": {"Day|Night", "pack the boxes|lock the doors"},
		"A, a, B, b, C, c, D, d":                     {"*A|*B", "a|b", "*C|*D", "c|d"},
		"42%, growth, £3m, profit":                   {"42%|£3m", "growth|profit"},
		"09:00, Coffee, 10:00, Talks":                {"09:00|Coffee", "10:00|Talks"},
		"Owner, Ada, Site, Leeds":                    {"*Owner|Ada", "*Site|Leeds"},
		"[Owner Ada], [Site Leeds]":                  {"Owner|Ada", "Site|Leeds"},
		"[A B], [a b], [c d], [e f]":                 {"*A|*B", "a|b", "c|d", "e|f"},
	} {
		got := spoken(drawn(rows...))
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWideBoxesEndColumns(t *testing.T) {
	boxes := drawn("Intro", "*A|*B", "a|b", "Outro")
	boxes[0].X.End = 90
	boxes[5].X.End = 90
	got := spoken(boxes)
	if got != "Intro, A, a, B, b, Outro" {
		t.Error(got)
	}
}

func TestRightToLeft(t *testing.T) {
	boxes := drawn("*B|*A", "b|a")
	for i := range boxes {
		boxes[i].IsRightToLeft = true
	}
	got := spoken(boxes)
	if got != "A, a, B, b" {
		t.Error(got)
	}
}

func TestEveryBoxIsReadOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	span := func() Span {
		start := float64(10 * random.IntN(5))
		return Span{start, start + float64(random.IntN(18))}
	}
	for range 5000 {
		var boxes []Box
		var want, got []int
		for id := range random.IntN(12) {
			boxes = append(boxes, Box{ID: id, X: span(), Y: span(), Text: "a", IsBold: random.IntN(3) == 0})
			want = append(want, id)
		}
		for _, item := range Read(boxes) {
			if item.Rows == nil {
				got = append(got, item.ID)
			}
			got = append(got, slices.Concat(item.Rows...)...)
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Fatalf("read %v of %+v", got, boxes)
		}
	}
}
