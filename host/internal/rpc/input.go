package rpc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"
	"time"
)

// maxMessage bounds a request on stdio, which the library would read whatever its size.
const maxMessage = 16 << 20

// input stands between standard input and the library. It passes on whole lines, answers an oversized one itself, and
// gives batches to a function.
type input struct {
	lines   *bufio.Reader
	out     io.Writer
	server  *Server
	batch   func([]byte)
	pending []byte
	err     error
	// passedCalls counts the calls that the library has been given.
	passedCalls int64
}

func newInput(in io.Reader, out io.Writer, server *Server, batch func([]byte)) *input {
	return &input{lines: bufio.NewReaderSize(in, 64<<10), out: out, server: server, batch: batch}
}

func (in *input) Read(p []byte) (int, error) {
	for len(in.pending) == 0 && in.err == nil {
		in.pending, in.err = in.line()
	}
	if len(in.pending) > 0 {
		n := copy(p, in.pending)
		in.pending = in.pending[n:]
		return n, nil
	}
	in.awaitCalls()
	return 0, in.err
}

// awaitCalls waits up to a second for the calls that are queued or running. The library cancels them at the end of the
// input, so without this wait, requests that a script has piped in would get no replies.
func (in *input) awaitCalls() {
	for range 100 {
		time.Sleep(10 * time.Millisecond)
		if in.server.started.Load() >= in.passedCalls && in.server.calls.Load() == 0 {
			return
		}
	}
}

// line reads the next line. It returns none if the line is oversized or a batch, and so is not for the library.
func (in *input) line() (line []byte, err error) {
	// Of an oversized line, this many bytes are retained at each end.
	const endSize = 200
	oversized := false
	for {
		var part []byte
		part, err = in.lines.ReadSlice('\n')
		line = append(line, part...)
		oversized = oversized || len(line) > maxMessage
		if oversized {
			line = append(line[:endSize], line[len(line)-endSize:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			break
		}
	}

	if oversized {
		in.refuse(line)
		return nil, err
	}
	if isBatch(line) {
		in.batch(line)
		return nil, err
	}
	// Counting too many, as for an unknown tool, only makes the server wait its full second at the end.
	if bytes.Contains(line, []byte(`"tools/call"`)) {
		in.passedCalls++
	}
	return line, err
}

// idField matches a request's id, and captures its value.
const idField = `"id"\s*:\s*(-?\d{1,19}|"[\w.:-]{0,100}")`

// outerID matches an id that comes before the first nested object of a request, or after the last one.
var outerID = regexp.MustCompile(`^\s*\{[^{]*` + idField + `|` + idField + `[^{}]*\}\s*$`)

// refuse answers an oversized request. It looks for the id at the two ends of the line, where clients put it.
func (in *input) refuse(ends []byte) {
	var id []byte
	match := outerID.FindSubmatch(ends)
	if match != nil {
		id = slices.Concat(match[1], match[2])
	}
	message := fmt.Sprintf("LIMIT_EXCEEDED: a request may have at most %d MB; save the text and give its path",
		maxMessage>>20)
	_, _ = in.out.Write(append(invalidRequest(id, message), '\n')) // A client that has left needs no answer.
}

// lockedWriter keeps our own responses from being written into the middle of one of the library's.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (w *lockedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.w.Write(p)
}
