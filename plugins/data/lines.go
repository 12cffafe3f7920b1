package data

import "strings"

// lineCounter finds the lines of offsets in a text. It is fast if each offset is near the one before.
type lineCounter struct {
	text           string
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	if offset >= c.offset {
		c.breaks += strings.Count(c.text[c.offset:offset], "\n")
	} else {
		c.breaks -= strings.Count(c.text[offset:c.offset], "\n")
	}
	c.offset = offset
	return c.breaks + 1
}
