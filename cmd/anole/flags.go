package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/filter"
)

// choice is a flag with a fixed set of values.
type choice struct {
	value   *string
	choices []string
}

func oneOf(value *string, choices ...string) choice { return choice{value, choices} }

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.choices, "|") }

func (c choice) Set(s string) error {
	if !slices.Contains(c.choices, s) {
		return fmt.Errorf("choose one of %s", strings.Join(c.choices, ", "))
	}
	*c.value = s
	return nil
}

// globs reads a repeated flag, for which one empty value is an empty list.
func globs(args []string) []string {
	if slices.Equal(args, []string{""}) {
		return []string{}
	}
	return args
}

// pairs reads KEY=VALUE arguments. A key that is repeated gets a list.
func pairs(args []string) (map[string]any, error) {
	var values map[string]any
	for _, arg := range args {
		key, value, ok := strings.Cut(arg, "=")
		if key = strings.TrimSpace(key); !ok || key == "" {
			return nil, usageError{fault.Invalid("Write KEY=VALUE.", "%q has no key and value", arg)}
		}
		if values == nil {
			values = map[string]any{}
		}
		switch earlier := values[key].(type) {
		case nil:
			values[key] = value
		case string:
			values[key] = []any{earlier, value}
		case []any:
			values[key] = append(earlier, value)
		}
	}
	return values, nil
}

func filters(args []string) ([]host.Filter, error) {
	var list []host.Filter
	for _, arg := range args {
		condition, err := filter.Parse(arg)
		if err != nil {
			return nil, usageError{err}
		}
		list = append(list, condition)
	}
	return list, nil
}
