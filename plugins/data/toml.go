package data

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/anole/anole/plugins/internal/compose"
)

type tomlReader struct {
	parser unstable.Parser
	out    *values
	lines  lineCounter
	// comments are held until it is known whether they belong to the next table.
	comments []event
}

// readTOML parses one key with its value at a time.
func readTOML(w *compose.Writer, text string) error {
	if largestTOMLValue(text) > maxParsedBytes {
		return errValueTooLarge
	}
	r := tomlReader{
		parser: unstable.Parser{KeepComments: true},
		out:    newValues(w, len(text)),
		lines:  lineCounter{text: text},
	}
	r.parser.Reset([]byte(text))
	r.out.open("", 1)
	tableDepth := 1
	for r.out.err == nil && r.parser.NextExpression() {
		expression := r.parser.Expression()
		r.holdComment(expression)
		r.holdComment(expression.Next())
		switch expression.Kind {
		case unstable.Comment:
		case unstable.KeyValue:
			r.writeComments()
			r.value(expression, "", 0)
		default:
			for range tableDepth {
				r.out.close()
			}
			key, line := r.key(expression)
			r.out.open(key, line)
			// A table has no key of its own, so that it may be as large a record as an item of a list.
			r.out.open("", line)
			tableDepth = 2
			r.writeComments()
		}
	}
	r.writeComments()
	for range tableDepth {
		r.out.close()
	}
	err := r.parser.Error()
	if err != nil && strings.Contains(err.Error(), "nested more than") {
		return compose.ErrTooDeep
	}
	if err != nil {
		return err
	}
	return r.out.finish()
}

// largestTOMLValue estimates the length of the largest array, without parsing. A bracket within a string would upset
// the count, so the count starts again at each line that looks like a table's heading.
func largestTOMLValue(text string) int {
	var largest, length, depth int
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "[") && !strings.Contains(line, ",") {
			depth = 0
		}
		if depth <= 0 {
			depth = 0
			length = 0
		}
		opened := strings.Count(line, "[")
		if depth+opened > 0 {
			length += len(line)
		}
		depth += opened - strings.Count(line, "]")
		largest = max(largest, length)
	}
	return largest
}

func (r *tomlReader) holdComment(n *unstable.Node) {
	if n != nil && n.Kind == unstable.Comment {
		r.comments = append(r.comments, event{text: string(n.Data), line: r.lineOf(n)})
	}
}

func (r *tomlReader) writeComments() {
	for _, c := range r.comments {
		r.out.comment(c.text, c.line)
	}
	r.comments = r.comments[:0]
}

func (r *tomlReader) key(n *unstable.Node) (key string, line int) {
	var parts []string
	for keys := n.Key(); keys.Next(); {
		parts = append(parts, string(keys.Node().Data))
		line = r.lineOf(keys.Node())
	}
	return strings.Join(parts, "."), line
}

func (r *tomlReader) lineOf(n *unstable.Node) int { return r.lines.at(int(n.Raw.Offset)) }

// value writes a node that starts on a line, or after it.
func (r *tomlReader) value(n *unstable.Node, key string, line int) {
	// The parser gives no offset for some kinds of node.
	if key == "" && n.Raw.Offset > 0 {
		line = r.lineOf(n)
	}
	switch n.Kind {
	case unstable.KeyValue:
		key, line = r.key(n)
		r.value(n.Value(), key, line)
	case unstable.Comment:
		r.out.comment(string(n.Data), line)
		for more := n.Children(); more.Next(); {
			r.value(more.Node(), "", line)
		}
	case unstable.Array, unstable.InlineTable:
		r.out.open(key, line)
		for members := n.Children(); members.Next() && r.out.err == nil; {
			r.value(members.Node(), "", line)
		}
		r.out.close()
	default:
		r.out.scalar(key, string(n.Data), line)
	}
}
