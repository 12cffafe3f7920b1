package host

import (
	"cmp"
	"context"

	"github.com/anole/anole/host/internal/config"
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

var modelKinds = []sdk.Kind{sdk.KindEmbedder, sdk.KindReranker, sdk.KindCaptioner}

// Models lists the stock models, and looks which are on this machine.
func (e *Engine) Models(ctx context.Context) ([]Model, error) {
	models := []Model{}
	for _, kind := range modelKinds {
		for _, info := range e.plugins.Plugins(kind) {
			for _, known := range info.Models {
				stage, err := e.plugins.Resolve(kind, config.Stage{config.KeyPlugin: info.Name, config.KeyModel: known.Name})
				if err != nil {
					return nil, err
				}
				m := modelOf(stage, known)
				_, err = e.plugins.Reach(ctx, stage, sdk.Inspect)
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
	stage, err := e.modelStage(ctx, name)
	if err != nil {
		return nil, err
	}
	model, err := e.plugins.Reach(ctx, stage, sdk.Fetch)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case stages.CodeOf(err) == sdk.InvalidSettings:
		return nil, e.invalidModel(stage, err)
	case err != nil:
		return nil, fault.Fix(fault.New(fault.ModelUnavailable, "%w", err), "Mend the cause and pull again. Keyword search works meanwhile.")
	}
	known := cmp.Or(stages.KnownModel(stage.Info, stage.Settings.String(config.KeyModel)), &sdk.KnownModel{Name: model.Name, Dimensions: model.Dimensions})
	m := modelOf(stage, *known)
	m.Downloaded = true
	return &m, nil
}

func (e *Engine) modelStage(ctx context.Context, name string) (*stages.Stage, error) {
	if name == "" {
		s, err := e.snapshot(ctx, e.viewOrEmpty)
		if err != nil {
			return nil, err
		}
		if s.config.Embedder.String(config.KeyModel) == "" {
			s.config = config.Default()
		}
		return s.plugins.Resolve(sdk.KindEmbedder, s.config.Embedder)
	}
	for _, kind := range modelKinds {
		for _, info := range e.plugins.Plugins(kind) {
			if stages.KnownModel(info, name) != nil {
				return e.plugins.Resolve(kind, config.Stage{config.KeyPlugin: info.Name, config.KeyModel: name})
			}
		}
	}
	if e.confined {
		return nil, e.unknownModel(name)
	}
	checked, err := e.plugins.Change(config.Default(), config.Changes{modelKey: name})
	if err != nil {
		return nil, err
	}
	return checked.Embedder, nil
}

func modelOf(s *stages.Stage, known sdk.KnownModel) Model {
	m := Model{Name: known.Name, Kind: s.Kind, Plugin: s.Name, Description: known.Description, Dimensions: known.Dimensions, Bytes: known.Bytes}
	for _, setting := range s.Info.Settings {
		m.IsDefault = m.IsDefault || setting.Name == config.KeyModel && setting.Default == known.Name
	}
	return m
}
