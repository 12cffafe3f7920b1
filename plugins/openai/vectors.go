package openai

import (
	"encoding/json"
	"strings"

	"github.com/anole/anole/plugins/internal/endpoint"
	"github.com/anole/anole/sdk"
)

const (
	embeddingsPath = "/embeddings"
	// sampleText is embedded to check that a server works, and which model it runs. Databases store its vector, so it
	// must never change.
	sampleText = "A small green lizard sat on the warm wall."
)

// A client sends one call's requests to one embedding model.
type client struct {
	*endpoint.Client
	model      string
	dimensions int
	// isOllama says that requests go to Ollama's own API.
	isOllama bool
}

func newClient(settings sdk.Settings) (*client, error) {
	server, err := connect("embedder", embeddingsPath, settings)
	if err != nil {
		return nil, err
	}
	return &client{Client: server, model: settings.String("model"), dimensions: settings.Int("dimensions")}, nil
}

// ollama returns the client for Ollama's own API, or nil if the address cannot be Ollama's. Through OpenAI's API,
// Ollama silently truncates a long text. Only its own API can be told to refuse the text instead.
func (c *client) ollama() *client {
	root, found := strings.CutSuffix(c.URL.Path, "/v1"+embeddingsPath)
	if !found {
		return nil
	}
	return &client{Client: c.At(root + "/api/embed"), model: c.model, dimensions: c.dimensions, isOllama: true}
}

type serverKind int

const (
	unknownServer serverKind = iota
	ollamaServer
	otherServer
)

// detect finds out whether the server behind a client from [client.ollama] has Ollama's API. A server that does not
// answer stays unknown, and is asked again by the next call.
func (c *client) detect() serverKind {
	reply, err := c.At(strings.TrimSuffix(c.URL.Path, "embed") + "version").Get()
	if endpoint.IsTemporary(err) {
		return unknownServer
	}
	var about struct{ Version string }
	if err != nil || json.Unmarshal(reply, &about) != nil || about.Version == "" {
		return otherServer
	}
	// Some servers imitate only a part of Ollama's API.
	if _, err := c.sample(); err != nil {
		return otherServer
	}
	return ollamaServer
}

func (c *client) body(texts ...string) map[string]any {
	body := map[string]any{"model": c.model, "input": texts}
	if c.dimensions != 0 {
		body["dimensions"] = c.dimensions
	}
	if c.isOllama {
		body["truncate"] = false
	} else {
		body["encoding_format"] = "float"
	}
	return body
}

// sample returns the vector of sampleText.
func (c *client) sample() ([]float32, error) {
	reply, err := c.Post(endpoint.Request{Body: c.body(sampleText)})
	if endpoint.IsRefusal(err) {
		return nil, sdk.Errorf(sdk.InvalidSettings, "%v: check the model and its dimensions", err)
	}
	if err != nil {
		return nil, err
	}
	vectors, err := c.decode(reply, 1)
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// vectors returns one vector for each text.
func (c *client) vectors(texts []string) ([][]float32, error) {
	request := endpoint.Request{Body: c.body(texts...), Control: c.body(sampleText), MaxFailures: 3}
	if len(texts) > 1 {
		// The halves of a batch are sent next, which is another try in itself.
		request.MaxFailures = 1
	}
	reply, err := c.Post(request)
	if err != nil {
		return nil, err
	}
	return c.decode(reply, len(texts))
}

type indexedVector struct {
	Index     *int
	Embedding []float32
}

// decode pairs vectors with texts by index, because servers may reorder them.
func (c *client) decode(reply []byte, count int) ([][]float32, error) {
	var list struct {
		Data []indexedVector
		// Embeddings is Ollama's list, which is in order.
		Embeddings [][]float32
	}
	if err := json.Unmarshal(reply, &list); err != nil {
		return nil, c.Unexpected("%q", c.Excerpt(string(reply)))
	}
	if c.isOllama {
		list.Data = nil
		for _, vector := range list.Embeddings {
			list.Data = append(list.Data, indexedVector{Embedding: vector})
		}
	}
	if len(list.Data) != count {
		return nil, c.Unexpected("%d vectors for %d texts", len(list.Data), count)
	}
	vectors := make([][]float32, count)
	for i, item := range list.Data {
		if item.Index != nil {
			i = *item.Index
		}
		switch {
		case i < 0 || i >= count || vectors[i] != nil:
			return nil, c.Unexpected("the index %d twice or out of range", i)
		case len(item.Embedding) == 0:
			return nil, c.Unexpected("an empty vector")
		case c.dimensions != 0 && len(item.Embedding) != c.dimensions:
			return nil, sdk.Errorf(sdk.InvalidSettings, "%s gave %d dimensions and not %d: leave that setting out",
				c.model, len(item.Embedding), c.dimensions)
		}
		vectors[i] = item.Embedding
	}
	return vectors, nil
}
