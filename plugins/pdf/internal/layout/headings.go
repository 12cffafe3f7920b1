package layout

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/lazyregexp"
)

const (
	// largerType is how many times the size of the body a heading has, if it is not bold.
	largerType = 1.14
	// longestHeading is in bytes.
	longestHeading = 200
	deepestLevel   = 9
)

// A headingStyle is what the headings of one level have in common.
type headingStyle struct {
	// size is in half points.
	size int
	// depth is the number of parts in a section's number, such as 2 in "4.1", and 1 if it has none.
	depth                                 int
	isBold, isUpright, isUpper, isCentred bool
}

// compare puts the more prominent style first.
func (s headingStyle) compare(other headingStyle) int {
	first := func(a, b bool) int {
		if a == b {
			return 0
		}
		if a {
			return -1
		}
		return 1
	}
	return cmp.Or(
		cmp.Compare(other.size, s.size), first(s.isBold, other.isBold), cmp.Compare(s.depth, other.depth),
		first(s.isCentred, other.isCentred), first(s.isUpper, other.isUpper), first(s.isUpright, other.isUpright),
	)
}

// closes reports whether a heading ends the section of an earlier one. One in centred capitals starts a part
// of its own, even in small print, unless the earlier one is large.
func (s headingStyle) closes(earlier headingStyle, body Style) bool {
	isLarge := float32(earlier.size)/2 >= largerType*body.Size
	return earlier.compare(s) >= 0 || s.isCentred && s.isUpper && !earlier.isCentred && !isLarge
}

var (
	sectionNumber = lazyregexp.New(`^\d{1,2}(\.\d{1,2})+\b`)
	// captionStart matches "Figure 3:" and its like, which name a picture and not what follows.
	captionStart = lazyregexp.New(`^(?i:fig(ure|\.)|abb(ildung|\.)) ?\d`)
)

// markHeadings joins the lines of each heading, and gives it a level by how prominent it is. The headings that came
// from the outline keep their levels, and the new ones nest under them.
func markHeadings(pages []Page, body Style) {
	styles := map[*Line]headingStyle{}
	for _, page := range pages {
		findHeadings(page, body, styles)
	}

	var open []headingStyle
	outlineLevel := 0
	for _, page := range pages {
		for i := range page.lines {
			line := &page.lines[i]
			if line.level > 0 {
				outlineLevel = line.level
				open = nil
			}
			style, isHeading := styles[line]
			if !isHeading {
				continue
			}
			// A heading closes those that are no more prominent, and lies within the rest.
			for len(open) > 0 && style.closes(open[len(open)-1], body) {
				open = open[:len(open)-1]
			}
			open = append(open, style)
			line.level = min(outlineLevel+len(open), deepestLevel)
		}
	}
}

// findHeadings joins the lines of each heading on a page, and adds its first line to styles.
func findHeadings(page Page, body Style, styles map[*Line]headingStyle) {
	// A page with fewer bytes of text, such as a title page or a slide, has no body size of its own.
	const minBodyBytes = 1000
	lines := page.lines
	pageSize := bodyStyle([]Page{page}).Size
	usual := body
	if len(textOf(lines)) > minBodyBytes {
		usual.Size = max(body.Size, pageSize)
	}
	// On a page of small print, a bold heading may be small too.
	smallest := 0.85 * min(body.Size, pageSize)

	text := boundsOf(lines)
	for from := 0; from < len(lines); {
		to := endOfParagraph(lines, from)
		if lines[from].level == 0 && lines[from].Size > smallest && isHeading(lines, from, to, usual) {
			styles[&lines[from]] = headingStyleOf(lines[from], text)
			joinLines(lines[from:to])
		}
		from = to
	}
}

// endOfParagraph returns the end of the lines that follow one closely and in its style.
func endOfParagraph(lines []Line, from int) int {
	first := lines[from]
	to := from + 1
	for to < len(lines) && first.table == nil && lines[to].table == nil && first.level+lines[to].level == 0 {
		line := lines[to]
		step := line.Baseline - lines[to-1].Baseline
		hasSameFace := line.Bold == first.Bold && line.Italic == first.Italic
		isAlike := hasSameFace && near(line.Size, first.Size, 0.05*first.Size)
		isCentred := near(line.centre(), first.centre(), line.Size) && !near(line.Left, first.Left, 1)
		isClose := step >= 0 && (step <= 1.6*line.Size || isCentred && step <= 2.2*line.Size)
		startsAnew := isRemark(line.Text) || sectionNumber().MatchString(line.Text)
		if !isAlike || !isClose || !areAligned(first, line) || startsAnew {
			break
		}
		to++
	}
	return to
}

