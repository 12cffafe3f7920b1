package openai

import (
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"github.com/anole/anole/sdk"
)

// recheckAfter is how long a server is trusted to still run the model that it was last seen with. The name proves
// little: llama.cpp answers to any name with whichever file it was started on.
const recheckAfter = 2 * time.Second

// A modelCache holds what the worker has learnt about each embedding model that it was asked for.
type modelCache struct {
	byKey sync.Map // Each value is a *model.
}

// A model is an embedding model, by its name on one server.
type model struct {
	mu sync.Mutex
	// server is detected when the first long text is sent.
	server serverKind
	// reported is the vector of sampleText that the host was last told of, or nil.
	reported []float32
	// confirmed is when the server last gave a vector that agrees with the reported one.
	confirmed time.Time
	// probe is the latest request for that vector, until its outcome has been reported to the host.
	probe *probe
}

// A probe embeds sampleText in the background, because a local server may take long to load its model.
type probe struct {
	done   chan struct{}
	vector []float32
	err    error
	ended  time.Time
}

func (mc *modelCache) get(c *client) *model {
	key := fmt.Sprint(c.URL.String(), " ", c.model, " ", c.dimensions)
	m, _ := mc.byKey.LoadOrStore(key, new(model))
	return m.(*model)
}

func (mc *modelCache) prepare(settings sdk.Settings, goal sdk.Goal) (sdk.Status, error) {
	c, err := newClient(settings)
	if err != nil || goal == sdk.Inspect {
		return sdk.Status{}, err
	}
	task := "waiting for " + c.model + " at " + c.URL.String()
	vector, err := mc.get(c).sampleVector(c)
	if err != nil {
		return sdk.Status{}, err
	}
	if vector == nil {
		return sdk.Status{Progress: &sdk.Progress{Task: task}}, nil
	}
	// The model's ID leaves out the address, so that a database still works after its server has moved.
	id := sha256.Sum256(fmt.Appendf(nil, "%q %d %q %q",
		c.model, len(vector), settings.String("query_prefix"), settings.String("passage_prefix")))
	return sdk.Status{Model: &sdk.Model{
		ID: fmt.Sprintf("openai-%x", id[:12]), Name: c.model, Dimensions: len(vector), Sample: sdk.SampleOf(vector),
	}}, nil
}

// sampleVector returns the server's vector for sampleText. If that takes over a second, it returns the previous vector,
// or nil if there is none, so that a search is not turned away while Ollama reloads a model.
func (m *model) sampleVector(c *client) ([]float32, error) {
	p := m.startProbe(c)
	select {
	case <-p.done:
	case <-time.After(time.Second):
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if p.ended.IsZero() {
		return m.reported, nil
	}
	if m.probe == p {
		m.probe = nil
	}
	if p.err == nil {
		m.reported = p.vector
		m.confirmed = p.ended
	}
	return p.vector, p.err
}

// startProbe returns the probe that is under way or has just ended, or else a new one.
func (m *model) startProbe(c *client) *probe {
	m.mu.Lock()
	defer m.mu.Unlock()
	old := m.probe
	if old != nil {
		if old.ended.IsZero() || time.Since(old.ended) < recheckAfter {
			return old
		}
		if old.err == nil {
			m.reported = old.vector // The new probe may be as slow as this one was.
		}
	}
	p := &probe{done: make(chan struct{})}
	m.probe = p
	go func() {
		defer close(p.done)
		p.vector, p.err = c.sample()
		m.mu.Lock()
		defer m.mu.Unlock()
		p.ended = time.Now()
	}()
	return p
}

// confirm fails if the server no longer has the model that the host was told of.
func (m *model) confirm(c *client) error {
	m.mu.Lock()
	reported := m.reported
	isRecent := time.Since(m.confirmed) < recheckAfter
	m.mu.Unlock()
	if reported == nil || isRecent {
		return nil
	}
	vector, err := c.sample()
	if err != nil {
		return err
	}
	if !sdk.SamplesAgree(sdk.SampleOf(reported), sdk.SampleOf(vector)) {
		return sdk.Errorf(sdk.Unavailable, "%s now has another model under the name %s: serve the earlier one again",
			&c.URL, c.model)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.confirmed = time.Now()
	return nil
}

// strictClient returns the client through which the server refuses a text that is too long, rather than cutting it.
func (m *model) strictClient(c *client) *client {
	native := c.ollama()
	if native == nil {
		return c
	}
	m.mu.Lock()
	server := m.server
	m.mu.Unlock()
	if server == unknownServer {
		server = native.detect()
		m.mu.Lock()
		m.server = server
		m.mu.Unlock()
	}
	if server == ollamaServer {
		return native
	}
	return c
}
