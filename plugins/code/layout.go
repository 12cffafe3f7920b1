package code

import "github.com/anole/anole/sdk"

const (
	// maxWholeBytes is about the most that the structure chunker keeps whole by default.
	maxWholeBytes = 2000
	// maxNesting is how often a declaration may be divided: a namespace into classes, and those into methods, say.
	maxNesting = 3
	maxBlocks  = 200_000
)

// appendDeclarations adds a record for each declaration that starts at an indent. One
// that is too large to stay whole is divided among its members instead.
func appendDeclarations(blocks []sdk.Block, lines []line, indent, depth int) []sdk.Block {
	for len(lines) > 0 && len(blocks) < maxBlocks {
		n := firstDeclarationLength(lines, indent)
		r := sdk.Range{Start: lines[0].Start, End: lines[n-1].End}
		inner := memberIndent(lines[:n], indent)
		if r.End-r.Start > maxWholeBytes && inner > indent && depth < maxNesting {
			blocks = appendDeclarations(blocks, lines[:n], inner, depth+1)
		} else {
			blocks = append(blocks, sdk.Block{Kind: sdk.BlockRecord, Range: r})
		}
		lines = lines[n:]
	}
	return blocks
}

// firstDeclarationLength counts the lines of the first declaration, with the comments above it.
// The next starts after a blank line, or where a body has just ended.
func firstDeclarationLength(lines []line, indent int) int {
	for i := 1; i < len(lines); i++ {
		l := lines[i]
		before := lines[i-1]
		followsBody := before.role != leadsNext && (before.indent > indent || before.closes)
		if l.indent <= indent && l.role != continuesPrevious && (l.afterBlank || followsBody) {
			return i
		}
	}
	return len(lines)
}

// memberIndent returns the least indent beyond outer at which a declaration may start, or zero.
func memberIndent(lines []line, outer int) (inner int) {
	for _, l := range lines {
		if l.role != continuesPrevious && l.indent > outer && (inner == 0 || l.indent < inner) {
			inner = l.indent
		}
	}
	return inner
}
