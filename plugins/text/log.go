package text

import (
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/sdk"
)

// A log may have freeEntries blocks, and one more for each bytesPerEntry, so that one of 200 MB stays within maxBlocks.
const (
	freeEntries   = 200_000
	bytesPerEntry = 256
)

// logEntries keeps an entry together with the lines that follow it, such as a
// stack trace. An entry starts with a line that has a time near its start.
func logEntries(text string) (blocks []sdk.Block) {
	entry := sdk.Block{Kind: sdk.BlockRecord}
	at := 0
	for line := range strings.Lines(text) {
		// Entries are joined where they would use up the blocks too soon. That depends only on what came before,
		// so a log that grows keeps its earlier blocks.
		hasRoom := len(blocks) < freeEntries+at/bytesPerEntry
		if hasRoom && startsWithTime(line) && indentOf(line) == 0 {
			if entry.End > entry.Start {
				blocks = append(blocks, entry)
			}
			entry.Start = at
		}
		if !isBlank(line) {
			entry.End = at + len(strings.TrimRight(line, "\n"))
		}
		at += len(line)
	}
	if len(blocks) > 0 {
		blocks = append(blocks, entry)
	}
	return blocks
}

// startsWithTime reports whether a time such as 9:05:00 is near the start of a line.
func startsWithTime(line string) bool {
	const reach = 64 // This leaves room for a date, a host and a level before the time.
	s := line[:min(len(line), reach)]
	for i := 1; i+4 < len(s); i++ {
		hasColons := s[i] == ':' && s[i+3] == ':'
		if hasColons && chars.IsDigit(s[i-1]) && chars.IsDigit(s[i+1]) &&
			chars.IsDigit(s[i+2]) && chars.IsDigit(s[i+4]) {
			return true
		}
	}
	return false
}
