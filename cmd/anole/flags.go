package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/anole/anole/host"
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

// parseGlobs reads a repeated flag. `--include ”` gives an empty list, which clears the stored globs.
// Without the flag the list is nil, which keeps them.
func parseGlobs(args []string) []string {
	if slices.Equal(args, []string{""}) {
		return []string{}
	}
	return args
}

// parsePairs reads KEY=VALUE arguments. A key that is repeated gets a list.
func parsePairs(args []string) (map[string]any, error) {
	var values map[string]any
	for _, arg := range args {
		key, value, ok := strings.Cut(arg, "=")
		key = strings.TrimSpace(key)
		if !ok || key == "" {
			return nil, invalidUsage("Write KEY=VALUE.", "%q has no key and value", arg)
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

func parseFilters(args []string) ([]host.Filter, error) {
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

// addSettings adds the values of flags to settings. An empty value is a flag that was not given, and is left out.
func addSettings(settings map[string]any, flags map[string]string) {
	for key, value := range flags {
		if value != "" {
			settings[key] = value
		}
	}
}

// filterFlags narrow a search or a list to some documents.
type filterFlags struct {
	source, excludeSource, contentType, after, before string
	conditions                                        []string
}

func (f *filterFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.source, "source", "", "only documents whose source is, lies under or matches `GLOB`")
	flags.StringVar(&f.excludeSource, "exclude-source", "",
		"no documents whose source is, lies under or matches `GLOB`")
	flags.StringVar(&f.contentType, "content-type", "", "only documents of this `TYPE`")
	flags.StringArrayVar(&f.conditions, "filter", nil,
		"only documents whose metadata has `KEY=VALUE`; also !=, >, >=, < and <= (repeatable)")
	flags.StringVar(&f.after, "after", "", "only documents dated on or after `DATE`")
	flags.StringVar(&f.before, "before", "", "only documents dated on or before `DATE`")
}