// areAligned reports whether two lines share their centre or an edge, but for an indent.
func areAligned(a, b Line) bool {
	return near(a.centre(), b.centre(), a.Size) || near(a.Left, b.Left, 6*a.Size) || near(a.Right, b.Right, 1)
}

// isHeading reports whether a paragraph is short, and stands out from the body by its size or its face.
func isHeading(lines []Line, from, to int, body Style) bool {
	const maxLines = 3
	first := lines[from]
	scale := first.Size / body.Size
	isLarge := scale >= largerType && !first.Estimated || scale >= 1.6
	isBold := first.Bold && !body.Bold
	isItalic := first.Italic && !body.Italic && scale > 0.95 && to == from+1
	if !isLarge && !isBold && !isItalic || first.table != nil || first.rotated || first.Math || to-from > maxLines {
		return false
	}
	text := textOf(lines[from:to])
	isSpread := slices.ContainsFunc(lines[from:to], func(line Line) bool { return line.isSpread })
	if isSpread || !readsAsHeading(text, isLarge) {
		return false
	}
	if isLarge {
		return true
	}
	// Emphasis may happen to fill a line of a paragraph.
	isFollowedClosely := to < len(lines) && verticalGap(lines[to-1].Box, lines[to].Box) < 0.5*first.Size
	if isFollowedClosely && startsInLowerCase(lines[to].Text) {
		return false
	}
	isApart := from == 0 || lines[from-1].table != nil || verticalGap(lines[from-1].Box, first.Box) > 0.45*first.Size
	if isBold {
		return isApart || endsWithAny(lines[from-1].Text, ".!?") || lines[from-1].Bold
	}
	startsText := to < len(lines) && near(first.Left, lines[to].Left, 3*first.Size) && !lines[to].Italic
	return isApart && startsText && len(text) < longestHeading/3 && !endsWithAny(text, ".:")
}

// readsAsHeading is false of sentences, captions, formulas, list items and the entries of a contents page.
func readsAsHeading(text string, isLarge bool) bool {
	const wordsInSentence = 8
	words := strings.Fields(text)
	visible := len([]rune(strings.Join(words, "")))
	letterCount := len([]rune(letters(text)))
	isLong := len(words) > wordsInSentence && endsWithAny(text, ".:") || len(words) > 2*wordsInSentence
	isSentence := isLong && count(words, startsInLowerCase) > len(words)/2
	isNote := strings.HasPrefix(text, "(") && endsWithAny(text, ".")
	switch {
	case len(text) > longestHeading || letterCount < 2 || 5*letterCount < 2*visible:
		return false
	case isSentence || isNote || endsWithAny(text, ",;") || isRemark(text):
		return false
	case captionStart().MatchString(text) || strings.ContainsAny(text, "="+CheckedBox+EmptyBox):
		return false
	case strings.Contains(text, "....") || strings.Contains(text, ". . .") || isBullet(words[0]):
		return false
	}
	return isLarge || !startsInLowerCase(text)
}

func headingStyleOf(line Line, text Box) headingStyle {
	s := headingStyle{size: int(math.Round(2 * float64(line.Size))), isBold: line.Bold, isUpright: !line.Italic}
	s.depth = 1 + strings.Count(sectionNumber().FindString(line.Text), ".")
	s.isUpper = !strings.ContainsFunc(line.Text, unicode.IsLower)
	s.isCentred = line.Left > text.Left+3*line.Size && near(line.centre(), text.centre(), 2*line.Size)
	return s
}

// joinLines moves the text of some lines into the first.
func joinLines(lines []Line) {
	lines[0].Text = textOf(lines)
	for i := 1; i < len(lines); i++ {
		lines[i].Text = ""
	}
}
