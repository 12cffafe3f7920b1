// Package rpc has what the MCP server and the gateway share: how a tool is declared, how replies are encoded, and the
// two transports. Begin with [Tool], and then [Server].
package rpc

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/internal/fault"
)

// Tool is declared once, and both its schema and the checking of its arguments
// follow from that.
type Tool struct {
	Name, Title, Description string
	Effect                   Effect
	// OpenWorld says that it can reach the network.
	OpenWorld bool
	Params    []Param
	// Open passes on, unchecked, the arguments that are not among Params.
	Open bool
	Call func(context.Context, Arguments) (reply any, err error)
}

// Effect is what a tool changes.
type Effect int

// The effects, from the mildest.
const (
	Reads     Effect = iota
	Refreshes        // writes only what the files say
	Destroys         // may remove what the user wanted kept
	Unknown          // whatever another server does
)

// The JSON types of arguments. A schema names exactly one: some clients reject unions.
const (
	Text    = "string"
	Integer = "integer"
	Number  = "number"
	Boolean = "boolean"
	Object  = "object"
	// Texts is a list of strings.
	Texts = "array"
)

// Param is an argument of a tool.
type Param struct {
	Name, Kind, Description string
	Required                bool
	Choices                 []string
	// Bounds are the least value and, if there is one, the greatest.
	Bounds []float64
	// Alias is another name that is accepted and not advertised.
	Alias string
	// Hidden keeps the argument out of the schema, which costs an assistant tokens in every conversation.
	// The argument is still accepted.
	Hidden bool
}

// CursorParam is the argument that [Cursor] reads.
var CursorParam = Param{Name: "cursor", Kind: Text, Description: "next_cursor of a reply that was cut"}

// clientArguments are added to every call by some clients, the first by Gemini CLI and the second by Cursor.
var clientArguments = []string{"wait_for_previous", "random_string"}

// Definition returns the tool as a client lists it.
func (t Tool) Definition() mcp.Tool {
	schema := mcp.ToolInputSchema{Type: Object, Properties: map[string]any{}}
	for _, p := range t.Params {
		if p.Hidden {
			continue
		}
		property := map[string]any{"type": p.Kind, "description": p.Description}
		if p.Kind == Texts {
			property["items"] = map[string]any{"type": Text}
		}
		if p.Choices != nil {
			property["enum"] = p.Choices
		}
		if len(p.Bounds) > 0 {
			property["minimum"] = p.Bounds[0]
		}
		if len(p.Bounds) > 1 {
			property["maximum"] = p.Bounds[1]
		}
		if p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
		schema.Properties[p.Name] = property
	}
	annotations := mcp.ToolAnnotation{
		Title:           t.Title,
		ReadOnlyHint:    new(t.Effect == Reads),
		DestructiveHint: new(t.Effect >= Destroys),
		IdempotentHint:  new(t.Effect != Unknown),
		OpenWorldHint:   new(t.OpenWorld),
	}
	return mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: schema, Annotations: annotations}
}

// Arguments hold only values of their declared types.
type Arguments map[string]any

// Text returns an argument that is a string, or "" if it was not given.
func (a Arguments) Text(name string) string { return Get[string](a, name) }

// Int returns an argument that is an integer, or 0 if it was not given.
func (a Arguments) Int(name string) int { return Get[int](a, name) }

// Allows reports whether an argument is unset, or equals one of some values whatever its case.
func (a Arguments) Allows(name string, values ...string) bool {
	wanted := a.Text(name)
	return wanted == "" || slices.ContainsFunc(values, func(v string) bool { return strings.EqualFold(v, wanted) })
}

// Get returns the zero value for an argument that was not given.
func Get[T any](a Arguments, name string) T {
	v, _ := a[name].(T)
	return v
}

// Optional returns nil for an argument that was not given.
func Optional[T any](a Arguments, name string) *T {
	if v, ok := a[name].(T); ok {
		return &v
	}
	return nil
}

// Table returns an argument that is an object. It returns nil for an empty one, which some clients send for "unset".
func Table(a Arguments, name string) map[string]any {
	table := Get[map[string]any](a, name)
	if len(table) == 0 {
		return nil
	}
	return table
}

