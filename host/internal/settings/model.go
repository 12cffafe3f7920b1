package settings

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

// TakesModel reports whether a plugin has a setting that chooses a model.
func TakesModel(info sdk.Info) bool {
	return slices.ContainsFunc(info.Settings, func(s sdk.Setting) bool { return s.Name == config.KeyModel })
}

// resolveImageModel moves a CLIP model that is given as the text model to the image embedder, which is what was meant.
// Only the user can give a model as a folder, here and in [resolveModel].
func resolveImageModel(now Snapshot, changes config.Changes, byUser bool) {
	isCLIPFolder := func(name string) bool {
		return byUser && userpath.Exists(filepath.Join(userpath.Expand(name), "onnx", "vision_model.onnx"))
	}
	_, clip := now.Plugins.Find(sdk.KindEmbedder, config.PictureEmbedder)
	name, given := changes[modelKey].(string)
	if given && changes[embedderKey] == nil && (stages.KnownModel(clip, name) != nil || isCLIPFolder(name)) {
		changes[imageModelKey] = name
		delete(changes, modelKey)
	}

	name, given = changes[imageModelKey].(string)
	if given && isCLIPFolder(name) {
		changes[imageModelKey] = userpath.Real(name)
	}
}

// resolveModel completes changes that name a model: it chooses the embedder to run it, and makes a folder absolute.
func resolveModel(now Snapshot, changes config.Changes, byUser bool) {
	name, given := changes[modelKey].(string)
	if !given {
		return
	}
	embedder, isExplicit := changes[embedderKey].(string)

	// Replies report an embedder without models, such as hash, as the model, so its name is accepted as one too.
	module, info := now.Plugins.Find(sdk.KindEmbedder, name)
	namesEmbedder := module != nil && !TakesModel(info) || name == config.NoEmbedder
	if namesEmbedder && (!isExplicit || embedder == name) {
		changes[embedderKey] = name
		delete(changes, modelKey)
		return
	}

	if !isExplicit {
		embedder = now.Config.Embedder.Plugin()
		_, current := now.Plugins.Find(sdk.KindEmbedder, embedder)
		if !TakesModel(current) {
			embedder = config.ModelEmbedder
			changes[embedderKey] = embedder
		}
	}
	if !byUser || embedder != config.ModelEmbedder {
		return
	}

	// A relative path would mean another folder to the worker, and to later runs.
	_, info = now.Plugins.Find(sdk.KindEmbedder, embedder)
	if stages.KnownModel(info, name) == nil && userpath.IsFolder(userpath.Expand(name)) {
		changes[modelKey] = userpath.Real(name)
	}
}

// checkEmbedder refuses a newly chosen embedder that cannot work. With mustMatchStored, it also refuses one whose model
// did not make the stored vectors, though the same model may go by another name.
//
// It downloads a model only if that is about to be used and the plugin does not list it, because then only the hub
// can tell a real name from a typing error.
func checkEmbedder(ctx context.Context, now Snapshot, c *stages.Checked, mustMatchStored bool) error {
	model := sdk.Model{Name: TextModel(c.Config)}
	mayRun := c.Embedder != nil && now.Plugins.Trusted(c)
	isUnlisted := mayRun && TakesModel(c.Embedder.Info) && stages.KnownModel(c.Embedder.Info, model.Name) == nil
	if mayRun && (mustMatchStored || isUnlisted) {
		goal := sdk.Fetch
		if mustMatchStored {
			goal = sdk.Load
		}
		found, err := now.Plugins.PrepareUntil(ctx, c.Embedder, goal)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case stages.CodeOf(err) == sdk.InvalidSettings:
			return InvalidModel(now.Plugins, c.Embedder, err)
		case err == nil:
			model = found
		}
	}
	if mustMatchStored {
		return stages.Mismatch(now.Settings.Models[corpus.TextSpace], model)
	}
	return nil
}

