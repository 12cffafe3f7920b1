package office

import (
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
)

// deferred is the queue of what stands beside the running text: notes, comments, text boxes, charts and tables within
// tables. Each is written after the paragraph or table that refers to it, so that no sentence is cut in two.
type deferred struct {
	queue []func()
	// noteCount and tableCount count the marks that have been given out.
	noteCount, tableCount int
}

func (d *deferred) enqueue(write func()) { d.queue = append(d.queue, write) }

// flush writes everything in the queue. Each item is followed directly by the items that it enqueues itself.
func (d *deferred) flush() {
	// A stack takes the place of recursion, since notes can refer to each other in a chain of any length.
	var stack []func()
	for len(d.queue)+len(stack) > 0 {
		slices.Reverse(d.queue)
		stack = append(stack, d.queue...)
		d.queue = nil
		write := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		write()
	}
}

// note queues a footnote or an endnote, and returns the mark that stands for it in the text.
func (d *deferred) note(w *compose.Writer, text func() string) (mark string) {
	d.noteCount++
	mark = "[^" + strconv.Itoa(d.noteCount) + "]"
	d.enqueue(func() { w.Paragraph(mark + ": " + compose.Squeeze(text())) })
	return mark
}

// innerTable queues a table that is in a cell or a note, and returns the mark that stands for it there.
func (d *deferred) innerTable(w *compose.Writer, write func()) (mark string) {
	d.tableCount++
	mark = "[inner table " + strconv.Itoa(d.tableCount) + "]"
	d.enqueue(func() {
		w.Paragraph(mark + ":")
		write()
	})
	return mark
}

// comment returns a comment as the document shows it, or "" if it is empty.
func comment(author, text string) string {
	author = compose.Squeeze(author)
	text = compose.Squeeze(text)
	switch {
	case text == "":
		return ""
	case author == "":
		return "Comment: " + text
	}
	return "Comment by " + author + ": " + text
}

// writeHeadersAndFooters writes each header and footer once, unless it only numbers the pages.
func (f file) writeHeadersAndFooters(texts []string) {
	seen := map[string]bool{}
	for _, text := range texts {
		text = compose.Squeeze(text)
		if strings.Trim(text, "0123456789 ") != "" && !seen[text] {
			f.Paragraph(text)
		}
		seen[text] = true
	}
}
