package tesseract

import (
	"image"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/anole/anole/plugins/internal/chars"
)

// A Line is words in the order of reading. Boxes are in pixels, of the page as it is when its lines run across.
type Line struct {
	Box   image.Rectangle
	Words []Word
}

// A Word is a word, or in Chinese, Japanese and Korean a few signs of one.
type Word struct {
	Box  image.Rectangle
	Text string
	// IsAttached says that no space comes before it.
	IsAttached bool
	// confidence is from 0 to 100.
	confidence float64
}

// parseLines reads tesseract's table, in which a row for a line is followed by one for each of its words.
// The output also has the plain text, which alone says where there are spaces.
func parseLines(output string) (lines []Line) {
	const level, left, top, width, height, confidence, text = 0, 6, 7, 8, 9, 10, 11
	const lineLevel, wordLevel = "4", "5"
	var plain strings.Builder
	var line Line
	for row := range strings.Lines(output) {
		cells := strings.Split(row, "\t")
		if len(cells) <= text {
			plain.WriteString(row)
			continue
		}
		number := func(column int) int {
			n, _ := strconv.Atoi(cells[column])
			return n
		}
		box := image.Rect(0, 0, number(width), number(height)).Add(image.Pt(number(left), number(top)))
		word := Word{Box: box, Text: strings.TrimSpace(cells[text])}
		switch {
		case cells[level] == lineLevel:
			lines = append(lines, line)
			line = Line{Box: box}
		case cells[level] == wordLevel && word.Text != "":
			word.confidence, _ = strconv.ParseFloat(cells[confidence], 64)
			line.Words = append(line.Words, word)
		}
	}
	lines = append(lines, line)
	lines = slices.DeleteFunc(lines, func(line Line) bool { return len(line.Words) == 0 })
	attach(lines, plain.String())
	return lines
}

// attach finds the words before which the plain text has no space, and removes the marks of direction around them.
func attach(lines []Line, plain string) {
	isMark := func(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }
	for _, line := range lines {
		for i := range line.Words {
			word := &line.Words[i]
			between, rest, isFound := strings.Cut(plain, word.Text)
			if isFound {
				plain = rest
			}
			if i > 0 {
				word.IsAttached = isAttached(line.Words[i-1], *word, line, isFound && between == "")
			}
			word.Text = strings.TrimFunc(word.Text, isMark)
		}
	}
}

// isAttached reports whether two words are written without a space between them. The argument touches says that
// tesseract's plain text has none. That counts only in the scripts whose words tesseract splits into signs. In Chinese
// and Japanese it also adds stray spaces, so nearby signs are joined anyway.
func isAttached(before, word Word, line Line, touches bool) bool {
	isUnspaced := func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("ー、。，", r)
	}
	isSplit := func(r rune) bool { return isUnspaced(r) || unicode.In(r, unicode.Hangul, unicode.Thai) }
	last := chars.Last(before.Text)
	first := chars.First(word.Text)
	if touches {
		return isSplit(last) || isSplit(first)
	}
	size := min(line.Box.Dx(), line.Box.Dy())
	isNear := before.Box.Inset(-size).Overlaps(word.Box)
	return isUnspaced(last) && isUnspaced(first) && isNear
}

// runDownwards reports whether most of the text is in lines from top to bottom. Tesseract reads those by itself,
// whether they are vertical writing or a page on its side.
func runDownwards(lines []Line) bool {
	across, down := 0, 0
	for _, line := range lines {
		across += line.Box.Dx()
		down += line.Box.Dy()
	}
	return down > 2*across
}

// turnLeft turns all boxes by a quarter, so that the rightmost line becomes the top one.
func turnLeft(lines []Line) {
	right := 0
	for _, line := range lines {
		right = max(right, line.Box.Max.X)
	}
	turn := func(box image.Rectangle) image.Rectangle {
		return image.Rect(box.Min.Y, right-box.Max.X, box.Max.Y, right-box.Min.X)
	}
	for i := range lines {
		lines[i].Box = turn(lines[i].Box)
		for n := range lines[i].Words {
			lines[i].Words[n].Box = turn(lines[i].Words[n].Box)
		}
	}
}

// confidenceOf returns the mean for some lines, or 0 without any. Words count by their width, as scripts differ in
// the number of their signs.
func confidenceOf(lines ...Line) float64 {
	var sum, width float64
	for _, line := range lines {
		for _, word := range line.Words {
			sum += word.confidence * float64(word.Box.Dx())
			width += float64(word.Box.Dx())
		}
	}
	return sum / max(width, 1)
}

func textOf(lines ...Line) string {
	var text strings.Builder
	for _, line := range lines {
		for _, word := range line.Words {
			if !word.IsAttached {
				text.WriteByte(' ')
			}
			text.WriteString(word.Text)
		}
	}
	return text.String()
}
