package annotate

import (
	"strings"

	"github.com/anole/anole/sdk"
)

// A Cursor moves forward through a text. Its Mark is the line, page or row at the offset At. A copy moves on by itself.
type Cursor struct {
	sdk.Mark
	text string
	// marks are those that lie ahead.
	marks []sdk.Mark
}

// NewCursor returns a cursor at the start of a text, which has the given marks.
func NewCursor(text string, marks []sdk.Mark) Cursor { return Cursor{text: text, marks: marks} }

// Advance moves the cursor to an offset, and returns the marks that it has passed. After the last of those, each line
// break counts as one more line and row, unless that mark is fixed.
func (c *Cursor) Advance(to int) (passed []sdk.Mark) {
	count := 0
	for count < len(c.marks) && c.marks[count].At <= to {
		c.Mark = c.marks[count]
		count++
	}
	passed = c.marks[:count]
	c.marks = c.marks[count:]

	if !c.Fixed {
		breaks := strings.Count(c.text[c.At:to], "\n")
		if c.Line > 0 {
			c.Line += breaks
		}
		if c.Row > 0 {
			c.Row += breaks
		}
	}
	c.At = to
	return passed
}
