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
	"github.com/anole/anole/host/internal/location"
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
	unkept vectors
}

// vectors has nil for the texts that the model could not embed.
type vectors = map[sdk.Input][]float32

// maxUnkept has room for the longest list that a caller may send.
const maxUnkept = 40_000

// NewModel takes the settings of an embedder, as a database would. It starts nothing.
func NewModel(modules []plugin.Module, settings map[string]any, log *slog.Logger) (*Model, error) {
	m := &Model{jobs: jobs.New(), log: log}
	m.plugins = stages.NewRegistry(supervisor.New(supervisor.Options{Log: log}), modules, nil, location.Home{}, nil, m.jobs)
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

// embed returns the vectors of a group's texts, and makes only those that it has not kept under the group's key.
func (m *Model) embed(ctx context.Context, model sdk.Model, key string, inputs []sdk.Input) (vectors, error) {
	if key == "" {
		return m.embedUnkept(ctx, model, inputs)
	}
	file := key + "." + stages.Fingerprint(model.ID) + ".vectors"
	earlier := vectors{}
	kept.Load(file, &earlier)
	all, made, err := m.embedMissing(ctx, model, inputs, earlier)
	if err != nil || made == 0 {
		return all, err
	}
	err = kept.Save(file, all)
	if err != nil {
		m.log.Warn("the tools' vectors are not kept for the next start", "cause", err)
	}
	return all, nil
}

func (m *Model) embedUnkept(ctx context.Context, model sdk.Model, inputs []sdk.Input) (vectors, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.unkept == nil || len(m.unkept) > maxUnkept {
		m.unkept = vectors{}
	}
	all, _, err := m.embedMissing(ctx, model, inputs, m.unkept)
	maps.Copy(m.unkept, all)
	return all, err
}

// embedMissing also returns how many vectors it has made. If it fails, it returns those that it has so far.
func (m *Model) embedMissing(
	ctx context.Context, model sdk.Model, inputs []sdk.Input, earlier vectors,
) (all vectors, made int, _ error) {
	all = vectors{}
	var missing []sdk.Input
	for _, in := range inputs {
		_, isSeen := all[in]
		if !isSeen && earlier[in] == nil && in.Text != "" {
			missing = append(missing, in)
		}
		all[in] = earlier[in]
	}
	for batch := range slices.Chunk(missing, 64) {
		embedded, err := m.plugins.Embed(ctx, m.stage.Plugin, sdk.Passage, model.Dimensions, batch)
		if err != nil {
			return all, made, err
		}
		for i, e := range embedded {
			if e.Err == nil {
				all[batch[i]] = e.Windows[0].Vector
				made++
			}
		}
	}
	return all, made, nil
}
