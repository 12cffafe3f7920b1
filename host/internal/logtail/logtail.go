// Package logtail keeps the end of what a plugin prints, to explain its failure.
package logtail

import (
	"slices"
	"strings"
	"sync"
)

const (
	kept         = 64 << 10 // enough for a Go panic's message to outlast its trace
	excerptLines = 10
	excerptWidth = 200
)

// Buffer holds the last bytes written to it. It is safe for concurrent use.
type Buffer struct {
	mu   sync.Mutex
	tail []byte
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tail = append(b.tail, p[max(0, len(p)-kept):]...)
	if len(b.tail) > 2*kept {
		b.tail = slices.Delete(b.tail, 0, len(b.tail)-kept)
	}
	return len(p), nil
}

// Reset forgets what was written.
func (b *Buffer) Reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.tail = b.tail[:0]
}

// Explain returns cause, followed by the few lines most likely to say more.
// A Go panic's message joins the first line, which is all that a list of
// failed files has room for.
func (b *Buffer) Explain(cause string) string {
	b.mu.Lock()
	text := strings.ToValidUTF8(string(b.tail), "\uFFFD")
	b.mu.Unlock()

	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(l string) bool { return strings.TrimSpace(l) == "" })
	separator := "\n"
	if i := slices.IndexFunc(lines, startsPanic); i >= 0 {
		lines, separator = lines[i:min(len(lines), i+excerptLines)], ": "
	} else {
		lines = lines[max(0, len(lines)-excerptLines):]
	}
	for _, line := range lines {
		if len(line) > excerptWidth {
			line = strings.ToValidUTF8(line[:excerptWidth], "") + "…"
		}
		cause += separator + line
		separator = "\n"
	}
	return cause
}

func startsPanic(line string) bool {
	return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
}
