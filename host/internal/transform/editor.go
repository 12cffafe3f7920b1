package transform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// What an edit replaces is replaced beside the text too, if its length in bytes is within these. A shorter text,
// such as a dash, occurs in titles and dates by chance.
const (
	shortestReplaced = 4
	longestReplaced  = 4096
)

// An editor knows what a change has done to a text.
type editor struct {
	change    sdk.Change
	old, text string
	// newEnds has, for each edit, the offset in the new text at which its replacement ends.
	newEnds  []int
	replacer *strings.Replacer
	// slugs deletes what was replaced from a text that has been through [slugOf].
	slugs *strings.Replacer
	// removed is all that the edits took out.
	removed string
	titles  map[string]string
}

func newEditor(old string, change sdk.Change) *editor {
	e := &editor{change: change, old: old, text: old, titles: map[string]string{}}
	replacements := map[string]string{}
	var text, removed strings.Builder
	copied := 0
	for _, edit := range change.Edits {
		text.WriteString(old[copied:edit.Start])
		text.WriteString(edit.Text)
		e.newEnds = append(e.newEnds, text.Len())
		copied = edit.End

		words := strings.TrimSpace(old[edit.Start:edit.End])
		removed.WriteString(words + "\n")
		if len(words) >= shortestReplaced && len(words) <= longestReplaced {
			replacements[words] = strings.TrimSpace(edit.Text)
		}
	}
	if len(change.Edits) > 0 {
		text.WriteString(old[copied:])
		e.text = text.String()
		e.removed = removed.String()
	}
	maps.Copy(replacements, change.Replace)
	e.replacer = longestFirst(replacements)
	e.slugs = slugRemover(replacements)
	return e
}

func longestFirst(replacements map[string]string) *strings.Replacer {
	byLength := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	var pairs []string
	for _, old := range slices.SortedFunc(maps.Keys(replacements), byLength) {
		pairs = append(pairs, old, replacements[old])
	}
	return strings.NewReplacer(pairs...)
}

// move returns where an offset of the old text is in the new. One within an edit goes to the end of its
// replacement, so ranges that were apart or nested stay so.
func (e *editor) move(offset int) int {
	edits := e.change.Edits
	next, _ := slices.BinarySearchFunc(edits, offset, func(edit sdk.Edit, offset int) int { return edit.Start - offset })
	if next == 0 {
		return offset
	}
	return e.newEnds[next-1] + max(offset-edits[next-1].End, 0)
}

func (e *editor) moveRange(r sdk.Range) sdk.Range {
	return sdk.Range{Start: e.move(r.Start), End: e.move(r.End)}
}

func (e *editor) replace(words string) string { return e.replacer.Replace(words) }

func (e *editor) replaceEach(list []string) (replaced []string) {
	for _, words := range list {
		replaced = append(replaced, e.replace(words))
	}
	return replaced
}

// title is replace for words that a loader has taken from the text. They go if the passage that had them has gone.
func (e *editor) title(words string) string {
	result, known := e.titles[words]
	if known {
		return result
	}
	result = e.replace(words)
	if result == words && strings.Contains(e.removed, words) && !strings.Contains(e.text, words) {
		result = ""
	}
	e.titles[words] = result
	return result
}

// marks returns marks that give each character the line or row that it had. A replacement has that of its start.
func (e *editor) marks(old []sdk.Mark) (marks []sdk.Mark) {
	var place sdk.Mark
	// advance follows the old marks up to an offset, and returns those that it has passed.
	advance := func(to int) (passed []sdk.Mark) {
		for len(old) > 0 && old[0].At <= to {
			place = old[0]
			passed = append(passed, place)
			old = old[1:]
		}
		place = countLines(place, e.old[place.At:to])
		place.At = to
		return passed
	}
	add := func(m sdk.Mark, at int) {
		m.At = at
		m.Part = e.name(m.Part)
		marks = append(marks, m)
	}
	for i, edit := range e.change.Edits {
		start := e.newEnds[i] - len(edit.Text)
		for _, m := range advance(edit.Start) {
			add(m, start-(edit.Start-m.At))
		}
		first := place
		isCounted := first.Line > 0 || first.Row > 0
		for at, c := range edit.Text {
			if c == '\n' && isCounted {
				add(first, start+at+1)
			}
		}
		if len(advance(edit.End)) > 0 || place.Line != first.Line || place.Row != first.Row {
			add(place, e.newEnds[i])
		}
	}
	for _, m := range old {
		add(m, len(e.text)-(len(e.old)-m.At))
	}
	return marks
}

// countLines returns a mark with its line and its row moved past some text.
func countLines(m sdk.Mark, text string) sdk.Mark {
	if m.Fixed {
		return m
	}
	lines := strings.Count(text, "\n")
	if m.Line > 0 {
		m.Line += lines
	}
	if m.Row > 0 {
		m.Row += lines
	}
	return m
}
