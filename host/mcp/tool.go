package mcp

import (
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

// tool is declared once, and both its schema and the checking of its arguments
// follow from that.
type tool struct {
	name, title, description string
	effect                   effect
	// openWorld says that it can reach the network.
	openWorld bool
	params    []param
	call      func(context.Context, arguments) (reply any, err error)
}

// effect is what a tool does to the database.
type effect int

const (
	reads     effect = iota
	refreshes        // writes only what the files say
	destroys         // may remove what the user wanted kept
)

// The JSON types of arguments. A schema names exactly one: some clients reject unions.
const (
	text    = "string"
	integer = "integer"
	number  = "number"
	boolean = "boolean"
	object  = "object"
)

type param struct {
	name, kind, description string
	required                bool
	choices                 []string
	// bounds are the least value and, if there is one, the greatest.
	bounds []float64
	// alias is another name that is accepted and not advertised.
	alias string
}

func (t tool) definition() mcp.Tool {
	schema := mcp.ToolInputSchema{Type: object, Properties: map[string]any{}}
	for _, p := range t.params {
		property := map[string]any{"type": p.kind, "description": p.description}
		if p.choices != nil {
			property["enum"] = p.choices
		}
		for i, bound := range p.bounds {
			property[[]string{"minimum", "maximum"}[i]] = bound
		}
		if p.required {
			schema.Required = append(schema.Required, p.name)
		}
		schema.Properties[p.name] = property
	}
	return mcp.Tool{Name: t.name, Description: t.description, InputSchema: schema, Annotations: mcp.ToolAnnotation{
		Title: t.title, ReadOnlyHint: new(t.effect == reads), DestructiveHint: new(t.effect == destroys),
		IdempotentHint: new(true), OpenWorldHint: new(t.openWorld),
	}}
}

// arguments hold only values of their declared types.
type arguments map[string]any

func get[T any](a arguments, name string) T {
	v, _ := a[name].(T)
	return v
}

// optional returns nil for an argument that was not given.
func optional[T any](a arguments, name string) *T {
	if v, ok := a[name].(T); ok {
		return &v
	}
	return nil
}

// parse is lenient about form, because clients send "5" for 5, an object as a
// JSON string, and "" or null for what they leave unset. It is strict about
// names, because an ignored filter gives a wrong answer.
func (t tool) parse(raw any) (arguments, error) {
	var given map[string]any
	if raw != nil && raw != "" {
		converted, ok := convert(object, raw)
		if !ok {
			return nil, fault.Invalid(t.usage(), "the arguments of %s are not an object", t.name)
		}
		given = converted.(map[string]any)
	}
	args := arguments{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		at := slices.IndexFunc(t.params, func(p param) bool { return p.name == name || p.alias == name && name != "" })
		if at < 0 {
			return nil, fault.Invalid(t.usage(), "%s has no argument %q", t.name, name)
		}
		p, value := t.params[at], given[name]
		if value == nil || value == "" || name == p.alias && args[p.name] != nil {
			continue
		}
		var err error
		if args[p.name], err = p.check(value); err != nil {
			return nil, fault.Invalid(t.usage(), "%s: %w", name, err)
		}
	}
	for _, p := range t.params {
		if p.required && args[p.name] == nil {
			return nil, fault.Invalid(t.usage(), "%s needs the argument %q, which must not be empty", t.name, p.name)
		}
	}
	return args, nil
}

func (t tool) usage() string {
	if len(t.params) == 0 {
		return "Call " + t.name + " with no arguments."
	}
	var names []string
	for _, p := range t.params {
		names = append(names, p.name)
	}
	return "Correct the call. " + t.name + " takes " + strings.Join(names, ", ") + "."
}

func (p param) check(given any) (any, error) {
	value, ok := convert(p.kind, given)
	if !ok {
		return nil, fmt.Errorf("%.80s is not of the type %s", encode(given), p.kind)
	}
	switch v := value.(type) {
	case string:
		if p.choices != nil && !slices.Contains(p.choices, v) {
			return nil, fmt.Errorf("%.80q is not one of %s", v, strings.Join(p.choices, ", "))
		}
	case float64:
		switch {
		case len(p.bounds) == 2 && (v < p.bounds[0] || v > p.bounds[1]):
			return nil, fmt.Errorf("%v is not from %v to %v", v, p.bounds[0], p.bounds[1])
		case len(p.bounds) == 1 && v < p.bounds[0]:
			return nil, fmt.Errorf("%v is less than %v", v, p.bounds[0])
		case p.kind == integer:
			return int(min(v, math.MaxInt32)), nil
		}
	}
	return value, nil
}

// convert gives a decoded JSON value the type asked for. Integers stay float64.
func convert(kind string, value any) (any, bool) {
	s, isString := value.(string)
	if !isString {
		s = string(encode(value))
	}
	switch kind {
	case text:
		// A search for 8080 may well arrive as a number.
		_, isNumber := value.(float64)
		return s, isString || isNumber
	case boolean:
		b, err := strconv.ParseBool(s)
		return b, err == nil
	case object:
		var m map[string]any
		err := json.Unmarshal([]byte(s), &m)
		return m, err == nil
	}
	f, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0) && (kind == number || f == math.Trunc(f))
}
