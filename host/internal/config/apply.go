package config

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/internal/fault"
)

const maxDescription = 500

// Changes are a user's settings by dotted key, such as "chunker.size". Values
// have TOML's types, or are strings as typed at a command line.
type Changes map[string]any

// Flatten accepts nested tables as well as dotted keys.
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

// Apply returns the configuration with the changes made. What they leave out
// stays, except that choosing another plugin drops the old one's settings.
func (c Config) Apply(changes Changes) (Config, error) {
	stages := c.stages()
	for section, stage := range stages {
		old := *stage
		*stage = Stage{}
		name, chosen := changes[section+"."+KeyPlugin].(string)
		if !chosen || name == old.Plugin() {
			maps.Copy(*stage, old)
		}
		if chosen && section == "reranker" {
			(*stage)[KeyEnabled] = name != NoReranker
		}
	}
	c.Loaders = slices.Clone(c.Loaders)
	for i, loader := range c.Loaders {
		c.Loaders[i] = maps.Clone(loader)
	}
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		var err error
		section, name, _ := strings.Cut(key, ".")
		if stage := stages[section]; stage != nil && name != "" {
			err = stage.set(section, name, changes[key])
		} else if section == "loaders" && name != "" {
			loader, setting, _ := strings.Cut(name, ".")
			err = c.setLoader(loader, setting, changes[key])
		} else {
			err = c.set(key, changes[key])
		}
		if err != nil {
			return c, fault.Invalid("Run anole config show to see the settings and their form.", "setting %s: %w", key, err)
		}
	}
	return c, nil
}

func (c *Config) set(key string, value any) (err error) {
	switch key {
	case "mode":
		c.Mode, err = oneOf(value, Text, Multimodal)
	case "max_file_mb":
		c.MaxFileMB, err = megabytes(value)
	case "description":
		if c.Description, err = text(value); len(c.Description) > maxDescription {
			err = fmt.Errorf("it has %d bytes, and at most %d fit a tool's description", len(c.Description), maxDescription)
		}
	case "fulltext.language":
		c.Fulltext.Language, err = text(value)
	case "fulltext.fuzzy":
		c.Fulltext.Fuzzy, err = boolean(value)
	case "loaders":
		c.Loaders, err = loaders(value)
	default:
		err = fmt.Errorf("there is no such setting; there are %s", "mode, description, max_file_mb, fulltext.language, fulltext.fuzzy, "+
			"loaders, and the keys under embedder, image_embedder, captioner, chunker and reranker")
	}
	return err
}

func (s Stage) set(section, key string, value any) (err error) {
	switch {
	case key == KeyPlugin, key == KeyMatch && section == "loaders":
		s[key], err = text(value)
	case value == "" && (key == KeyRuntime || key == KeyTimeout || key == KeyMemory):
		delete(s, key)
	case key == KeyTimeout, key == KeyMemory:
		s[key] = value
		_, _, err = Stage{key: value}.Limits()
	case key == KeyRuntime:
		s[key], err = oneOf(value, "wasm", "process")
	case key == KeyEnabled && section == "reranker":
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
	if s, _ := value.(string); slices.Contains(choices, s) {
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
