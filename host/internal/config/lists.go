package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// These sections are lists of plugins, such as [[loaders]].
const (
	loaders      = "loaders"
	chunkers     = "chunkers"
	transformers = "transformers"
	sources      = "sources"
	rerankers    = "rerankers"
	expanders    = "expanders"
)

func (c *Config) lists() map[string]*[]Stage {
	return map[string]*[]Stage{
		loaders: &c.Loaders, chunkers: &c.Chunkers, transformers: &c.Transformers, sources: &c.Sources,
		rerankers: &c.Rerankers, expanders: &c.Expanders,
	}
}

// Defaults returns a plugin's entry without a match, whose settings apply to the files that the plugin itself asks for.
// If the list has none, it returns a new entry.
func Defaults(list []Stage, name string) (entry Stage, stored bool) {
	for _, entry := range list {
		if entry.Plugin() == name && entry.String(KeyMatch) == "" {
			return entry, true
		}
	}
	return Stage{KeyPlugin: name}, false
}

// setInList applies SECTION.NAME.KEY, and returns the list. A setting goes to every use of the plugin.
func setInList(section string, list []Stage, name, key string, value any) ([]Stage, error) {
	if key == "" || key == KeyPlugin {
		return nil, fmt.Errorf("write %s.NAME.SETTING, such as %s.%s.timeout", section, section, name)
	}
	isNamed := func(entry Stage) bool { return entry.Plugin() == name }
	if key == KeyMatch && section != transformers {
		return setRules(section, list, name, value)
	}
	defaults, hasDefaults := Defaults(list, name)
	isUsed := slices.ContainsFunc(list, isNamed)
	switch {
	case section == chunkers && !isUsed:
		return nil, fmt.Errorf("first give that chunker its files, with chunkers.%s.match", name)
	case !isUsed, section == loaders && !hasDefaults:
		list = append(list, defaults)
	}
	for _, entry := range list {
		if !isNamed(entry) {
			continue
		}
		if err := entry.set(section, key, value); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// setRules replaces the rules that give files to a plugin, with one for each glob. An empty glob makes none.
func setRules(section string, list []Stage, name string, value any) ([]Stage, error) {
	isRule := func(entry Stage) bool { return entry.Plugin() == name && entry.String(KeyMatch) != "" }
	template, hasDefaults := Defaults(list, name)
	at := slices.IndexFunc(list, isRule)
	if at >= 0 && !hasDefaults {
		template = list[at]
	}
	globs, areSeveral := value.([]any)
	if !areSeveral {
		globs = []any{value}
	}
	var rules []Stage
	for _, glob := range globs {
		rule := maps.Clone(template)
		if err := rule.set(section, KeyMatch, glob); err != nil {
			return nil, err
		}
		if glob != "" {
			rules = append(rules, rule)
		}
	}
	return slices.Concat(rules, slices.DeleteFunc(list, isRule)), nil
}

// replaceList returns the list that a file's tables give, or the names of plugins with commas between them.
func replaceList(section string, old []Stage, value any) ([]Stage, error) {
	names, isText := value.(string)
	if isText && (section == transformers || names == "") {
		return chooseByName(old, names), nil
	}
	tables, isList := value.([]any)
	if !isList {
		return nil, fmt.Errorf("it is a list of [[%s]] tables, which a --config file can give; got %v", section, value)
	}
	var list []Stage
	for i, table := range tables {
		entry, err := entryOf(section, table)
		if err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		list = append(list, entry)
	}
	return list, nil
}

// chooseByName returns the entries of some plugins, in their order. Those that are in the old list keep their settings.
func chooseByName(old []Stage, names string) (list []Stage) {
	for _, name := range strings.FieldsFunc(names, func(r rune) bool { return r == ',' || r == ' ' }) {
		entries := slices.DeleteFunc(slices.Clone(old), func(entry Stage) bool { return entry.Plugin() != name })
		if len(entries) == 0 {
			entries = []Stage{{KeyPlugin: name}}
		}
		list = append(list, entries...)
	}
	return list
}

func entryOf(section string, value any) (Stage, error) {
	table, _ := value.(map[string]any)
	entry := Stage{}
	for key, v := range table {
		if err := entry.set(section, key, v); err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
	}
	switch {
	case entry.Plugin() == "":
		return nil, errors.New(`it needs a "plugin"`)
	case section == chunkers && entry.String(KeyMatch) == "":
		return nil, errors.New(`it needs a "match"; the chunker for all other files is [chunker]`)
	}
	return entry, nil
}
