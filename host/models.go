package host

import (
	"context"
	"slices"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// Model is a model that a plugin offers by name.
type Model struct {
	Name string `json:"name"`
	// Kind and Plugin say which plugin runs it.
	Kind        sdk.Kind `json:"kind"`
	Plugin      string   `json:"plugin"`
	Description string   `json:"description"`
	Dimensions  int      `json:"dimensions,omitempty"`
	// Bytes is the size of the download.
	Bytes     int64 `json:"bytes,omitempty"`
	IsDefault bool  `json:"is_default"`
	// Downloaded says that the model can run without the network.
	Downloaded bool `json:"downloaded"`
}

// Models lists the stock models, and checks which of them are on this machine.
func (e *Engine) Models(ctx context.Context) ([]Model, error) {
	models := []Model{}
	for _, kind := range settings.ModelKinds {
		for _, info := range e.plugins.Plugins(kind) {
			for _, known := range info.Models {
				choice := config.Stage{config.KeyPlugin: info.Name, config.KeyModel: known.Name}
				stage, err := e.plugins.Resolve(kind, choice)
				if err != nil {
					return nil, err
				}
				m := modelOf(stage, known)
				_, err = e.plugins.PrepareUntil(ctx, stage, sdk.Inspect)
				m.Downloaded = err == nil
				models = append(models, m)
			}
		}
	}
	return models, ctx.Err()
}

// Pull downloads a model and whatever runs it, and checks that it loads.
// An empty name is the database's model, or else the default.
func (e *Engine) Pull(ctx context.Context, name string) (*Model, error) {
	// The database is read only to find its model, so a named model can be pulled even if the database is damaged.
	s := settings.Snapshot{Plugins: e.plugins}
	if name == "" {
		var err error
		s, err = e.stored(ctx)
		if err != nil {
			return nil, err
		}
	}
	stage, err := e.rules().ModelStage(s, name)
	if err != nil {
		return nil, err
	}

	model, err := e.plugins.PrepareUntil(ctx, stage, sdk.Fetch)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case stages.CodeOf(err) == sdk.InvalidSettings:
		return nil, settings.InvalidModel(e.plugins, stage, err)
	case err != nil:
		return nil, fault.Fix(fault.New(fault.ModelUnavailable, "%w", err),
			"Mend the cause and pull again. Keyword search works meanwhile.")
	}

	known := stages.KnownModel(stage.Info, stage.Settings.String(config.KeyModel))
	if known == nil {
		known = &sdk.KnownModel{Name: model.Name, Dimensions: model.Dimensions}
	}
	m := modelOf(stage, *known)
	m.Downloaded = true
	return &m, nil
}

func modelOf(s *stages.Stage, known sdk.KnownModel) Model {
	hasAsDefault := func(setting sdk.Setting) bool {
		return setting.Name == config.KeyModel && setting.Default == known.Name
	}
	return Model{
		Name: known.Name, Kind: s.Kind, Plugin: s.Name, Description: known.Description,
		Dimensions: known.Dimensions, Bytes: known.Bytes, IsDefault: slices.ContainsFunc(s.Info.Settings, hasAsDefault),
	}
}
