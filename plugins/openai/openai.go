// Package openai is the stock embedder for any server with OpenAI's embeddings
// API, such as Ollama or llama.cpp. docs/models.md describes it for users.
package openai

import (
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"github.com/anole/anole/sdk"
)

// Env names the variables that the plugin reads, besides those of anole's own.
func Env() []string { return []string{keyVariable, urlVariable} }

// Module returns the plugin. It contacts nobody until it is prepared.
func Module() sdk.Module {
	p := &prober{probes: map[string]*probe{}}
	return sdk.Module{
		Name: "openai", Version: "1", MaxCalls: 4,
		Captioners: []sdk.Captioner{captioner()},
		Embedders: []sdk.Embedder{{
			Info: sdk.Info{
				Name:        "openai",
				Description: "Sends text to a server with OpenAI's embeddings API, such as Ollama or llama.cpp.",
				Settings: []sdk.Setting{
					{Name: "url", Type: sdk.String, NeedsTrust: true, Description: "The API's base, such as " + exampleURL + ". Without it, $" + urlVariable + "."},
					// It needs trust too, or a stranger's database could use this user's variables.
					{Name: "model", Type: sdk.String, NeedsTrust: true, Description: "The model's name on that server."},
					{Name: "dimensions", Type: sdk.Integer, Range: []float64{1, 65536}, Description: "Ask a model that can shorten its vectors for so many."},
					{Name: "batch", Type: sdk.Integer, Default: 32, Range: []float64{1, 2048}, Description: "The most texts in a request."},
					{Name: "window", Type: sdk.Integer, Default: 1500, Range: []float64{minWindow, 1 << 20}, Description: "The most bytes of text for one vector."},
					{Name: "query_prefix", Type: sdk.String, Description: "What the model expects before a query."},
					{Name: "passage_prefix", Type: sdk.String, Description: "What the model expects before a passage."},
				},
				Prepare: p.prepare,
			},
			Embed: embed,
		}},
	}
}

// prober learns each model's dimensions by embedding a word, once.
type prober struct {
	mu     sync.Mutex
	probes map[string]*probe
}

type probe struct {
	done       chan struct{}
	dimensions int
	err        error
}

func (p *prober) prepare(settings sdk.Settings, goal sdk.Goal) (sdk.Status, error) {
	c, err := newClient(settings, sdk.Query)
	if err != nil || goal == sdk.Inspect {
		return sdk.Status{}, err
	}
	key := fmt.Sprint(c.url, " ", c.model, " ", c.dimensions)
	attempt := p.start(key, c)
	select {
	case <-attempt.done:
	case <-time.After(time.Second):
		return sdk.Status{Progress: &sdk.Progress{Task: "waiting for " + c.model + " at " + c.url}}, nil
	}
	if attempt.err != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.probes, key)
		return sdk.Status{}, attempt.err
	}
	// The address is no part of the identity, so a server can move.
	id := sha256.Sum256(fmt.Appendf(nil, "%q %d %q %q", c.model, attempt.dimensions, settings.String("query_prefix"), settings.String("passage_prefix")))
	return sdk.Status{Model: &sdk.Model{ID: fmt.Sprintf("openai-%x", id[:12]), Name: c.model, Dimensions: attempt.dimensions}}, nil
}

func (p *prober) start(key string, c *client) *probe {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.probes[key] == nil {
		attempt := &probe{done: make(chan struct{})}
		p.probes[key] = attempt
		// A local server loads its model now, which can take long.
		c.deadline = time.Now().Add(2 * time.Minute)
		go func() {
			defer close(attempt.done)
			var vectors [][]float32
			if vectors, attempt.err = c.vectors([]string{"hello"}); attempt.err == nil {
				attempt.dimensions = len(vectors[0])
			} else if isRefusal(attempt.err) {
				attempt.err = sdk.Errorf(sdk.InvalidSettings, "%v: check the model and its dimensions", attempt.err)
			}
		}()
	}
	return p.probes[key]
}
