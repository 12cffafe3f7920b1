package rank

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"github.com/anole/anole/host/gateway/internal/diskcache"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/host/plugin"
	"github.com/anole/anole/sdk"
)

// Model runs the embedding model, without a database.
type Model struct {
	plugins *stages.Registry
	jobs    *jobs.List
	stage   *stages.Stage // It is nil if the gateway has no embedder.
	log     *slog.Logger

	// inMemory caches the vectors of groups without a key, which callers send again with small changes.
	mu       sync.Mutex
	inMemory vectors
}

// vectors maps texts to their vectors. The vector is nil for a text that the model could not embed.
type vectors = map[sdk.Input][]float32

const (
	// maxInMemory has room for the vectors of the longest list that a caller may send.
	maxInMemory = 40_000
	// batchSize is the number of texts in one call to the embedder.
	batchSize = 64
)

// NewModel takes the settings of an embedder, as a database would. It starts nothing.
func NewModel(modules []plugin.Module, settings map[string]any, log *slog.Logger) (*Model, error) {
	m := &Model{jobs: jobs.New(), log: log}
	workers := supervisor.New(supervisor.Options{Log: log})
	m.plugins = stages.NewRegistry(workers, modules, nil, location.Home{}, nil, m.jobs)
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
		m.plugins.StartPreparing(m.stage)
	}
}

// Close ends the worker.
func (m *Model) Close() {
	m.jobs.Close()
	m.plugins.Close()
}

// query embeds a request. It does not wait for the model to be downloaded.
func (m *Model) query(ctx context.Context, text string) (model sdk.Model, _ []float32, err error) {
	if m.stage == nil {
		return model, nil, errors.New("the gateway was started without an embedder")
	}
	model, err = m.plugins.Ready(ctx, m.stage, false)
	if err != nil {
		return model, nil, err
	}
	embedded, err := m.plugins.Embed(ctx, m.stage.Plugin, sdk.Query, model.Dimensions, []sdk.Input{{Text: text}})
	if err != nil {
		return model, nil, err
	}
	if embedded[0].Err != nil {
		return model, nil, embedded[0].Err
	}
	return model, stages.MeanVector(embedded[0].Windows), nil
}

// embed returns the vectors of a group's texts. It embeds only those that are not cached under the group's key.
func (m *Model) embed(ctx context.Context, model sdk.Model, key string, inputs []sdk.Input) (vectors, error) {
	if key == "" {
		return m.embedInMemory(ctx, model, inputs)
	}
	file := key + "." + stages.Fingerprint(model.ID) + ".vectors"
	earlier := vectors{}
	diskcache.Load(file, &earlier)
	all, made, err := m.embedMissing(ctx, model, inputs, earlier)
	if err != nil || made == 0 {
		return all, err
	}
	err = diskcache.Save(file, all)
	if err != nil {
		m.log.Warn("the tools' vectors are not kept for the next start", "cause", err)
	}
	return all, nil
}

func (m *Model) embedInMemory(ctx context.Context, model sdk.Model, inputs []sdk.Input) (vectors, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.inMemory == nil || len(m.inMemory) > maxInMemory {
		m.inMemory = vectors{}
	}
	all, _, err := m.embedMissing(ctx, model, inputs, m.inMemory)
	maps.Copy(m.inMemory, all)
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
	for batch := range slices.Chunk(missing, batchSize) {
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
