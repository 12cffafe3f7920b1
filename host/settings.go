package host

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/place"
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

func takesModel(info sdk.Info) bool {
	return slices.ContainsFunc(info.Settings, func(s sdk.Setting) bool { return s.Name == config.KeyModel })
}

// resolveImageModel takes a CLIP that is given as the model for the model of pictures.
func (e *Engine) resolveImageModel(now snapshot, changes config.Changes) {
	isFolder := func(name string) bool {
		return !e.confined && exists(filepath.Join(place.Expand(name), "onnx", "vision_model.onnx"))
	}
	_, clip := now.plugins.Find(sdk.KindEmbedder, config.PictureEmbedder)
	if name, given := changes[modelKey].(string); given && changes[embedderKey] == nil && (stages.KnownModel(clip, name) != nil || isFolder(name)) {
		changes[imageModelKey] = name
		delete(changes, modelKey)
	}
	if name, given := changes[imageModelKey].(string); given && isFolder(name) {
		changes[imageModelKey] = place.Real(name)
	}
}

// resolveModel spells out what a user means by a model given alone.
func (e *Engine) resolveModel(now snapshot, changes config.Changes) {
	name, given := changes[modelKey].(string)
	if !given {
		return
	}
	chosen, explicit := changes[embedderKey].(string)
	// Replies report an embedder without models, such as hash, as the model.
	if module, info := now.plugins.Find(sdk.KindEmbedder, name); (module != nil && !takesModel(info) || name == config.NoEmbedder) &&
		(!explicit || chosen == name) {
		changes[embedderKey] = name
		delete(changes, modelKey)
		return
	}
	if !explicit {
		chosen = now.config.Embedder.Plugin()
		if _, info := now.plugins.Find(sdk.KindEmbedder, chosen); !takesModel(info) {
			chosen = config.ModelEmbedder
			changes[embedderKey] = chosen
		}
	}
	// The worker has its own working folder, and so will later runs.
	if _, info := now.plugins.Find(sdk.KindEmbedder, chosen); !e.confined && chosen == config.ModelEmbedder && stages.KnownModel(info, name) == nil {
		if stat, err := os.Stat(place.Expand(name)); err == nil && stat.IsDir() {
			changes[modelKey] = place.Real(name)
		}
	}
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

// checkEmbedder refuses a newly chosen embedder that cannot work or, where the
// stored vectors are binding, one that is not their model under another name.
// It downloads only a model that is about to be used and that the plugin does
// not list, because only the hub can tell such a name from a slip.
func (e *Engine) checkEmbedder(ctx context.Context, c *stages.Checked, stored sdk.Model, binding bool) error {
	model := sdk.Model{Name: modelName(c.Config)}
	known := c.Embedder != nil && stages.KnownModel(c.Embedder.Info, model.Name) != nil
	if c.Embedder != nil && e.plugins.Trusted(c) && (binding || !known && takesModel(c.Embedder.Info)) {
		goal := sdk.Fetch
		if binding {
			goal = sdk.Load
		}
		switch found, err := e.plugins.Reach(ctx, c.Embedder, goal); {
		case ctx.Err() != nil:
			return ctx.Err()
		case stages.CodeOf(err) == sdk.InvalidSettings:
			return e.invalidModel(c.Embedder, err)
		case err == nil:
			model = found
		}
	}
	if binding {
		return stages.Mismatch(stored, model)
	}
	return nil
}

func (e *Engine) invalidModel(s *stages.Stage, cause error) error {
	if s.Name != config.ModelEmbedder {
		return fault.Fix(fault.New(fault.ModelValidation, "%w", cause), "Correct the settings of "+s.Name+"; anole plugin list shows them.")
	}
	return fault.Fix(fault.New(fault.ModelValidation, "%w", cause),
		"Choose a stock model, one of the hub as OWNER/NAME, or a folder that holds a sentence model.", e.modelNames()...)
}

// modelName is what a configuration calls its text model.
func modelName(c config.Config) string {
	if name := c.Embedder.String(config.KeyModel); name != "" {
		return name
	}
	return c.Embedder.Plugin()
}

// reportedModel is the model that replies name: in multimodal mode, that of pictures.
func reportedModel(c config.Config) string {
	if name := c.ImageEmbedder.Plugin(); c.Mode == config.Multimodal && name != "" && name != config.NoEmbedder {
		c.Embedder = c.ImageEmbedder
	}
	return modelName(c)
}
