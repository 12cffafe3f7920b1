package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/internal/fault"
)

// maxDescription is in bytes. The description becomes part of a tool's description, whose length clients limit.
const maxDescription = 500

// Changes are a user's settings by dotted key, such as "chunker.size". Values
// have TOML's types, or are strings as typed at a command line.
type Changes map[string]any

// Flatten turns settings into changes. It accepts nested tables as well as dotted keys.
func Flatten(settings map[string]any) Changes {
	changes := Changes{}
	for key, value := range settings {
		if table, ok := value.(map[string]any); ok {
			for name, v := range table {
				changes[key+"."+name] = v
			}
		}
	}
	// A dotted key wins over a table, as a flag does over a file.
	for key, value := range settings {
		if _, table := value.(map[string]any); !table {
			changes[key] = value
		}
	}
	return changes
}

// Apply returns a copy of the configuration with the changes made. Settings that they do not mention stay, except that
// choosing another plugin drops the old plugin's settings. The settings of a reranker or an expander are saved for its
// next use; see inactive.go.
func (c Config) Apply(changes Changes) (Config, error) {
	for _, list := range c.lists() {
		*list = slices.Clone(*list)
		for i, entry := range *list {
			(*list)[i] = maps.Clone(entry)
		}
	}
	for section, stage := range c.stages() {
		old := *stage
		*stage = Stage{}
		name, chosen := changes[section+"."+KeyPlugin].(string)
		if !chosen || name == old.Plugin() {
			maps.Copy(*stage, old)
		} else {
			c.deactivate(section, old)
		}
		if chosen && section == "reranker" {
			(*stage)[KeyEnabled] = name != NoReranker
		}
	}
	for _, key := range changes.inOrder() {
		if err := c.change(key, changes[key]); err != nil {
			return c, fault.Invalid("Run anole config show to see the settings and their form.",
				"setting %s: %w", key, err)
		}
	}
	c.activate(changes)
	return c, nil
}

// change applies one dotted key.
func (c *Config) change(key string, value any) (err error) {
	section, name, _ := strings.Cut(key, ".")
	stage := c.stages()[section]
	list := c.lists()[section]
	switch {
	case stage != nil && name != "":
		return stage.set(section, name, value)
	case list == nil:
		return c.set(key, value)
	case name == "":
		*list, err = replaceList(section, *list, value)
		return err
	}
	plugin, setting, _ := strings.Cut(name, ".")
	own, chosen := c.chosenFor(section)
	if chosen != "" && plugin == chosen && setting != "" && setting != KeyPlugin {
		// The chosen plugin has its settings in its own section, and not in the list.
		return c.change(own+"."+setting, value)
	}
	*list, err = setInList(section, *list, plugin, setting, value)
	return err
}

// inOrder returns the keys in the order in which they must be applied: whole lists, then the keys that make rules with
// a match, and then the rest, which set values in those lists and rules.
func (c Changes) inOrder() []string {
	rank := func(key string) int {
		switch {
		case !strings.Contains(key, "."):
			return 0
		case strings.HasSuffix(key, "."+KeyMatch):
			return 1
		}
		return 2
	}
	byRank := func(a, b string) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a, b)) }
	return slices.SortedFunc(maps.Keys(c), byRank)
}

// set applies a key that belongs to no plugin.
func (c *Config) set(key string, value any) (err error) {
	switch key {
	case "mode":
		c.Mode, err = oneOf(value, Text, Multimodal)
	case "max_file_mb":
		c.MaxFileMB, err = megabytes(value)
	case "description":
		c.Description, err = text(value)
		if len(c.Description) > maxDescription {
			err = fmt.Errorf("it has %d bytes, and at most %d fit a tool's description",
				len(c.Description), maxDescription)
		}
	case "fulltext.language":
		c.Fulltext.Language, err = text(value)
	case "fulltext.fuzzy":
		c.Fulltext.Fuzzy, err = boolean(value)
	default:
		err = errors.New("there is no such setting; there are mode, description, max_file_mb, fulltext.language, " +
			"fulltext.fuzzy, the lists sources, loaders, transformers, chunkers, expanders and rerankers, " +
			"and the keys under embedder, image_embedder, captioner, chunker, expander and reranker")
	}
	return err
}

// set applies one key of a section. It checks the host's keys, for which an empty value means the default, and stores a
// plugin's own settings unchecked.
func (s Stage) set(section, key string, value any) (err error) {
	takesMatch := section == loaders || section == chunkers || section == transformers
	switch {
	case key == KeyMatch && takesMatch && value == "":
		delete(s, key)
	case key == KeyPlugin, key == KeyMatch && takesMatch:
		s[key], err = text(value)
	case value == "" && (key == KeyRuntime || key == KeyTimeout || key == KeyMemory):
		delete(s, key)
	case key == KeyTimeout, key == KeyMemory:
		s[key] = value
		_, _, err = Stage{key: value}.Limits()
	case key == KeyRuntime:
		s[key], err = oneOf(value, "wasm", "process")
	case key == KeyEnabled && (section == "reranker" || section == loaders):
		s[key], err = boolean(value)
	case key == KeyMatch, key == KeyEnabled:
		err = fmt.Errorf("%s has no key %q", section, key)
	default:
		s[key] = value
	}
	return err
}

func text(value any) (string, error) {
	s, ok := value.(string)
	if !ok {
		return "", fmt.Errorf("%v is not a string", value)
	}
	return s, nil
}

func oneOf(value any, choices ...string) (string, error) {
	s, _ := value.(string)
	if slices.Contains(choices, s) {
		return s, nil
	}
	return "", fmt.Errorf("%q is not one of %s", fmt.Sprint(value), strings.Join(choices, ", "))
}

func boolean(value any) (bool, error) {
	b, err := strconv.ParseBool(fmt.Sprint(value))
	if err != nil {
		return false, fmt.Errorf("%q is neither true nor false", fmt.Sprint(value))
	}
	return b, nil
}
