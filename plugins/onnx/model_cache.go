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

// shelf holds the models of one task, each a T once it is loaded. A model stays
// loaded until the worker stops, which it does when idle.
type shelf[T any] struct {
	task sentence.Task
	open func(sentence.Spec) (loaded T, dimensions int, err error)

	mu     sync.Mutex
	models map[choice]*shelved[T]
}

func (s *shelf[T]) model(settings sdk.Settings) (*shelved[T], error) {
	c, src, err := choose(s.task, settings)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.models == nil {
		s.models = map[choice]*shelved[T]{}
	}
	if s.models[c] == nil {
		s.models[c] = &shelved[T]{choice: c, source: src, open: s.open}
	}
	return s.models[c], nil
}

func (s *shelf[T]) prepare(settings sdk.Settings, goal sdk.Goal) (sdk.Status, error) {
	m, err := s.model(settings)
	if err != nil {
		return sdk.Status{}, err
	}
	return m.preparer.prepare(m, goal)
}

// loaded returns a model to run. A worker that was restarted has not been prepared.
func (s *shelf[T]) loaded(settings sdk.Settings) (none T, _ error) {
	m, err := s.model(settings)
	if err == nil {
		err = m.preparer.await(m)
	}
	if err != nil {
		return none, err
	}
	return m.loaded, nil
}

// shelved is one model at one precision.
type shelved[T any] struct {
	choice
	source   source
	open     func(sentence.Spec) (T, int, error)
	preparer preparer

	mu sync.Mutex
	// packed is set by a fetch that could not write the cache.
	packed []byte
	// Both are set by the first load that succeeds, and never again.
	loaded   T
	identity sdk.Model
}

func (m *shelved[T]) inspect() (sdk.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.identity.ID != "" {
		return m.identity, nil
	}
	_, identity, err := m.locate(anyLibrary)
	return identity, err
}

func (m *shelved[T]) load() (sdk.Model, error) {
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
		return identity, m.explain(spec, err)
	}
	m.identity = identity
	go debug.FreeOSMemory() // an idle worker would keep the garbage of loading
	return identity, nil
}

// locate finds the model's files, and hands the runtime's library to open if the model needs it.
func (m *shelved[T]) locate(open func(library string) error) (sentence.Spec, sdk.Model, error) {
	spec, precision, err := m.source.locate()
	if err != nil {
		return spec, sdk.Model{}, err
	}
	sum, err := spec.Fingerprint()
	if err != nil {
		return spec, sdk.Model{}, m.explain(spec, err)
	}
	identity := sdk.Model{ID: string(precision) + "-" + sum[:24], Name: m.name, Dimensions: spec.Dimensions}
	engine, err := spec.Engine()
	if engine == sentence.Runtime {
		err = findRuntime(open)
	}
	return spec, identity, err
}

func (m *shelved[T]) fetch(report download.Report) error {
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
		return withRuntime(report, func() error {
			_, err := m.fetchModel(report)
			return err
		})
	}
	engine, err := m.fetchModel(report)
	if err != nil || engine == sentence.Builtin {
		return err
	}
	return withRuntime(report, func() error { return nil }) // The model has turned out to be an export.
}

// fetchModel downloads and prepares the model, and returns the engine that it needs.
func (m *shelved[T]) fetchModel(report download.Report) (sentence.Engine, error) {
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
		return "", m.explain(spec, err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.packed = spec.Packed
	return spec.Engine()
}

// explain leaves to the source the failures that may be the model's.
func (m *shelved[T]) explain(spec sentence.Spec, err error) error {
	if errors.Is(err, prepared.ErrUnwritten) || errors.Is(err, prepared.ErrCache) {
		return err
	}
	return m.source.explain(spec, err)
}
