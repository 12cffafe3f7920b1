package onnx

import (
	"errors"
	"runtime/debug"
	"sync"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/ort"
	"github.com/anole/anole/plugins/onnx/internal/prepared"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// idDigits is how much of a model's fingerprint goes into its ID. Databases store the ID, so this must not change.
const idDigits = 24

// A modelCache holds the models of one task. T is the type of a loaded model. A model stays loaded until the worker
// stops, which it does when idle.
type modelCache[T any] struct {
	task sentence.Task
	open func(sentence.Spec) (loaded T, dimensions int, err error)

	// models has a *cachedModel[T] for each choice.
	models sync.Map
}

func (mc *modelCache[T]) model(settings sdk.Settings) (*cachedModel[T], error) {
	c, src, err := choose(mc.task, settings)
	if err != nil {
		return nil, err
	}
	m, _ := mc.models.LoadOrStore(c, &cachedModel[T]{choice: c, source: src, open: mc.open})
	return m.(*cachedModel[T]), nil
}

func (mc *modelCache[T]) prepare(settings sdk.Settings, goal sdk.Goal) (sdk.Status, error) {
	m, err := mc.model(settings)
	if err != nil {
		return sdk.Status{}, err
	}
	return m.preparer.prepare(m, goal)
}

// loaded returns the model that the settings ask for, and loads it first if need be.
func (mc *modelCache[T]) loaded(settings sdk.Settings) (none T, _ error) {
	m, err := mc.model(settings)
	if err == nil {
		err = m.preparer.await(m)
	}
	if err != nil {
		return none, err
	}
	return m.loaded, nil
}

// A cachedModel is one model at one precision, with one pair of prompts.
type cachedModel[T any] struct {
	choice
	source   source
	open     func(sentence.Spec) (T, int, error)
	preparer preparer

	mu sync.Mutex
	// packed holds the built-in encoder's weights in memory, if the fetch could not write them to the cache.
	packed []byte
	// loaded and identity are set by the first load that succeeds, and never again.
	loaded   T
	identity sdk.Model
}

func (m *cachedModel[T]) inspect() (sdk.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.identity.ID != "" {
		return m.identity, nil
	}
	_, identity, err := m.locate(acceptWithoutLoading)
	return identity, err
}

func (m *cachedModel[T]) load() (sdk.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.identity.ID != "" {
		return m.identity, nil
	}
	spec, identity, err := m.locate(ort.Start)
	if err != nil {
		return identity, err
	}
	spec.Packed = m.packed
	m.loaded, identity.Dimensions, err = m.open(spec)
	if err != nil {
		return identity, m.explain(err)
	}
	m.identity = identity
	// An idle worker collects no garbage, so it would hold on to the memory that loading used.
	go debug.FreeOSMemory()
	return identity, nil
}

// locate finds the model's files, and hands the runtime's library to open if the model needs it.
func (m *cachedModel[T]) locate(open func(library string) error) (sentence.Spec, sdk.Model, error) {
	spec, precision, err := m.source.locate()
	if err != nil {
		return spec, sdk.Model{}, err
	}
	sum, err := spec.Fingerprint()
	if err != nil {
		return spec, sdk.Model{}, m.explain(err)
	}
	identity := sdk.Model{ID: string(precision) + "-" + sum[:idDigits], Name: m.name, Dimensions: spec.Dimensions}
	engine, err := spec.Engine()
	if engine == sentence.Runtime {
		err = findRuntime(open)
	}
	return spec, identity, err
}

func (m *cachedModel[T]) fetch(report download.Report) error {
	// A runtime that is needed and cannot work makes the model's download pointless.
	engine := sentence.Runtime
	if m.precision == quantized {
		var err error
		engine, err = sentence.Int8Engine()
		if err != nil {
			return err
		}
	}
	if engine == sentence.Runtime {
		return fetchWithRuntime(report, func() error {
			_, err := m.fetchModel(report)
			return err
		})
	}
	engine, err := m.fetchModel(report)
	if err != nil || engine == sentence.Builtin {
		return err
	}
	// The model has turned out to be an ONNX export, which needs the runtime after all.
	return fetchWithRuntime(report, func() error { return nil })
}

// fetchModel downloads and prepares the model, and returns the engine that it needs.
func (m *cachedModel[T]) fetchModel(report download.Report) (sentence.Engine, error) {
	err := m.source.fetch(report)
	if err != nil {
		return "", err
	}
	spec, _, err := m.source.locate()
	if err != nil {
		return "", err
	}
	err = spec.Prepare(report)
	if err != nil {
		return "", m.explain(err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.packed = spec.Packed
	return spec.Engine()
}

// explain lets the source describe a failure, unless the cache is at fault and not the model.
func (m *cachedModel[T]) explain(err error) error {
	if errors.Is(err, prepared.ErrUnwritten) || errors.Is(err, prepared.ErrCache) {
		return err
	}
	return m.source.explain(err)
}
