// Package logtail keeps the end of what a plugin prints, to explain its failure.
package logtail

import (
	"slices"
	"strings"
	"sync"
)

const (
	// tailSize is large enough that a Go panic's message is still there after its stack trace has been printed.
	tailSize     = 64 << 10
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
	b.tail = append(b.tail, p[max(0, len(p)-tailSize):]...)
	if len(b.tail) > 2*tailSize {
		b.tail = slices.Delete(b.tail, 0, len(b.tail)-tailSize)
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

	isBlank := func(line string) bool { return strings.TrimSpace(line) == "" }
	lines := slices.DeleteFunc(strings.Split(text, "\n"), isBlank)
	separator := "\n"
	panicAt := slices.IndexFunc(lines, startsPanic)
	if panicAt >= 0 {
		lines = lines[panicAt:min(len(lines), panicAt+excerptLines)]
		separator = ": "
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
