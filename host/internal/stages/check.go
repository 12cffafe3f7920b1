package stages

import (
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Checked is a configuration that is fit to store.
type Checked struct {
	// Config has each plugin's defaults written out, so that a later anole with
	// other defaults reads the database in the same way.
	Config config.Config
	// Embedder is nil if there is none. It has not been checked for trust.
	Embedder *Stage
	// Claims are for the settings that need trust and that these changes gave.
	Claims []access.Claim
}

// Change applies a user's changes to a configuration, and checks the result against the plugins' descriptions.
func (r *Registry) Change(c config.Config, changes config.Changes) (*Checked, error) {
	c, err := c.Apply(changes)
	if err != nil {
		return nil, err
	}
	languages := index.Languages()
	if !slices.Contains(languages, c.Fulltext.Language) {
		return nil, fault.Invalid("Choose one of "+strings.Join(languages, ", ")+".",
			"fulltext.language: there is no language %q", c.Fulltext.Language)
	}
	if c.Embedder.Plugin() == config.NoEmbedder && len(c.Embedder.Settings()) > 0 {
		return nil, fault.Invalid("Leave out the model, or choose an embedder.",
			"the embedder %q takes no settings", config.NoEmbedder)
	}
	r.nameDefaultPlugins(c)

	checked := &Checked{Config: c}
	for _, choice := range choicesToCheck(c) {
		glob := choice.String(config.KeyMatch)
		if !doublestar.ValidatePattern(glob) {
			return nil, fault.Invalid(`Write a glob such as "*.srt".`, "%s: %q is not a glob", choice.Section, glob)
		}
		stage, err := r.build(choice.Kind, choice.Stage)
		if err != nil {
			return nil, err
		}
		maps.Copy(choice.Stage, stage.Settings)
		if choice.Section == "embedder" {
			checked.Embedder = stage
		}
		for key, claim := range stage.claims() {
			// Changing one setting of a stranger's database does not grant trust to the others.
			if choice.ChangedBy(changes, key) {
				checked.Claims = append(checked.Claims, claim)
			}
		}
	}
	if c.Expander.Plugin() == "" && len(c.Expander) > 0 {
		return nil, fault.Invalid("Set expander.plugin as well.", "the expander has settings, but none is chosen")
	}
	return checked, nil
}

// nameDefaultPlugins writes the default plugin into each optional section that is in use but names none.
func (r *Registry) nameDefaultPlugins(c config.Config) {
	// The mode's default reranker is not named, and so not checked, until somebody turns it on or configures it.
	if c.Reranks() || len(c.Reranker.Settings()) > 0 {
		c.Reranker[config.KeyPlugin] = c.Strategy()
	}

	nameForPictures := func(stage config.Stage, kind sdk.Kind, name string) {
		module, _ := r.Find(kind, name)
		isInUse := len(stage) > 0 || c.Mode == config.Multimodal && module != nil
		if isInUse && stage.Plugin() == "" {
			stage[config.KeyPlugin] = name
		}
	}
	nameForPictures(c.ImageEmbedder, sdk.KindEmbedder, config.PictureEmbedder)
	nameForPictures(c.Captioner, sdk.KindCaptioner, config.DefaultCaptioner)
}

// choicesToCheck returns the plugins of a configuration that must exist and accept their settings.
func choicesToCheck(c config.Config) []config.Choice {
	// Choices leaves out a section without a name, but the embedder and the chunker must have one.
	var choices []config.Choice
	if c.Embedder.Plugin() == "" {
		choices = append(choices, config.Choice{Kind: sdk.KindEmbedder, Section: "embedder", Stage: c.Embedder})
	}
	if c.Chunker.Plugin() == "" {
		choices = append(choices, config.Choice{Kind: sdk.KindChunker, Section: "chunker", Stage: c.Chunker})
	}
	// A captioner is turned off by the same word as an embedder.
	return slices.DeleteFunc(append(choices, c.Choices()...), func(choice config.Choice) bool {
		return choice.Kind == sdk.KindCaptioner && choice.Plugin() == config.NoEmbedder
	})
}
