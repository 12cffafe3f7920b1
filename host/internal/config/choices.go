package config

import "github.com/anole/anole/sdk"

// Choice is one place where a configuration names a plugin.
type Choice struct {
	Kind sdk.Kind
	// Section is what comes before the dot in the keys that change it.
	Section string
	Stage
}

// Choices lists the plugins that a configuration names, sharing its maps.
func (c *Config) Choices() []Choice {
	var choices []Choice
	for _, choice := range []Choice{
		{sdk.KindEmbedder, "embedder", c.Embedder}, {sdk.KindChunker, "chunker", c.Chunker}, {sdk.KindReranker, "reranker", c.Reranker},
		{sdk.KindEmbedder, "image_embedder", c.ImageEmbedder}, {sdk.KindCaptioner, "captioner", c.Captioner},
	} {
		switch name := choice.Plugin(); {
		case name == "", name == NoEmbedder && choice.Kind == sdk.KindEmbedder, name == NoReranker && choice.Kind == sdk.KindReranker:
		default:
			choices = append(choices, choice)
		}
	}
	for _, loader := range c.Loaders {
		choices = append(choices, Choice{sdk.KindLoader, "loaders." + loader.Plugin(), loader})
	}
	return choices
}
