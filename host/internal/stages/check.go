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
	// Claims are the far-reaching settings that the changes themselves made.
	Claims []access.Claim
}

// Change applies a user's changes to a configuration and checks the result
// against what the plugins say of themselves.
func (r *Registry) Change(c config.Config, changes config.Changes) (*Checked, error) {
	c, err := c.Apply(changes)
	if err != nil {
		return nil, err
	}
	if languages := index.Languages(); !slices.Contains(languages, c.Fulltext.Language) {
		return nil, fault.Invalid("Choose one of "+strings.Join(languages, ", ")+".",
			"fulltext.language: there is no language %q", c.Fulltext.Language)
	}
	out := &Checked{Config: c}
	check := func(kind sdk.Kind, section string, choice config.Stage) (*Stage, error) {
		s, err := r.build(kind, choice)
		if err != nil {
			return nil, err
		}
		maps.Copy(choice, s.Settings)
		for key, claim := range s.claims() {
			// Changing one setting of a stranger's database vouches for no other.
			if (config.Choice{Kind: kind, Section: section, Stage: choice}).ChangedBy(changes, key) {
				out.Claims = append(out.Claims, claim)
			}
		}
		return s, nil
	}

	if c.Embedder.Plugin() != config.NoEmbedder {
		if out.Embedder, err = check(sdk.KindEmbedder, "embedder", c.Embedder); err != nil {
			return nil, err
		}
	} else if len(c.Embedder.Settings()) > 0 {
		return nil, fault.Invalid("Leave out the model, or choose an embedder.", "the embedder %q takes no settings", config.NoEmbedder)
	}
	if _, err := check(sdk.KindChunker, "chunker", c.Chunker); err != nil {
		return nil, err
	}
	// The mode's default reranker is checked once somebody asks for it.
	if name := c.Reranker.Plugin(); name != config.NoReranker && (name != "" || c.Reranks() || len(c.Reranker.Settings()) > 0) {
		c.Reranker[config.KeyPlugin] = c.Strategy()
		if _, err := check(sdk.KindReranker, "reranker", c.Reranker); err != nil {
			return nil, err
		}
	}
	for _, p := range []struct {
		kind           sdk.Kind
		section, usual string
		choice         config.Stage
	}{{sdk.KindEmbedder, "image_embedder", config.PictureEmbedder, c.ImageEmbedder}, {sdk.KindCaptioner, "captioner", config.DefaultCaptioner, c.Captioner}} {
		if module, _ := r.Find(p.kind, p.usual); p.choice.Plugin() == "" && (len(p.choice) > 0 || c.Mode == config.Multimodal && module != nil) {
			p.choice[config.KeyPlugin] = p.usual
		}
		if name := p.choice.Plugin(); name != "" && name != config.NoEmbedder {
			if _, err := check(p.kind, p.section, p.choice); err != nil {
				return nil, err
			}
		}
	}
	if c.Expander.Plugin() == "" && len(c.Expander) > 0 {
		return nil, fault.Invalid("Set expander.plugin as well.", "the expander has settings, but none is chosen")
	}
	for _, choice := range c.Choices() {
		if !choice.IsListed() && choice.Kind != sdk.KindExpander {
			continue
		}
		if glob := choice.String(config.KeyMatch); !doublestar.ValidatePattern(glob) {
			return nil, fault.Invalid(`Write a glob such as "*.srt".`, "%s: %q is not a glob", choice.Section, glob)
		}
		if _, err := check(choice.Kind, choice.Section, choice.Stage); err != nil {
			return nil, err
		}
	}
	return out, nil
}
