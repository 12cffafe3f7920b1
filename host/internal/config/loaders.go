package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// LoaderDefaults returns the entry that has a loader's settings for the files
// that the loader itself asks for: the one without a match.
func (c *Config) LoaderDefaults(name string) (entry Stage, stored bool) {
	for _, loader := range c.Loaders {
		if loader.Plugin() == name && loader.String(KeyMatch) == "" {
			return loader, true
		}
	}
	return Stage{KeyPlugin: name}, false
}

// setLoader applies loaders.NAME.KEY. A setting goes to every use of the loader.
// A match replaces its rules, and an empty one removes them.
func (c *Config) setLoader(name, key string, value any) error {
	if key == "" || key == KeyPlugin {
		return errors.New("write loaders.NAME.SETTING, such as loaders.text.match")
	}
	defaults, stored := c.LoaderDefaults(name)
	if key != KeyMatch {
		if !stored {
			c.Loaders = append(c.Loaders, defaults)
		}
		var err error
		for _, loader := range c.Loaders {
			if loader.Plugin() == name && err == nil {
				err = loader.set("loaders", key, value)
			}
		}
		return err
	}
	globs, several := value.([]any)
	if !several {
		globs = []any{value}
	}
	var rules []Stage
	for _, glob := range globs {
		rule := maps.Clone(defaults)
		if err := rule.set("loaders", key, glob); err != nil {
			return err
		}
		if glob != "" {
			rules = append(rules, rule)
		}
	}
	c.Loaders = slices.Concat(rules, slices.DeleteFunc(c.Loaders, func(s Stage) bool { return s.Plugin() == name && s.String(KeyMatch) != "" }))
	return nil
}

func loaders(value any) ([]Stage, error) {
	list, ok := value.([]any)
	if !ok {
		return nil, fmt.Errorf("it is a list of [[loaders]] tables, which a --config file can give; got %v", value)
	}
	var stages []Stage
	for i, item := range list {
		table, _ := item.(map[string]any)
		stage := Stage{}
		for key, v := range table {
			if err := stage.set("loaders", key, v); err != nil {
				return nil, fmt.Errorf("entry %d, %s: %w", i+1, key, err)
			}
		}
		if stage.Plugin() == "" {
			return nil, fmt.Errorf("entry %d needs a %q", i+1, KeyPlugin)
		}
		stages = append(stages, stage)
	}
	return stages, nil
}
