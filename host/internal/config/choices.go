package config

import (
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// Choice is one place where a configuration names a plugin.
type Choice struct {
	Kind sdk.Kind
	// Section is what comes before the dot in the keys that change it.
	Section string
	Stage
}

// Choices lists the plugins that a configuration names. Changing a choice's stage changes the configuration.
func (c *Config) Choices() []Choice {
	var choices []Choice
	add := func(kind sdk.Kind, section string, stage Stage, off string) {
		name := stage.Plugin()
		if name != "" && name != off {
			choices = append(choices, Choice{kind, section, stage})
		}
	}
	add(sdk.KindEmbedder, "embedder", c.Embedder, NoEmbedder)
	add(sdk.KindChunker, "chunker", c.Chunker, "")
	add(sdk.KindReranker, "reranker", c.Reranker, NoReranker)
	add(sdk.KindEmbedder, "image_embedder", c.ImageEmbedder, NoEmbedder)
	add(sdk.KindCaptioner, "captioner", c.Captioner, "")
	add(sdk.KindExpander, "expander", c.Expander, NoExpander)
	for _, kind := range sdk.Kinds() {
		// A list is named for its kind.
		section := string(kind) + "s"
		list := c.lists()[section]
		if list != nil {
			for _, entry := range *list {
				add(kind, section+"."+entry.Plugin(), entry, "")
			}
		}
	}
	return choices
}

// IsListed reports whether the choice is an entry of a list, such as [[loaders]].
func (c Choice) IsListed() bool { return strings.Contains(c.Section, ".") }

// Unlist takes a plugin out of the list that one of its choices is in.
func (c *Config) Unlist(choice Choice) {
	section, name, _ := strings.Cut(choice.Section, ".")
	list := c.lists()[section]
	*list = slices.DeleteFunc(*list, func(entry Stage) bool { return entry.Plugin() == name })
}