// checkImageEmbedder refuses other settings for the model that made the pictures' vectors, such as another precision,
// unless it proves to be the same model under them.
func checkImageEmbedder(ctx context.Context, now Snapshot, c *stages.Checked) error {
	stored, bound := now.Settings.Models[corpus.ImageSpace]
	keepsModel := EmbedsPictures(now.Config) && EmbedsPictures(c.Config) &&
		ReportedModel(now.Config) == ReportedModel(c.Config)
	if !bound || now.Counts.Pictures == 0 || !keepsModel || !now.Plugins.Trusted(c) {
		return nil
	}
	// Settings that do not resolve cannot be compared, and the ingest that needs them says why.
	before, _ := now.Plugins.Resolve(sdk.KindEmbedder, now.Config.ImageEmbedder)
	after, _ := now.Plugins.Resolve(sdk.KindEmbedder, c.Config.ImageEmbedder)
	if before == nil || after == nil || stages.Fingerprint(before.Settings) == stages.Fingerprint(after.Settings) {
		return nil
	}
	found, err := now.Plugins.PrepareUntil(ctx, after, sdk.Load)
	if err != nil {
		found = sdk.Model{Name: stored.Name}
	}
	return cmp.Or(ctx.Err(), stages.Mismatch(stored, found))
}

// InvalidModel explains why an embedder has refused its model.
func InvalidModel(plugins *stages.Registry, s *stages.Stage, cause error) error {
	err := fault.New(fault.ModelValidation, "%w", cause)
	if s.Name != config.ModelEmbedder {
		return fault.Fix(err, "Correct the settings of "+s.Name+"; anole plugin list shows them.")
	}
	return fault.Fix(err,
		"Choose a stock model, one of the hub as OWNER/NAME, or a folder that holds a sentence model.",
		modelNames(plugins)...)
}

// TextModel returns the name of a configuration's embedding model for text, or that of its embedder if it has none.
func TextModel(c config.Config) string {
	return cmp.Or(c.Embedder.String(config.KeyModel), c.Embedder.Plugin())
}

// EmbedsPictures reports whether a configuration asks for vectors of pictures.
func EmbedsPictures(c config.Config) bool {
	name := c.ImageEmbedder.Plugin()
	return c.Mode == config.Multimodal && name != "" && name != config.NoEmbedder
}

// ReportedModel returns the embedding model that replies name. In multimodal mode it is the one for pictures.
func ReportedModel(c config.Config) string {
	if EmbedsPictures(c) {
		c.Embedder = c.ImageEmbedder
	}
	return TextModel(c)
}

// UnknownModel returns the error for an assistant that asks for a model which is not stock.
func UnknownModel(plugins *stages.Registry, name string) error {
	return fault.Fix(fault.New(fault.ModelValidation, "%q is not a stock model", name),
		"Choose one of the options. The user can give any other with --model at the command line.",
		modelNames(plugins)...)
}

func modelNames(plugins *stages.Registry) (names []string) {
	for _, info := range plugins.Plugins(sdk.KindEmbedder) {
		for _, m := range info.Models {
			names = append(names, m.Name)
		}
	}
	return names
}

// ModelStage returns the stage that runs a model. An empty name is the database's model, or else the default.
func (r Rules) ModelStage(s Snapshot, name string) (*stages.Stage, error) {
	if name == "" {
		if s.Config.Embedder.String(config.KeyModel) == "" {
			s.Config = config.Default()
		}
		return s.Plugins.Resolve(sdk.KindEmbedder, s.Config.Embedder)
	}
	for _, kind := range ModelKinds {
		for _, info := range s.Plugins.Plugins(kind) {
			if stages.KnownModel(info, name) != nil {
				return s.Plugins.Resolve(kind, config.Stage{config.KeyPlugin: info.Name, config.KeyModel: name})
			}
		}
	}
	if r.Access.IsAssistant() {
		return nil, UnknownModel(s.Plugins, name)
	}
	checked, err := s.Plugins.Change(config.Default(), config.Changes{modelKey: name})
	if err != nil {
		return nil, err
	}
	return checked.Embedder, nil
}

// ModelKinds are the kinds of plugin that may offer models.
var ModelKinds = []sdk.Kind{sdk.KindEmbedder, sdk.KindReranker, sdk.KindCaptioner}
