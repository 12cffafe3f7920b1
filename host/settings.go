package host

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

const (
	embedderKey   = "embedder." + config.KeyPlugin
	modelKey      = "embedder." + config.KeyModel
	imageModelKey = "image_embedder." + config.KeyModel
)

// Config returns the database's settings, or the defaults if there is no
// database yet, in the form that [IngestRequest.Settings] takes.
func (e *Engine) Config(ctx context.Context) (map[string]any, error) {
	s, err := e.snapshot(ctx, e.viewOrEmpty)
	if err != nil {
		return nil, err
	}
	c := s.config
	if checked, err := e.startFrom(s, nil); err == nil {
		c = checked.Config
	}
	return c.Table(), nil
}

// startFrom returns the configuration that changes apply to. For a new database
// it has the engine's defaults, but for the plugins that the changes replace.
func (e *Engine) startFrom(s snapshot, changes config.Changes) (*stages.Checked, error) {
	defaults := config.Changes{}
	for key, value := range e.defaults {
		section, _, _ := strings.Cut(key, ".")
		if len(s.Settings.Config) == 0 && changes[section+"."+config.KeyPlugin] == nil && changes[section+"."+config.KeyModel] == nil {
			defaults[key] = value
		}
	}
	user := *e
	user.confined = false
	user.resolveModel(s, defaults)
	return s.plugins.Change(s.config, defaults)
}

// decision is a change of settings that has been checked and not yet made.
type decision struct {
	settings backend.Settings
	claims   []string
}

// decide works out the settings that a request leads to, or why it may not
// have them. It changes nothing.
func (e *Engine) decide(ctx context.Context, now snapshot, settings map[string]any, rebuild bool) (decision, error) {
	changes := config.Flatten(settings)
	e.resolveImageModel(now, changes)
	from, start := now, new(stages.Checked)
	if len(now.Settings.Config) == 0 {
		var err error
		if start, err = e.startFrom(now, changes); err != nil {
			return decision{}, err
		}
		from.config = start.Config
	}
	e.resolveModel(from, changes)
	checked, err := now.plugins.Change(from.config, changes)
	if err != nil {
		return decision{}, err
	}
	if err := e.checkConfined(changes, checked); err != nil {
		return decision{}, err
	}
	checked.Claims = append(checked.Claims, start.Claims...)
	next := checked.Config
	if now.config.Mode == config.Multimodal && next.Mode != config.Multimodal && now.Counts.Documents > 0 && !rebuild {
		return decision{}, fault.Fix(fault.New(fault.ModeMismatch, "the database is multimodal, and text mode would drop its pictures"),
			"Keep the stored mode, or rebuild the database in the new one.",
			"Leave the mode out", "Ingest with --force-rebuild (force_rebuild over MCP)", "Use another database with --db")
	}
	if err := checkChunker(ctx, now.plugins, now.config.Chunker, next.Chunker, changes); err != nil {
		return decision{}, err
	}
	if stored, bound := now.Settings.Models[corpus.ImageSpace]; bound && !rebuild && now.Counts.Pictures > 0 && next.ImageEmbedder.Plugin() != config.NoEmbedder {
		if name := reportedModel(next); name != stored.Name && name != reportedModel(now.config) {
			return decision{}, stages.Mismatch(stored, sdk.Model{Name: name})
		}
	}
	d := decision{now.Settings, checked.Claims}
	if d.settings.Models = maps.Clone(d.settings.Models); now.Counts.Pictures == 0 {
		delete(d.settings.Models, corpus.ImageSpace)
	}
	if stages.Fingerprint(now.config.Embedder) != stages.Fingerprint(next.Embedder) {
		binding := now.Counts.Embedded > 0 && !rebuild
		if err := e.checkEmbedder(ctx, checked, now.Settings.Models[corpus.TextSpace], binding); err != nil {
			return decision{}, err
		}
		if !binding {
			delete(d.settings.Models, corpus.TextSpace)
			d.settings.NoModel = ""
		}
	}
	d.settings.Language = next.Fulltext.Language
	if d.settings.Config, err = json.Marshal(next); err != nil {
		return decision{}, fault.Invalid("Use strings, finite numbers and booleans.", "the settings cannot be stored: %w", err)
	}
	return d, nil
}

// checkChunker tries out new settings, because only the chunker knows whether
// they fit together, and stored ones that do not would fail every ingest.
func checkChunker(ctx context.Context, plugins *stages.Registry, now, next config.Stage, changes config.Changes) error {
	given := slices.ContainsFunc(slices.Collect(maps.Keys(next.Settings())), func(key string) bool { return changes["chunker."+key] != nil })
	if !given || stages.Fingerprint(now) == stages.Fingerprint(next) {
		return nil
	}
	// Any other failure is for the ingest to report.
	if stage, err := plugins.Resolve(sdk.KindChunker, next); err == nil {
		results, err := plugins.Chunk(ctx, stage.Plugin, []sdk.Document{{Text: "A trial."}})
		if err == nil {
			err = results[0].Err
		}
		if stages.CodeOf(err) == sdk.InvalidSettings {
			return fault.Invalid("Give the chunker's settings together.", "%w", err)
		}
	}
	return ctx.Err()
}
