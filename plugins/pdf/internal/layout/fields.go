package layout

import (
	"cmp"
	"slices"
	"strings"
)

// These are the values of a check box or a radio button.
const (
	CheckedBox = "☒"
	EmptyBox   = "☐"
)

// usualSize is the type size, in points, that a field's value is taken to have.
const usualSize = 10

// Field is a form field that has a value.
type Field struct {
	Box
	// Name stands in for a label where the page has none.
	Name, Value string
	// IsBox is true of a check box and a radio button, whose label usually follows it.
	IsBox bool
}

// placeFields puts each value among the words, next to its label.
func placeFields(words []Word, fields []Field) []Word {
	fields = slices.Clone(fields)
	slices.SortStableFunc(fields, func(a, b Field) int {
		return cmp.Or(cmp.Compare(int(a.middle()/4), int(b.middle()/4)), cmp.Compare(a.Left, b.Left))
	})
	for _, field := range fields {
		words = field.withoutBlanks(words)
		words = field.placeAmong(words)
	}
	return words
}

// withoutBlanks removes the underscores to write on, or the box to tick, where the page has them as text under the
// field.
func (f Field) withoutBlanks(words []Word) []Word {
	for i := range words {
		word := &words[i]
		if overlap(word.Box, f.Box) <= word.Width()/2 || !word.beside(f.Box) || word.isEntered {
			continue
		}
		switch {
		case strings.Trim(word.Text, "_.…☐□❏○") == "":
			word.Text = ""
		case strings.HasPrefix(word.Text, "___"):
			word.Text = strings.TrimLeft(word.Text, "_")
			word.Left = min(f.Right, word.Right)
			word.Attached = true
		}
	}
	return slices.DeleteFunc(words, func(word Word) bool { return word.Text == "" })
}

// needsColon is true of a typed value that follows its label on a line.
func (w Word) needsColon() bool {
	return w.isEntered && !w.isLabelled && w.Text != CheckedBox && w.Text != EmptyBox
}

// placeAmong inserts the field's value next to its label. It looks for the label on each side of the field, and falls
// back on the field's name.
func (f Field) placeAmong(words []Word) []Word {
	// The value of a tall field starts at its top.
	line := f.Box
	line.Bottom = min(f.Bottom, f.Top+2.4*usualSize)
	left := nearestWord(words, func(word *Word) (float32, bool) {
		return f.Left - word.Left, word.Left < f.Left && word.beside(line)
	})
	right := nearestWord(words, func(word *Word) (float32, bool) {
		distance := word.Left - f.Right
		return distance, distance > -2 && distance < 2.5*word.Size && word.beside(line) && !word.isEntered
	})
	above := nearestWord(words, func(word *Word) (float32, bool) {
		distance := f.Top - word.Bottom
		isNear := distance > -1.5*word.Size && distance < 1.2*word.Size && word.middle() < line.middle()-0.5*word.Size
		return max(distance, 0) + max(word.Left-f.Left, 0), isNear && overlap(word.Box, f.Box) > 0 && !word.isEntered
	})
	below := nearestWord(words, func(word *Word) (float32, bool) {
		distance := word.Top - f.Bottom
		return word.Left, distance > -2 && distance < 0.8*word.Size && overlap(word.Box, f.Box) > 0 && !word.isEntered
	})
	// A label to the left is used, unless it is the value of another field and there is a label above.
	hasLeft := left >= 0 && (above < 0 || !words[left].isLabelled)
	switch {
	case f.IsBox && right >= 0 && !words[right].rotated:
		words[right].Attached = false
		return slices.Insert(words, right, f.wordAt(words[right], f.Left, words[right].Left-0.3*words[right].Size))
	case hasLeft:
		words[left].Text = cmp.Or(strings.TrimRight(words[left].Text, "_"), words[left].Text)
		words[left].Right = min(words[left].Right, f.Left-0.3*words[left].Size)
		return slices.Insert(words, left+1, f.wordAt(words[left], f.Left, f.Right))
	case above >= 0:
		return f.appendToLabel(words, above)
	case below >= 0:
		return f.appendToLabel(words, below)
	}
	return f.insertWithName(words, line)
}

// insertWithName writes "Name: value" on the given line, for a field that has no label on the page.
func (f Field) insertWithName(words []Word, line Box) []Word {
	word := Word{Box: line, Style: Style{Size: usualSize}, Baseline: line.middle() + 0.3*usualSize, isEntered: true}
	word.Top = word.Baseline - Ascent*usualSize
	word.Bottom = word.Top + usualSize
	word.Text = strings.TrimPrefix(strings.TrimSuffix(f.Name, ":")+": "+f.Value, ": ")
	word.isLabelled = true
	next := slices.IndexFunc(words, func(other Word) bool { return other.Top > f.middle() })
	if next < 0 {
		next = len(words)
	}
	return slices.Insert(words, next, word)
}

// nearestWord returns the index of the word with the least distance, of those that qualify, or -1.
func nearestWord(words []Word, measure func(*Word) (distance float32, qualifies bool)) int {
	best := -1
	var least float32
	for i := range words {
		distance, qualifies := measure(&words[i])
		if qualifies && (best < 0 || distance < least) {
			best = i
			least = distance
		}
	}
	return best
}

// wordAt returns the value as a word on the line of another.
func (f Field) wordAt(neighbour Word, left, right float32) Word {
	word := Word{Box: neighbour.Box, Style: Style{Size: neighbour.Size}, Baseline: neighbour.Baseline, isEntered: true}
	word.Text = f.Value
	word.Left = left
	word.Right = max(right, left)
	return word
}

// appendToLabel writes the value after the label that a word is in, as "Surname: Lee".
func (f Field) appendToLabel(words []Word, at int) []Word {
	for at+1 < len(words) && words[at+1].beside(words[at].Box) && spaceBefore(words, at+1) < wideSpace {
		at++
	}
	label := &words[at]
	if !endsWithAny(label.Text, ":?") {
		label.Text += ":"
	}
	value := f.wordAt(*label, label.Right, label.Right)
	value.isLabelled = true
	// The value's box is extended over the field, so that the next field in the row does not take this label as its
	// own.
	value.Bottom = max(value.Bottom, f.Bottom)
	value.Top = min(value.Top, f.Top)
	return slices.Insert(words, at+1, value)
}
