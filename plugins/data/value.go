package data

import (
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

const (
	// A record is at most what the structure chunker keeps whole by default.
	largestRecord = 2000
	// A mapping that is not an item of a list is one record only while it is small.
	largestGroup = 800
	longestPath  = 200
)

// value is a scalar with its text, or a mapping or list with its members. An item of a list has no key.
type value struct {
	key, text string
	line      int
	members   []*value
	// comment is what the file says about it.
	comment string
}

// size is about the bytes that v takes under a path of a length, or more than most.
func (v *value) size(path, most int) int {
	path += len(v.key) + 1
	size := len(v.comment)
	if len(v.members) == 0 {
		return size + path + len(v.text) + 2
	}
	for _, m := range v.members {
		if size += m.size(path, most-size); size > most {
			break
		}
	}
	return size
}

// writer writes values. A path has no positions in lists: they would mean nothing to
// a search, and adding one item would change the text of all that follow.
type writer struct {
	*compose.Writer
	// record is the range of the record being written, or nil.
	record *sdk.Range
}

func (w *writer) line(number int, text string) {
	w.Mark(sdk.Mark{Line: max(number, 1)})
	if r := w.Line(text); w.record != nil && r.End > r.Start {
		if w.record.End == 0 {
			w.record.Start = r.Start
		}
		w.record.End = r.End
	}
}

func (w *writer) write(path string, v *value) {
	if v.key != "" && path != "" {
		path += "."
	}
	if path += compose.Squeeze(v.key); len(path) > longestPath {
		path = strings.ToValidUTF8(path[len(path)-longestPath:], "")
	}
	joinScalars(v)
	most := largestGroup
	if v.key == "" {
		most = largestRecord
	}
	if w.record == nil && len(v.members) > 0 && v.size(len(path), most) <= most {
		w.Break()
		w.record = new(sdk.Range)
		defer func() {
			w.Block(sdk.BlockRecord, *w.record)
			w.record = nil
			w.Break()
		}()
	}
	if v.comment != "" {
		w.line(v.line, compose.Squeeze(v.comment))
	}
	for _, m := range v.members {
		w.write(path, m)
	}
	if len(v.members) > 0 {
		return
	}
	prefix, lines := "", 0
	if path != "" {
		prefix = path + ": "
	}
	// The lines of one string are all cited by the line where it starts.
	for line := range strings.Lines(withoutBlobs(v.text)) {
		if line = compose.Squeeze(line); line != "" {
			w.line(v.line, prefix+line)
			prefix, lines = "  ", lines+1
		}
	}
	if lines == 0 {
		w.line(v.line, prefix)
	}
}

// joinScalars puts a short list of scalars on one line, and sums up a long one of numbers.
func joinScalars(v *value) {
	texts, size, numeric := make([]string, 0, min(len(v.members), 16)), 0, true
	for _, m := range v.members {
		if m.key != "" || len(m.members) > 0 || m.comment != "" || len(m.text) > 80 {
			return
		}
		texts, size, numeric = append(texts, m.text), size+len(m.text), numeric && strings.Trim(m.text, "0123456789.-+eE") == ""
	}
	if len(texts) > 0 && (size <= 200 || numeric) {
		v.text, v.members = strings.Join(texts, ", "), nil
	}
}

// withoutBlobs replaces base64, which nobody searches for and which can be most of a file.
func withoutBlobs(text string) string {
	const shortest = 256
	if len(text) < shortest {
		return text
	}
	var out strings.Builder
	kept, start, breaks := 0, 0, 0
	for i := 0; i <= len(text); i++ {
		if i < len(text) {
			c := text[i]
			if c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z' || c >= '/' && c <= '9' || c == '+' || c == '=' {
				continue
			} else if c == '\n' && (i-start)/(breaks+1) >= 60 { // it is often wrapped
				breaks++
				continue
			}
		}
		if run := text[start:i]; len(run) >= shortest && run != strings.ToLower(run) {
			out.WriteString(text[kept:start] + "(base64)")
			kept = i
		}
		start, breaks = i+1, 0
	}
	return out.String() + text[kept:]
}
