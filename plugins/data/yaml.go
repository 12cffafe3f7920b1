package data

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/anole/anole/plugins/internal/compose"
)

func readYAML(w *compose.Writer, text string) error {
	out, d := &writer{Writer: w}, yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := d.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && strings.Contains(err.Error(), "max depth") {
			return compose.ErrTooDeep
		} else if err != nil {
			return err
		}
		v, err := fromYAML(&document, 0)
		if err != nil {
			return err
		}
		out.write("", v)
	}
}

func comments(n *yaml.Node) string {
	return strings.TrimSpace(n.HeadComment + " " + n.LineComment + " " + n.FootComment)
}

func fromYAML(n *yaml.Node, depth int) (*value, error) {
	if depth > compose.MaxDepth {
		return nil, compose.ErrTooDeep
	}
	v := &value{text: n.Value, line: n.Line, comment: comments(n)}
	// An alias is not expanded: a few lines of them can stand for gigabytes.
	if n.Kind == yaml.AliasNode {
		v.text = "*" + n.Value
	}
	for i := 0; i < len(n.Content); i++ {
		var key *yaml.Node
		if n.Kind == yaml.MappingNode && i+1 < len(n.Content) {
			key, i = n.Content[i], i+1
		}
		member, err := fromYAML(n.Content[i], depth+1)
		if err != nil {
			return nil, err
		}
		if key != nil {
			member.key, member.line, member.comment = key.Value, key.Line, strings.TrimSpace(comments(key)+" "+member.comment)
		}
		v.members = append(v.members, member)
	}
	return v, nil
}
