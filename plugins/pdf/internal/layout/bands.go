package layout

import (
	"cmp"
	"slices"
	"strings"
)

// A band is the pieces that share a baseline, from left to right. A table's row has one band for each line
// of its cells.
type band struct {
	Box
	baseline, size float32
	cells          []fragment
}

// A fragment is one line of what may be a table's cell.
type fragment struct {
	Line
	// first and last are the columns that it covers, once those are known.
	first, last int
	// hadLeader says that a row of dots followed it.
	hadLeader bool
}

// bandsOf returns the bands of some pieces, downwards.
func bandsOf(pieces []Line) (bands []band) {
	const baselineTolerance = 0.36 // It is in type sizes.
	downwards := make([]fragment, 0, len(pieces))
	for _, piece := range pieces {
		downwards = append(downwards, fragment{Line: piece})
	}
	slices.SortStableFunc(downwards, func(a, b fragment) int { return cmp.Compare(a.Baseline, b.Baseline) })
	for len(downwards) > 0 {
		first := downwards[0]
		b := band{baseline: first.Baseline, size: first.Size}
		n := 1
		for _, next := range downwards[1:] {
			isLevel := next.Baseline-b.baseline < baselineTolerance*max(first.Size, next.Size)
			if !isLevel {
				break
			}
			b.size = max(b.size, next.Size)
			n++
		}
		b.cells = downwards[:n:n]
		b.Box = boundsOf(b.cells)
		downwards = downwards[n:]
		slices.SortStableFunc(b.cells, func(a, b fragment) int { return cmp.Compare(a.Left, b.Left) })
		bands = append(bands, b)
	}
	return bands
}

// hasValues reports whether an amount or a dash follows the band's first cell, or stands alone in a later column.
func (b band) hasValues() bool {
	for i, cell := range b.cells {
		if (i > 0 || cell.first > 0) && isValue(cell.Text) {
			return true
		}
	}
	return false
}

func (f fragment) isWordy() bool { return isWordy(f.Text) }

func (b band) isBold() bool { return every(b.cells, func(cell fragment) bool { return cell.Bold }) }

// hasStub reports whether the band has text in the first column, which names the rows.
func (b band) hasStub() bool { return b.cells[0].first == 0 }

// isOnlyStub is true of the name of a group of rows, and of a line of a name that is wrapped.
func (b band) isOnlyStub() bool { return len(b.cells) == 1 && b.hasStub() }

// joinCells joins what is set apart but belongs together: a currency sign and its amount, an amount and its closing
// bracket or per cent sign, and a bullet and its text. It takes out rows of dots.
func (b *band) joinCells() {
	var cells []fragment
	signFollows := isCurrencySign(b.cells[len(b.cells)-1].Text)
	for _, cell := range b.cells {
		for _, part := range withoutLeaders(cell) {
			if len(cells) == 0 {
				cells = append(cells, part)
				continue
			}
			last := &cells[len(cells)-1]
			isSign := isCurrencySign(part.Text)
			closes := strings.Trim(part.Text, ")% ") == "" || isSign && signFollows
			opens := isCurrencySign(last.Text) || strings.Trim(last.Text, "$£€( ") == ""
			switch {
			case part.Text == "":
				last.hadLeader = true
			case closes && isValue(last.Text), opens && isValue(part.Text):
				last.absorb(part, "")
			case isBullet(last.Text) && len(cells) == 1, gap(last.Box, part.Box) < 0.2*part.Size && !isSign:
				last.absorb(part, " ")
			default:
				cells = append(cells, part)
			}
		}
	}
	for i := range cells {
		cells[i].Text = closeUp(cells[i].Text)
	}
	b.cells = cells
}

func (f *fragment) absorb(next fragment, separator string) {
	f.Text += separator + next.Text
	f.Left = min(f.Left, next.Left)
	f.Right = max(f.Right, next.Right)
	f.words = slices.Concat(f.words, next.words)
	f.hadLeader = next.hadLeader
	f.last = max(f.last, next.last)
}

var spacesInAmounts = strings.NewReplacer("$ ", "$", "£ ", "£", "( ", "(", " )", ")", " %", "%")

// closeUp writes "$ (1,204 )" as "$(1,204)".
func closeUp(text string) string {
	if strings.Contains(text, " ") && isValue(text) {
		return spacesInAmounts.Replace(text)
	}
	return text
}

// withoutLeaders cuts a fragment at the dots that lead the eye to the next column. A part may be empty.
func withoutLeaders(f fragment) []fragment {
	if !strings.Contains(f.Text, "....") && !strings.Contains(f.Text, ". . .") && !strings.Contains(f.Text, "……") {
		return []fragment{f}
	}
	isDots := func(word Word) bool { return strings.Trim(word.Text, ".…") == "" }
	end := len(f.words)
	for end > 0 && !strings.Contains(f.words[end-1].Text, "..") && !isDots(f.words[end-1]) {
		end--
	}
	start := end
	for start > 0 && isDots(f.words[start-1]) {
		start--
	}
	before := fragment{Line: Line{Box: f.Box, order: f.order}}
	if start > 0 {
		before = f.part(0, start)
		length := len(before.Text)
		before.Text = strings.TrimRight(before.Text, ".…")
		// Dots are about half as wide as letters.
		textShare := float32(2*len(before.Text)) / float32(length+len(before.Text))
		before.Right = before.Left + textShare*before.Width()
	}
	before.hadLeader = true
	if end == len(f.words) {
		return []fragment{before}
	}
	return []fragment{before, f.part(end, len(f.words))}
}

// part returns the fragment of some of the words.
func (f fragment) part(from, to int) fragment {
	part := fragment{Line: pieceOf(f.words[from:to:to])}
	part.Text = closeUp(part.Text)
	part.order = f.order
	return part
}
