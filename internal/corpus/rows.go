package corpus

import "strings"

// A RowJump is a line of a chunk whose row is not the one after that of the line above, as after an empty row of a
// sheet. Its JSON names are part of the stored format.
type RowJump struct {
	// Line counts the lines of the chunk's text from 0.
	Line int `json:"l"`
	// Row is 0 for a line that is in no row, such as a sheet's name. So are the lines after it, up to the next jump.
	Row int `json:"r"`
}

// RowJumps returns what a chunk must store of the rows of its lines. That is nothing if they follow each other.
func RowJumps(rows []int) []RowJump {
	var jumps []RowJump
	expected := 0
	for line, row := range rows {
		if row != expected {
			jumps = append(jumps, RowJump{Line: line, Row: row})
		}
		expected = nextRow(row)
	}
	if len(jumps) == 1 && jumps[0].Line == 0 {
		return nil
	}
	return jumps
}

// RowOfEachLine returns the row of each line of the chunk's text. It is 0 where there is none or it is not known.
func (c *Chunk) RowOfEachLine(text string) []int {
	rows := make([]int, strings.Count(strings.TrimSuffix(text, "\n"), "\n")+1)
	jumps := c.RowJumps
	row := 0
	// A chunk that an earlier release stored has no jumps, even if its rows do not follow each other.
	if len(jumps) == 0 && c.Rows[1]-c.Rows[0]+1 == len(rows) {
		row = c.Rows[0]
	}
	for line := range rows {
		if len(jumps) > 0 && jumps[0].Line == line {
			row = jumps[0].Row
			jumps = jumps[1:]
		}
		rows[line] = row
		row = nextRow(row)
	}
	return rows
}

func nextRow(row int) int {
	if row == 0 {
		return 0
	}
	return row + 1
}
