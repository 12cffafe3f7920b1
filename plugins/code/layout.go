package code

import "github.com/anole/anole/sdk"

const (
	// large is about the most that the structure chunker keeps whole by default.
	large     = 2000
	maxBlocks = 200_000
)

// declarations adds a record for each declaration that starts at an indent. One
// that is too large to stay whole is divided among its members instead.
func declarations(blocks []sdk.Block, lines []line, indent, depth int) []sdk.Block {
	for len(lines) > 0 && len(blocks) < maxBlocks {
		n := length(lines, indent)
		r := sdk.Range{Start: lines[0].Start, End: lines[n-1].End}
		inner := memberIndent(lines[:n], indent)
		if r.End-r.Start > large && inner > indent && depth < 3 {
			blocks = declarations(blocks, lines[:n], inner, depth+1)
		} else {
			blocks = append(blocks, sdk.Block{Kind: sdk.BlockRecord, Range: r})
		}
		lines = lines[n:]
	}
	return blocks
}

// length counts the lines of the first declaration, with the comments above it.
// The next starts after a blank line, or where a body has just ended.
func length(lines []line, indent int) int {
	for i := 1; i < len(lines); i++ {
		l := lines[i]
		before := lines[i-1]
		followsBody := before.role != leads && (before.indent > indent || before.closes)
		if l.indent <= indent && l.role != continues && (l.afterBlank || followsBody) {
			return i
		}
	}
	return len(lines)
}

func memberIndent(lines []line, outer int) (inner int) {
	for _, l := range lines {
		if l.role != continues && l.indent > outer && (inner == 0 || l.indent < inner) {
			inner = l.indent
		}
	}
	return inner
}
