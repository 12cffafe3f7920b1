package data

import (
	"errors"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
)

// readJSON reads one value, or several as JSON Lines has them.
func readJSON(w *compose.Writer, text string) error {
	empty := w.Document
	out := newValues(w, len(text))
	err := writeJSON(out, text, 1)
	if err == nil {
		return out.finish()
	}
	if out.err != nil || errors.Is(err, compose.ErrTooDeep) || !looksLikeLines(text) {
		return err
	}

	// Start again, and read each line by itself.
	*w = compose.Writer{Document: empty}
	return readJSONLines(w, text)
}

// looksLikeLines reports whether one of the first two lines is an unindented value. The first may be cut short.
func looksLikeLines(text string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	second, _, _ := strings.Cut(rest, "\n")
	isValue := func(line string) bool { return strings.IndexAny(line, "{[") == 0 && isJSON(line) }
	return isValue(first) || isValue(second) && first != "["
}

// readJSONLines keeps a malformed line as text, so that it does not spoil the others.
func readJSONLines(w *compose.Writer, text string) error {
	out := newValues(w, len(text))
	var number, malformed, firstMalformed int
	for line := range strings.Lines(text) {
		number++
		if isJSON(line) {
			if err := writeJSON(out, line, number); err != nil {
				return err
			}
			continue
		}
		out.comment(line, number)
		malformed++
		if malformed == 1 {
			firstMalformed = number
		}
	}
	w.Warn("lines that cannot be read as JSON were indexed as text; the first of %d is line %d",
		malformed, firstMalformed)
	return out.finish()
}

func isJSON(text string) bool {
	s := jsonScanner{text: text}
	for s.peek() != 0 {
		s.skip()
	}
	return s.err == nil
}

// writeJSON writes the values of a text that starts on a line of the file.
func writeJSON(out *values, text string, line int) error {
	s := &jsonScanner{text: text, line: line, onComment: out.comment}
	for s.peek() != 0 {
		writeJSONValue(out, s, "", s.line)
	}
	return s.err
}

func writeJSONValue(out *values, s *jsonScanner, key string, line int) {
	switch s.peek() {
	case '{', '[':
		out.open(key, line)
		for key, line := range s.members {
			writeJSONValue(out, s, key, line)
		}
		out.close()
	default:
		out.scalar(key, s.scalar(), line)
	}
	if out.err != nil {
		s.stop(out.err)
	}
}
