package onnx

import (
	"errors"
	"runtime/debug"
	"sync"

	"github.com/anole/anole/plugins/onnx/internal/cores"
	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/ort"
	"github.com/anole/anole/plugins/onnx/internal/ortlib"
	"github.com/anole/anole/plugins/onnx/internal/sentence"
	"github.com/anole/anole/sdk"
)

// embedder serves every sentence model that it is asked for. A model stays
// loaded until the worker stops, which it does when idle.
type embedder struct {
	// A query has its own lane, so it never queues behind an ingest.
	queries, passages *cores.Lane

	mu     sync.Mutex
	models map[choice]*sentenceModel
}

func newEmbedder() *embedder {
	return &embedder{queries: cores.NewLane(), passages: cores.NewLane(), models: map[choice]*sentenceModel{}}
}

func (e *embedder) model(settings sdk.Settings) (*sentenceModel, error) {
	c, src, err := choose(settings)
	if err != nil {
		return nil, err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.models[c] == nil {
		e.models[c] = &sentenceModel{name: c.name, source: src}
	}
	return e.models[c], nil
}

func (e *embedder) prepare(settings sdk.Settings, goal sdk.Goal) (sdk.Status, error) {
	m, err := e.model(settings)
	if err != nil {
		return sdk.Status{}, err
	}
	return m.preparer.prepare(m, goal)
}

func (e *embedder) embed(settings sdk.Settings, purpose sdk.Purpose, inputs []sdk.Input) ([]sdk.Embedding, error) {
	m, err := e.model(settings)
	if err != nil {
		return nil, err
	}
	// A worker that was restarted has not been prepared.
	if _, err := m.preparer.prepare(m, sdk.Load); err != nil {
		return nil, err
	}
	lane := e.passages
	if purpose == sdk.Query {
		lane = e.queries
	}
	return m.encoder.Embed(lane, purpose, inputs), nil
}

// sentenceModel is one model at one precision.
type sentenceModel struct {
	name     string
	source   source
	preparer preparer

	mu sync.Mutex
	// Both are set by the first load that succeeds, and never again.
	encoder  *sentence.Encoder
	identity sdk.Model
}

func (m *sentenceModel) inspect() (sdk.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.encoder != nil {
		return m.identity, nil
	}
	_, identity, err := m.locate(func(string) error { return nil })
	return identity, err
}

func (m *sentenceModel) load() (sdk.Model, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.encoder != nil {
		return m.identity, nil
	}
	spec, identity, err := m.locate(ort.Start)
	if err != nil {
		return identity, err
	}
	encoder, err := sentence.Open(spec)
	if err != nil {
		return identity, m.source.explain(spec, err)
	}
	identity.Dimensions = encoder.Dimensions
	m.encoder, m.identity = encoder, identity
	go debug.FreeOSMemory() // an idle worker would keep the garbage of loading
	return identity, nil
}

// locate finds the model's files, and hands the runtime's library to open.
func (m *sentenceModel) locate(open func(library string) error) (sentence.Spec, sdk.Model, error) {
	spec, precision, err := m.source.locate()
	if err != nil {
		return spec, sdk.Model{}, err
	}
	sum, err := spec.Fingerprint()
	if err != nil {
		return spec, sdk.Model{}, m.source.explain(spec, err)
	}
	return spec, sdk.Model{ID: string(precision) + "-" + sum[:24], Name: m.name, Dimensions: spec.Dimensions}, ortlib.Find(open)
}

func (m *sentenceModel) fetch(report download.Report) error {
	// A runtime that cannot work makes the model's download pointless.
	runtime := ortlib.Find(ort.Start)
	if runtime != nil && !errors.Is(runtime, ortlib.ErrMissing) {
		return runtime
	}
	// The model goes first because, offline, it fails soonest.
	if err := m.source.fetch(report); err != nil || runtime == nil {
		return err
	}
	return ortlib.Fetch(report)
}
