package transform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/annotate"
	"github.com/anole/anole/sdk"
)

// When an edit replaces a password in the text, the same password is replaced in the title, the headings, the links and
// the metadata too. That holds for replaced text whose length in bytes is within these limits. A shorter text, such as
// a dash, occurs in titles and dates by chance.
const (
	minReplaced = 4
	maxReplaced = 4096
)

// An editor applies one change to a text, and to everything that refers to the text or repeats words of it.
type editor struct {
	change sdk.Change
	// old is the text before the change, and text the one after it.
	old, text string
	// newEnds has, for each edit, the offset in the new text at which its replacement ends.
	newEnds []int
	// replacer makes the change's replacements in strings outside the text.
	replacer *strings.Replacer
	// slugs deletes what was replaced from a text that has been through [slugOf].
	slugs *strings.Replacer
	// removed is all that the edits took out.
	removed string
	// titles caches the results of [editor.title].
	titles map[string]string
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
		if len(words) >= minReplaced && len(words) <= maxReplaced {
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
	byStart := func(edit sdk.Edit, offset int) int { return edit.Start - offset }
	next, _ := slices.BinarySearchFunc(edits, offset, byStart)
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

// title is [editor.replace] for words that a loader has taken from the text, such as a heading. It returns "" if the
// change has removed the passage that had them.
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
	add := func(m sdk.Mark, at int) {
		m.At = at
		m.Part = e.name(m.Part)
		marks = append(marks, m)
	}
	cursor := annotate.NewCursor(e.old, old)
	for i, edit := range e.change.Edits {
		// The marks since the last edit keep their distance from this one.
		start := e.newEnds[i] - len(edit.Text)
		passed := cursor.Advance(edit.Start)
		for _, m := range passed {
			add(m, start-(edit.Start-m.At))
		}

		// The line breaks in the replacement are not in the file, and must not be counted.
		first := cursor.Mark
		isCounted := first.Line > 0 || first.Row > 0
		for at, c := range edit.Text {
			if c == '\n' && isCounted {
				add(first, start+at+1)
			}
		}

		// The marks and line breaks that the edit has removed are made up for by one mark at its end.
		removed := cursor.Advance(edit.End)
		if len(removed) > 0 || cursor.Line != first.Line || cursor.Row != first.Row {
			add(cursor.Mark, e.newEnds[i])
		}
		old = old[len(passed)+len(removed):]
	}
	for _, m := range old {
		add(m, len(e.text)-(len(e.old)-m.At))
	}
	return marks
}
