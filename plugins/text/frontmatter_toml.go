package text

import (
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"
)

// parseTOML uses the library's parser without its decoder, which would rewrite
// dates and add much to the size of the Wasm module.
func parseTOML(header string) (map[string]any, error) {
	var p unstable.Parser
	p.Reset([]byte(header))
	root := map[string]any{}
	table := root
	depth := 0
	for p.NextExpression() {
		var err error
		expression := p.Expression()
		if expression.Kind == unstable.KeyValue {
			err = setTOML(table, expression, depth)
		} else {
			table, depth, err = openTOML(root, expression)
		}
		if err != nil {
			return nil, err
		}
	}
	return root, p.Error()
}

// openTOML returns the table that a [name] or [[name]] line starts, and its depth.
func openTOML(root map[string]any, n *unstable.Node) (map[string]any, int, error) {
	parent, key, depth, err := followKey(root, n, 0)
	if err != nil {
		return nil, 0, err
	}
	list, isList := parent[key].([]any)
	if n.Kind == unstable.ArrayTable && (isList || parent[key] == nil) {
		parent[key] = append(list, map[string]any{})
	}
	table, err := subtable(parent, key)
	return table, depth, err
}

func setTOML(table map[string]any, n *unstable.Node, depth int) error {
	parent, key, depth, err := followKey(table, n, depth)
	if err != nil {
		return err
	}
	if parent[key] != nil {
		return fmt.Errorf("%q is set twice", key)
	}
	parent[key], err = tomlValue(n.Value(), depth)
	return err
}

// followKey walks a dotted key such as a.b.c. It returns the table a.b, the key c, and the depth of c.
func followKey(table map[string]any, n *unstable.Node, depth int) (_ map[string]any, key string, _ int, err error) {
	for parts := n.Key(); parts.Next(); {
		depth++
		if depth > maxDepth {
			return nil, "", 0, errTooDeep
		}
		key = string(parts.Node().Data)
		if parts.IsLast() {
			break
		}
		table, err = subtable(table, key)
		if err != nil {
			return nil, "", 0, err
		}
	}
	return table, key, depth, nil
}

// subtable returns the table under a key, or the last of a list of tables.
func subtable(parent map[string]any, key string) (map[string]any, error) {
	if parent[key] == nil {
		parent[key] = map[string]any{}
	}
	value := parent[key]
	list, ok := value.([]any)
	if ok && len(list) > 0 {
		value = list[len(list)-1]
	}
	table, ok := value.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("%q is set twice", key)
	}
	return table, nil
}

func tomlValue(n *unstable.Node, depth int) (any, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	switch n.Kind {
	case unstable.Array:
		items := []any{}
		for children := n.Children(); children.Next(); {
			item, err := tomlValue(children.Node(), depth+1)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		return items, nil
	case unstable.InlineTable:
		table := map[string]any{}
		for children := n.Children(); children.Next(); {
			if err := setTOML(table, children.Node(), depth); err != nil {
				return nil, err
			}
		}
		return table, nil
	case unstable.Bool:
		return string(n.Data) == "true", nil
	case unstable.Integer, unstable.Float:
		return number(string(n.Data)), nil
	}
	return string(n.Data), nil
}
