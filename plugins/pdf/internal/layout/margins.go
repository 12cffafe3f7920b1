package layout

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// marginLines is the most lines that a header or a footer has.
const marginLines = 3

var figures = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b\d+\b|^[ivxlc]+\b|\b[ivxlc]+$`) })

// place is a line's words, but for numbers, and about how far down the page it is.
type place struct {
	words string
	level int
}

func placeOf(l Line) place { return place{figures().ReplaceAllString(l.Text, "#"), int(l.Bottom / 4)} }

// dropMargins removes headers and footers: lines at the edge of a page, set apart from
// its text and no larger, that come again in the same place on other pages.
func dropMargins(pages []Page, bodyHeight float32) {
	whole := slices.Clone(pages)
	edges := make([][2][]Line, len(pages))
	counts := map[place]int{}
	for i, page := range pages {
		down := slices.SortedStableFunc(slices.Values(page), func(a, b Line) int { return cmp.Compare(a.Bottom, b.Bottom) })
		up := slices.Clone(down)
		slices.Reverse(up)
		seen := map[place]bool{}
		for side, lines := range [][]Line{down, up} {
			edges[i][side] = slices.Clone(lines[:min(len(lines), marginLines+1)])
			for _, l := range lines[:min(len(lines), marginLines)] {
				seen[placeOf(l)] = true
			}
		}
		for p := range seen {
			counts[p]++
		}
	}
	least := min(3, max(2, len(pages)-1))
	// A running title names its section, so that of a short one hardly repeats. It is known by its number and its level.
	numbered := map[int]int{}
	for p, n := range counts {
		if n >= least && p.words != "#" && strings.Contains(p.words, "#") {
			numbered[p.level] += n
		}
	}
	repeats := func(l Line) bool {
		p := placeOf(l)
		n := counts[p] + counts[place{p.words, p.level - 1}] + counts[place{p.words, p.level + 1}]
		running := len(pages) >= 10 && 2*numbered[p.level] > len(pages) && p.words != l.Text
		// The same large words on every page are a letterhead, and on some a slide's title.
		return (n >= least || running) && (l.height() <= 1.3*bodyHeight || n == len(pages) && p.words == l.Text)
	}
	for i, page := range pages {
		var margin []Line
		for _, lines := range edges[i] {
			apart := 0
			for n := 1; n < len(lines) && repeats(lines[n-1]); n++ {
				if a, b := lines[n-1], lines[n]; max(b.Top-a.Bottom, a.Top-b.Bottom) > 0.7*bodyHeight {
					apart = n
				}
				// Pages of a form repeat throughout, and only their first line is a header.
				if apart > 0 && lines[n].Text != placeOf(lines[n]).words {
					break
				}
			}
			margin = append(margin, lines[:apart]...)
		}
		pages[i] = slices.DeleteFunc(slices.Clone(page), func(l Line) bool { return slices.Contains(margin, l) })
	}
	// Where little else is left, those lines were the text.
	if 5*len(textOf(slices.Concat(pages...))) < len(textOf(slices.Concat(whole...))) {
		copy(pages, whole)
	}
}
