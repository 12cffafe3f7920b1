package text

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseYAML works from the syntax tree, because decoding would turn dates into
// times and allow keys and numbers that JSON does not have.
func parseYAML(header string) (map[string]any, error) {
	var root yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(header))
	if err := decoder.Decode(&root); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	hasSecondDocument := !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF)
	if hasSecondDocument || len(root.Content) != 1 || root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New(`it is not a list of "key: value" lines`)
	}
	r := yamlReader{budget: 1024 + 8*len(header)}
	fields := r.mapping(root.Content[0], 0)
	return fields, r.err
}

type yamlReader struct {
	// budget is how many more bytes may be produced. Aliases can make gigabytes of a few lines.
	budget int
	err    error
}

func (r *yamlReader) value(n *yaml.Node, depth int) any {
	r.budget -= 1 + len(n.Value)
	switch {
	case r.budget < 0:
		r.err = errors.New("its aliases repeat too much")
	case depth > maxDepth:
		r.err = errTooDeep
	}
	if r.err != nil {
		return nil
	}
	switch n.Kind {
	case yaml.AliasNode:
		return r.value(n.Alias, depth)
	case yaml.MappingNode:
		return r.mapping(n, depth)
	case yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, item := range n.Content {
			items[i] = r.value(item, depth+1)
		}
		return items
	}
	switch n.ShortTag() {
	case "!!null":
		return nil
	case "!!bool":
		return strings.EqualFold(n.Value, "true")
	case "!!int", "!!float":
		return number(n.Value)
	}
	return n.Value
}

func (r *yamlReader) mapping(n *yaml.Node, depth int) map[string]any {
	fields := make(map[string]any, len(n.Content)/2)
	var inherited []any
	for i := 0; i+1 < len(n.Content) && r.err == nil; i += 2 {
		key := n.Content[i]
		value := r.value(n.Content[i+1], depth+1)
		r.budget -= len(key.Value)
		_, repeated := fields[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode:
			r.err = fmt.Errorf("line %d: a key is not plain text; put a value that starts with {{ in quotes", key.Line)
		case repeated:
			r.err = fmt.Errorf("line %d: %q is set twice", key.Line, key.Value)
		case key.Tag == "!!merge":
			inherited, _ = value.([]any)
			if inherited == nil {
				inherited = []any{value}
			}
		default:
			fields[key.Value] = value
		}
	}

	// "<<: *defaults" supplies the keys that the mapping does not set itself.
	for _, parent := range inherited {
		defaults, _ := parent.(map[string]any)
		for key, value := range defaults {
			if _, set := fields[key]; !set {
				fields[key] = value
			}
		}
	}
	return fields
}
