package rank

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"github.com/anole/anole/host/gateway/internal/kept"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/sdk"
)

// Model is the embedder, with no database around it.
type Model struct {
	plugins *stages.Registry
	jobs    *jobs.List
	stage   *stages.Stage // nil for none
	log     *slog.Logger

	// unkept has the vectors of groups without a key, which callers send again with small changes.
	mu     sync.Mutex
	unkept map[sdk.Input][]float32
}

const maxUnkept = 20_000

// NewModel takes the settings of an embedder, as a database would. It starts nothing.
func NewModel(modules []plugin.Module, settings map[string]any, log *slog.Logger) (*Model, error) {
	m := &Model{jobs: jobs.New(), log: log}
	m.plugins = stages.NewRegistry(supervisor.New(supervisor.Options{Log: log}), modules, nil, place.Home{}, nil, m.jobs)
	checked, err := m.plugins.Change(config.Default(), config.Flatten(settings))
	if err != nil {
		return nil, err
	}
	m.stage = checked.Embedder
	return m, nil
}

// Prepare begins to fetch and load the model.
func (m *Model) Prepare() {
	if m.stage != nil {
		m.plugins.Begin(m.stage)
	}
}

// Close ends the worker.
func (m *Model) Close() {
	m.jobs.Close()
	m.plugins.Close()
}

func (m *Model) query(ctx context.Context, text string) (model sdk.Model, _ []float32, err error) {
	if m.stage == nil {
		return model, nil, errors.New("the gateway was started without an embedder")
	}
	if model, err = m.plugins.Ready(ctx, m.stage, false); err != nil {
		return model, nil, err
	}
	embedded, err := m.plugins.Embed(ctx, m.stage.Plugin, sdk.Query, model.Dimensions, []sdk.Input{{Text: text}})
	if err != nil {
		return model, nil, err
	} else if embedded[0].Err != nil {
		return model, nil, embedded[0].Err
	}
	return model, stages.Centre(embedded[0].Windows), nil
}

// vectors returns that of each tool, or nil for one that must be found by its keywords.
func (m *Model) vectors(ctx context.Context, model sdk.Model, g Group) ([][]float32, error) {
	file := g.Key + "." + stages.Fingerprint(model.ID) + ".vectors"
	earlier, now := map[sdk.Input][]float32{}, map[sdk.Input][]float32{}
	if g.Key != "" {
		kept.Load(file, &earlier)
	} else {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.unkept == nil || len(m.unkept) > maxUnkept {
			m.unkept = earlier
		}
		earlier = m.unkept
		defer maps.Copy(earlier, now)
	}
	var missing []sdk.Input
	for _, t := range g.Tools {
		for _, in := range t.inputs() {
			if _, seen := now[in]; !seen && earlier[in] == nil {
				missing = append(missing, in)
			}
			now[in] = earlier[in]
		}
	}
	for inputs := range slices.Chunk(missing, 64) {
		embedded, err := m.plugins.Embed(ctx, m.stage.Plugin, sdk.Passage, model.Dimensions, inputs)
		if err != nil {
			return nil, err
		}
		for i, e := range embedded {
			if e.Err == nil {
				now[inputs[i]] = e.Windows[0].Vector
			}
		}
	}
	if g.Key != "" && len(missing) > 0 {
		if err := kept.Save(file, now); err != nil {
			m.log.Warn("the tools' vectors are not kept for the next start", "cause", err)
		}
	}
	all := make([][]float32, len(g.Tools))
	for i, t := range g.Tools {
		if in := t.inputs(); now[in[0]] != nil && now[in[1]] != nil {
			all[i] = stages.Centre([]sdk.Window{{Vector: now[in[0]]}, {Vector: now[in[1]]}})
		}
	}
	return all, nil
}
