package supervisor

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"regexp"
	"sync"
	"time"

	"github.com/anole/anole/host/internal/logtail"
)

const (
	maxLine = 4 << 10
	// linesPerSecond keeps a worker that floods its output from filling the log.
	linesPerSecond = 200
)

// lines splits a stream into lines, and truncates each to maxLine bytes.
type lines struct{ partial []byte }

func (l *lines) split(p []byte, emit func(line []byte)) {
	for piece := range bytes.Lines(p) {
		text, ended := bytes.CutSuffix(piece, []byte{'\n'})
		l.partial = append(l.partial, text[:min(len(text), maxLine-len(l.partial))]...)
		if ended {
			emit(l.partial)
			l.partial = l.partial[:0]
		}
	}
}

// output receives what a worker prints. It logs that, and keeps the end.
type output struct {
	log  *slog.Logger
	copy io.Writer
	tail logtail.Buffer

	mu     sync.Mutex
	lines  lines
	since  time.Time
	logged int
}

func (o *output) Write(p []byte) (int, error) {
	if o.log.Enabled(context.Background(), slog.LevelDebug) {
		o.mu.Lock()
		defer o.mu.Unlock()
		now := time.Now()
		if now.Sub(o.since) > time.Second {
			o.since = now
			o.logged = 0
		}
		o.lines.split(p, o.logLine)
	}
	_, _ = o.copy.Write(p) // A log that cannot be written must not fail the worker.
	return o.tail.Write(p)
}

func (o *output) logLine(line []byte) {
	o.logged++
	switch {
	case o.logged <= linesPerSecond:
		o.log.Debug("worker printed", "line", printable(string(line)))
	case o.logged == linesPerSecond+1:
		o.log.Debug("worker prints too fast; some lines are left out")
	}
}

var handshakeLine = regexp.MustCompile(`^\d+\|\d+\|`)

// handshake receives a worker's standard output. It shows go-plugin the
// handshake line alone, so a library that prints a banner breaks nothing.
type handshake struct {
	reader *io.PipeReader
	writer *io.PipeWriter
	rest   io.Writer
	lines  lines
	seen   bool
}

func newHandshake(rest io.Writer) *handshake {
	h := &handshake{rest: rest}
	h.reader, h.writer = io.Pipe()
	return h
}

func (h *handshake) Write(p []byte) (int, error) {
	if h.seen {
		return h.rest.Write(p)
	}
	h.lines.split(p, func(line []byte) {
		if len(line) == 0 && !h.seen {
			return // An SDK may print one, to be sure that its handshake starts a line.
		}
		to := h.rest
		if !h.seen && handshakeLine.Match(line) {
			to = h.writer
			h.seen = true
		}
		_, _ = to.Write(append(line, '\n')) // Both writers are read until the process ends.
	})
	return len(p), nil
}

func (h *handshake) close() { _ = h.writer.Close() }