// Cursor returns the place in a list that the argument "cursor" stands for.
func Cursor(a Arguments) (int, error) {
	from, err := strconv.Atoi(cmp.Or(a.Text("cursor"), "0"))
	if err != nil || from < 0 {
		return 0, fault.Invalid("Use the next_cursor of the previous reply.", "%q is not a cursor", a["cursor"])
	}
	return from, nil
}

// Parse checks and converts the arguments of a call. It is lenient about form, because clients send "5" for 5, an
// object as a JSON string, and "" or null for what they leave unset. It is strict about names, because a filter that
// is silently ignored gives a wrong answer.
func (t Tool) Parse(raw any) (Arguments, error) {
	var given map[string]any
	if raw != nil && raw != "" {
		converted, ok := convert(Object, raw)
		if !ok {
			return nil, fault.Invalid(t.usage(), "the arguments of %s are not an object", t.Name)
		}
		given = converted.(map[string]any)
	}
	args := Arguments{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		at := slices.IndexFunc(t.Params, func(p Param) bool { return p.Name == name || p.Alias == name && name != "" })
		switch {
		case at < 0 && slices.Contains(clientArguments, name):
			continue
		case at < 0 && t.Open:
			args[name] = given[name]
			continue
		case at < 0:
			return nil, fault.Invalid(t.usage(), "%s has no argument %q", t.Name, name)
		}
		p := t.Params[at]
		value := given[name]
		if value == nil || value == "" || name == p.Alias && args[p.Name] != nil {
			continue
		}
		checked, err := p.check(value)
		if err != nil {
			return nil, fault.Invalid(t.usage(), "%s: %w", name, err)
		}
		args[p.Name] = checked
	}
	for _, p := range t.Params {
		if p.Required && args[p.Name] == nil {
			return nil, fault.Invalid(t.usage(), "%s needs the argument %q, which must not be empty", t.Name, p.Name)
		}
	}
	return args, nil
}

func (t Tool) usage() string {
	if len(t.Params) == 0 {
		return "Call " + t.Name + " with no arguments."
	}
	var names []string
	for _, p := range t.Params {
		names = append(names, p.Name)
	}
	return "Correct the call. " + t.Name + " takes " + strings.Join(names, ", ") + "."
}

func (p Param) check(given any) (any, error) {
	value, ok := convert(p.Kind, given)
	if !ok {
		return nil, fmt.Errorf("%.80s is not of the type %s", Encode(given), p.Kind)
	}
	switch v := value.(type) {
	case string:
		if p.Choices != nil && !slices.Contains(p.Choices, v) {
			return nil, fmt.Errorf("%.80q is not one of %s", v, strings.Join(p.Choices, ", "))
		}
	case float64:
		switch {
		case len(p.Bounds) == 2 && (v < p.Bounds[0] || v > p.Bounds[1]):
			return nil, fmt.Errorf("%v is not from %v to %v", v, p.Bounds[0], p.Bounds[1])
		case len(p.Bounds) == 1 && v < p.Bounds[0]:
			return nil, fmt.Errorf("%v is less than %v", v, p.Bounds[0])
		case p.Kind == Integer:
			return int(min(max(v, math.MinInt32), math.MaxInt32)), nil
		}
	}
	return value, nil
}

// convert gives a decoded JSON value the type asked for. Integers stay float64.
func convert(kind string, value any) (any, bool) {
	s, isString := value.(string)
	if !isString {
		s = string(Encode(value))
	}
	switch kind {
	case Text:
		// A search for 8080 may well arrive as a number.
		_, isNumber := value.(float64)
		return s, isString || isNumber
	case Boolean:
		b, err := strconv.ParseBool(s)
		return b, err == nil
	case Texts:
		return texts(s)
	case Object:
		var m map[string]any
		err := json.Unmarshal([]byte(s), &m)
		return m, err == nil
	}
	f, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0) && (kind == Number || f == math.Trunc(f))
}

// texts reads a JSON list, or else names with commas between them.
func texts(s string) (list []string, ok bool) {
	var items []any
	if json.Unmarshal([]byte(s), &items) != nil {
		for item := range strings.SplitSeq(s, ",") {
			items = append(items, item)
		}
	}
	for _, item := range items {
		text, ok := convert(Text, item)
		if !ok {
			return nil, false
		}
		trimmed := strings.TrimSpace(text.(string))
		if trimmed != "" {
			list = append(list, trimmed)
		}
	}
	return list, true
}
