package host

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

func takesModel(info sdk.Info) bool {
	return slices.ContainsFunc(info.Settings, func(s sdk.Setting) bool { return s.Name == config.KeyModel })
}

// resolveImageModel takes a CLIP that is given as the model for the model of pictures.
func (e *Engine) resolveImageModel(now snapshot, changes config.Changes) {
	isCLIP := func(name string) bool {
		return !e.confined && exists(filepath.Join(userpath.Expand(name), "onnx", "vision_model.onnx"))
	}
	_, clip := now.plugins.Find(sdk.KindEmbedder, config.PictureEmbedder)
	if name, given := changes[modelKey].(string); given && changes[embedderKey] == nil && (stages.KnownModel(clip, name) != nil || isCLIP(name)) {
		changes[imageModelKey] = name
		delete(changes, modelKey)
	}
	if name, given := changes[imageModelKey].(string); given && isCLIP(name) {
		changes[imageModelKey] = userpath.Real(name)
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
		if userpath.IsFolder(userpath.Expand(name)) {
			changes[modelKey] = userpath.Real(name)
		}
	}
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
