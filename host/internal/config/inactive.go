package config

import (
	"maps"
	"slices"
	"strings"
)

// A reranker or an expander is inactive if it is not the chosen one. Its settings then wait in a list, [[rerankers]] or
// [[expanders]]. The chosen one has no entry there, so each plugin's settings are in one place.

// inactiveLists names the list for each section that has one.
var inactiveLists = map[string]string{"reranker": rerankers, "expander": expanders}

// IsInactive reports whether the choice only holds the settings of a plugin that is not the chosen one.
func (c Choice) IsInactive() bool { return c.IsListed() && inactiveLists[string(c.Kind)] != "" }

// ChangedBy reports whether some changes give a value to one of the choice's keys. Merely choosing a plugin does not
// count as giving a value to the settings that the database had saved for it.
func (c Choice) ChangedBy(changes Changes, key string) bool {
	list := inactiveLists[c.Section]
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
	own, _ := Defaults(c.Rerankers, name)
	choice = maps.Clone(own)
	if _, hasOwn := choice[KeyTimeout]; hasOwn {
		return choice, rerankers + "." + name
	}
	if timeout, isSet := c.Reranker[KeyTimeout]; isSet {
		choice[KeyTimeout] = timeout
	}
	return choice, "reranker"
}

// chosenFor takes the name of a list of inactive plugins, and returns the section and the name of the chosen one.
// For any other list it returns "".
func (c *Config) chosenFor(list string) (section, name string) {
	switch list {
	case rerankers:
		return "reranker", c.Strategy()
	case expanders:
		return "expander", c.Expander.Plugin()
	}
	return "", ""
}

// deactivate puts the settings of a plugin that is no longer the chosen one in its section's list, if there is one.
func (c *Config) deactivate(section string, old Stage) {
	list := c.lists()[inactiveLists[section]]
	name := old.Plugin()
	entry := maps.Clone(old)
	delete(entry, KeyEnabled)
	isOff := section == "reranker" && name == NoReranker || section == "expander" && name == NoExpander
	if list != nil && name != "" && !isOff && len(entry) > 1 {
		*list = append(*list, entry)
	}
}

// activate moves the chosen plugins' settings out of the lists. A value that the changes give comes first.
func (c *Config) activate(changes Changes) {
	for section, listName := range inactiveLists {
		_, name := c.chosenFor(listName)
		list := c.lists()[listName]
		entry, isListed := Defaults(*list, name)
		if !isListed {
			continue
		}
		stage := *c.stages()[section]
		for key, value := range entry {
			isGiven := changes[section+"."+key] != nil || changes[listName+"."+name+"."+key] != nil
			if key == KeyPlugin || !isGiven {
				stage[key] = value
			}
		}
		*list = slices.DeleteFunc(*list, func(other Stage) bool { return other.Plugin() == name })
	}
}
