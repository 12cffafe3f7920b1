package config

import (
	"maps"
	"slices"
	"strings"
)

// A reranker or an expander that is not the chosen one keeps its settings in a list, [[rerankers]] or [[expanders]].
// The chosen one has no entry there, so each plugin's settings are in one place.

// keptIn names the list for each section that has one.
var keptIn = map[string]string{"reranker": rerankers, "expander": expanders}

// IsKept reports whether the choice only holds the settings of a plugin that is not the chosen one.
func (c Choice) IsKept() bool { return c.IsListed() && keptIn[string(c.Kind)] != "" }

// ChangedBy reports whether some changes give a value to one of the choice's keys. Naming a plugin gives none to the
// settings that the database had for it.
func (c Choice) ChangedBy(changes Changes, key string) bool {
	list := keptIn[c.Section]
	if c.IsListed() {
		list, _, _ = strings.Cut(c.Section, ".")
	}
	if changes[c.Section+"."+key] != nil || changes[list+"."+c.Plugin()+"."+key] != nil {
		return true
	}
	tables, _ := changes[list].([]any)
	return slices.ContainsFunc(tables, func(value any) bool {
		table, _ := value.(map[string]any)
		return table[KeyPlugin] == c.Plugin() && table[key] != nil
	})
}

// RerankerNamed returns a reranker with its own settings, and the section that has them. One without a timeout
// has that of the chosen reranker.
func (c *Config) RerankerNamed(name string) (choice Stage, section string) {
	if name == c.Reranker.Plugin() {
		return c.Reranker, "reranker"
	}
	kept, _ := Defaults(c.Rerankers, name)
	choice = maps.Clone(kept)
	if _, hasOwn := choice[KeyTimeout]; hasOwn {
		return choice, rerankers + "." + name
	}
	if timeout, isSet := c.Reranker[KeyTimeout]; isSet {
		choice[KeyTimeout] = timeout
	}
	return choice, "reranker"
}

// chosenFor returns the chosen plugin of the section whose others are in a list, and "" for any other list.
func (c *Config) chosenFor(list string) (section, name string) {
	switch list {
	case rerankers:
		return "reranker", c.Strategy()
	case expanders:
		return "expander", c.Expander.Plugin()
	}
	return "", ""
}

// keep puts the settings of a plugin that is no longer the chosen one in its section's list, if there is one.
func (c *Config) keep(section string, old Stage) {
	list := c.lists()[keptIn[section]]
	name := old.Plugin()
	entry := maps.Clone(old)
	delete(entry, KeyEnabled)
	isOff := section == "reranker" && name == NoReranker || section == "expander" && name == NoExpander
	if list != nil && name != "" && !isOff && len(entry) > 1 {
		*list = append(*list, entry)
	}
}

// restore moves the chosen plugins' settings out of the lists. A value that the changes give comes first.
func (c *Config) restore(changes Changes) {
	for section, listName := range keptIn {
		_, name := c.chosenFor(listName)
		list := c.lists()[listName]
		entry, isKept := Defaults(*list, name)
		if !isKept {
			continue
		}
		stage := *c.stages()[section]
		for key, value := range entry {
			if key == KeyPlugin || changes[section+"."+key] == nil && changes[listName+"."+name+"."+key] == nil {
				stage[key] = value
			}
		}
		*list = slices.DeleteFunc(*list, func(other Stage) bool { return other.Plugin() == name })
	}
}
