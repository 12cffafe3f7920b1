package layout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/lazyregexp"
)

// marginLines is the most lines that a header or a footer has.
const marginLines = 3

var pageNumbers = lazyregexp.New(`\b\d+\b|^[ivxlc]+\b|\b[ivxlc]+$`)

// A marginKey identifies a line across pages: its text with each number replaced by "#", and roughly how far down the
// page it is.
type marginKey struct {
	words  string
	height int
}

// An edgeLine is one of the first or last few on its page.
type edgeLine struct {
	*Line
	key marginKey
}

// margins knows which lines come again at the edges of a document's pages.
type margins struct {
	pages    int
	bodySize float32
	counts   map[marginKey]int
	// numbered counts the repeated lines with a number at each height.
	numbered map[int]int
	// anywhere counts lines by their words alone.
	anywhere map[string]int
}

// edgesOf returns a page's first lines downwards, and its last lines upwards.
func edgesOf(page Page) (edges [2][]edgeLine) {
	downwards := make([]*Line, len(page.lines))
	for i := range page.lines {
		downwards[i] = &page.lines[i]
	}
	slices.SortStableFunc(downwards, func(a, b *Line) int { return cmp.Compare(a.Bottom, b.Bottom) })
	for i := range min(len(downwards), marginLines+1) {
		for side, line := range []*Line{downwards[i], downwards[len(downwards)-1-i]} {
			words := pageNumbers().ReplaceAllString(line.Text, "#")
			edges[side] = append(edges[side], edgeLine{line, marginKey{words, int(line.Bottom / 4)}})
		}
	}
	return edges
}

// dropMargins empties headers and footers: lines at the edge of a page, set apart from
// its text and no larger, that come again in the same place on other pages.
func dropMargins(pages []Page, bodySize float32) {
	m := margins{pages: len(pages), bodySize: bodySize}
	edges := make([][2][]edgeLine, len(pages))
	length := 0
	for i, page := range pages {
		edges[i] = edgesOf(page)
		for _, line := range page.lines {
			length += len(line.Text)
			if line.table != nil {
				length += line.table.length()
			}
		}
	}
	m.countRepeats(edges)
	dropped := map[*Line]bool{}
	for _, sides := range edges {
		for _, line := range slices.Concat(m.margin(sides[0]), m.margin(sides[1])) {
			dropped[line.Line] = true
		}
	}
	droppedLength := 0
	for line := range dropped {
		droppedLength += len(line.Text)
	}
	// If almost no text would be left, the repeated lines are the content itself, and must stay.
	if 5*(length-droppedLength) < length {
		return
	}
	for line := range dropped {
		line.Text = ""
	}
}

func (m *margins) countRepeats(edges [][2][]edgeLine) {
	m.counts = map[marginKey]int{}
	m.numbered = map[int]int{}
	m.anywhere = map[string]int{}
	for _, sides := range edges {
		seen := map[marginKey]bool{}
		for _, lines := range sides {
			for _, line := range lines[:min(len(lines), marginLines)] {
				seen[line.key] = true
			}
		}
		for key := range seen {
			m.counts[key]++
			m.anywhere[key.words]++
		}
	}
	for key, n := range m.counts {
		if n >= m.minRepeats() && key.words != "#" && strings.Contains(key.words, "#") {
			m.numbered[key.height] += n
		}
	}
}

func (m *margins) minRepeats() int { return min(3, max(2, m.pages-1)) }

// repeats reports whether a line recurs on other pages as a header or a footer does.
func (m *margins) repeats(line edgeLine) bool {
	if line.table != nil {
		return false
	}
	n := 0
	for height := line.key.height - 1; height <= line.key.height+1; height++ {
		n += m.counts[marginKey{line.key.words, height}]
	}
	hasNumber := line.key.words != line.Text
	// A running title names its section, so the title of a short section hardly repeats. It is recognised by having a
	// number, at a height where most pages have a numbered line.
	isRunning := m.pages >= 10 && 2*m.numbered[line.key.height] > m.pages && hasNumber
	// A web page that was printed has its number wherever its text ends.
	isFloatingNumber := m.pages >= 10 && 3*m.anywhere[line.key.words] > m.pages && line.key.words == "#"
	// Large words that repeat on every page are a letterhead. If they repeat only on some, they are the title of a
	// slide.
	isSmall := line.Size <= 1.3*m.bodySize || n == m.pages && !hasNumber
	return (n >= m.minRepeats() || isRunning || isFloatingNumber) && isSmall
}

// margin returns those of the lines at one edge that are a header or a footer.
func (m *margins) margin(lines []edgeLine) []edgeLine {
	apart := 0
	for n := 1; n < len(lines) && m.repeats(lines[n-1]); n++ {
		if verticalGap(lines[n-1].Box, lines[n].Box) > 0.95*m.bodySize {
			apart = n
		}
		// Pages of a form repeat throughout, and only their first line is a header.
		if apart > 0 && lines[n].Text != lines[n].key.words {
			break
		}
	}
	return lines[:apart]
}
