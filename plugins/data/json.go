package data

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
)

// jsonReader walks text that is known to be valid. The standard decoder gives
// no lines, and its tokens are too slow in Wasm for a large file.
type jsonReader struct {
	text     string
	at, line int
}

// readJSON reads one value or several, as JSON Lines has them. There a line that
// is malformed is kept as text, and does not spoil the others.
func readJSON(w *compose.Writer, text string) error {
	out := &writer{Writer: w}
	err := validJSON(text)
	if err == nil {
		return (&jsonReader{text: text, line: 1}).all(out)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if !json.Valid([]byte(first)) {
		return err
	}
	number, warned := 0, false
	for line := range strings.Lines(text) {
		if number++; validJSON(line) == nil {
			if err := (&jsonReader{text: line, line: number}).all(out); err != nil {
				return err
			}
			continue
		}
		if out.line(number, withoutBlobs(line)); !warned {
			w.Warnings, warned = append(w.Warnings, fmt.Sprintf("lines that cannot be read as JSON were indexed as text; the first is line %d", number)), true
		}
	}
	return nil
}

type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

func validJSON(text string) error {
	d := json.NewDecoder(strings.NewReader(text))
	for strings.TrimLeft(text[d.InputOffset():], " \t\n") != "" {
		err := d.Decode(new(skipped))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			if strings.Contains(err.Error(), "max depth") {
				return compose.ErrTooDeep
			}
			return fmt.Errorf("line %d: %w", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// peek returns the next byte that matters, or 0.
func (r *jsonReader) peek() byte {
	for ; r.at < len(r.text); r.at++ {
		switch c := r.text[r.at]; c {
		case '\n':
			r.line++
		case ' ', '\t', ',', ':':
		default:
			return c
		}
	}
	return 0
}

// all writes each item of an outermost list as it is read, so that memory does not follow the file.
func (r *jsonReader) all(w *writer) error {
	inList := false
	for c := r.peek(); c != 0 && !w.Full(); c = r.peek() {
		if c == '[' && !inList && r.opensObjects() || c == ']' {
			r.at, inList = r.at+1, c == '['
			continue
		}
		v, err := r.value(0)
		if err != nil {
			return err
		}
		w.write("", v)
	}
	return nil
}

func (r *jsonReader) opensObjects() bool {
	return strings.HasPrefix(strings.TrimLeft(r.text[r.at+1:], " \t\n"), "{")
}

func (r *jsonReader) value(depth int) (*value, error) {
	opener := r.peek()
	v := &value{line: r.line}
	if opener != '{' && opener != '[' {
		v.text = r.scalar()
		return v, nil
	} else if depth >= compose.MaxDepth {
		return nil, compose.ErrTooDeep
	}
	for r.at++; r.peek() != opener+2; { // in ASCII, that closes it
		var key string
		if opener == '{' {
			key = r.scalar()
		}
		member, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		member.key, v.members = key, append(v.members, member)
	}
	r.at++
	return v, nil
}

func (r *jsonReader) scalar() (text string) {
	start, escaped := r.at, false
	if r.text[start] != '"' {
		for r.at++; r.at < len(r.text) && strings.IndexByte(" \t\n,[]{}\"", r.text[r.at]) < 0; {
			r.at++
		}
		return r.text[start:r.at]
	}
	for r.at++; r.text[r.at] != '"'; r.at++ {
		if r.text[r.at] == '\\' {
			r.at, escaped = r.at+1, true
		}
	}
	if r.at++; escaped && json.Unmarshal([]byte(r.text[start:r.at]), &text) == nil {
		return text
	}
	return r.text[start+1 : r.at-1]
}
