package data

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/anole/anole/plugins/internal/compose"
)

type tomlReader struct {
	unstable.Parser
	// lineEnds are the offsets of the text's line ends.
	lineEnds []int
}

func readTOML(w *compose.Writer, text string) error {
	// The parser recurses without a limit of its own.
	depth := 0
	r := tomlReader{Parser: unstable.Parser{KeepComments: true}}
	for i := range len(text) {
		switch text[i] {
		case '\n':
			r.lineEnds = append(r.lineEnds, i)
		case '[', '{':
			if depth++; depth > compose.MaxDepth {
				return compose.ErrTooDeep
			}
		case ']', '}':
			depth = max(depth-1, 0)
		}
	}
	r.Reset([]byte(text))
	out, path, table, comment := &writer{Writer: w}, "", new(value), ""
	for r.NextExpression() {
		e := r.Expression()
		if after := e.Next(); after != nil {
			comment += " " + string(after.Data)
		}
		switch e.Kind {
		case unstable.Comment:
			comment += " " + string(e.Data)
			continue
		case unstable.KeyValue:
			v := r.value(e, 0)
			v.comment, table.members = strings.TrimSpace(comment), append(table.members, v)
		default:
			out.write(path, table)
			table = &value{comment: strings.TrimSpace(comment)}
			path, table.line = r.key(e)
		}
		comment = ""
	}
	out.write(path, table)
	out.line(len(r.lineEnds), strings.TrimSpace(comment))
	return r.Error()
}

func (r *tomlReader) key(n *unstable.Node) (key string, line int) {
	var parts []string
	for keys := n.Key(); keys.Next(); {
		parts, line = append(parts, string(keys.Node().Data)), r.lineOf(keys.Node())
	}
	return strings.Join(parts, "."), line
}

func (r *tomlReader) lineOf(n *unstable.Node) int {
	before, _ := slices.BinarySearch(r.lineEnds, int(n.Raw.Offset))
	return before + 1
}

// value reads a node that starts on a line, or after it.
func (r *tomlReader) value(n *unstable.Node, line int) *value {
	if n.Kind == unstable.KeyValue {
		key, line := r.key(n)
		v := r.value(n.Value(), line)
		v.key, v.line = key, line
		return v
	}
	v := &value{line: max(line, r.lineOf(n))}
	if n.Kind != unstable.Array && n.Kind != unstable.InlineTable {
		v.text = string(n.Data)
		return v
	}
	for members := n.Children(); members.Next(); {
		v.members = append(v.members, r.value(members.Node(), v.line))
	}
	return v
}
