package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/anole/anole/sdk"
)

const (
	keyVariable = "OPENAI_API_KEY"
	urlVariable = "OPENAI_BASE_URL"
	exampleURL  = "http://localhost:11434/v1"

	maxReply = 256 << 20
	// queryTime ends a search's wait before the host would kill the worker.
	queryTime = 20 * time.Second
)

// web follows no redirect: the user trusted one address with their text and key.
var web = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// client asks one model of one server, for the length of one call.
type client struct {
	url, model, key string
	dimensions      int
	// deadline, if set, ends the call. Otherwise the host's timeout does.
	deadline time.Time
	// waited is the time spent between tries.
	waited time.Duration
}

func newClient(settings sdk.Settings, purpose sdk.Purpose) (*client, error) {
	c := &client{
		model: settings.String("model"), dimensions: settings.Int("dimensions"),
		key: strings.TrimSpace(cmp.Or(os.Getenv("ANOLE_"+keyVariable), os.Getenv(keyVariable))),
	}
	if purpose == sdk.Query {
		c.deadline = time.Now().Add(queryTime)
	}
	address := cmp.Or(settings.String("url"), os.Getenv(urlVariable))
	u, err := url.Parse(address)
	switch {
	case address == "" || c.model == "":
		return nil, sdk.Errorf(sdk.InvalidSettings,
			"it needs a server and a model: anole config set embedder.plugin=openai embedder.url=%s embedder.model=NAME", exampleURL)
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, sdk.Errorf(sdk.InvalidSettings, "the url is not an address such as %s", exampleURL)
	case u.User != nil || strings.Contains(strings.ToLower(u.RawQuery), "key="):
		return nil, sdk.Errorf(sdk.InvalidSettings, "the url has a password or a key, which would be stored with the database: set %s instead", keyVariable)
	}
	u.Path = cmp.Or(strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/embeddings"), "/v1") + "/embeddings"
	c.url = u.String()
	return c, nil
}

// vectors returns one vector for each text.
func (c *client) vectors(texts []string) ([][]float32, error) {
	reply, err := c.ask(struct {
		Model      string   `json:"model"`
		Input      []string `json:"input"`
		Format     string   `json:"encoding_format"`
		Dimensions int      `json:"dimensions,omitempty"`
	}{c.model, texts, "float", c.dimensions})
	if err != nil {
		return nil, err
	}
	return c.decode(reply, len(texts))
}

// ask sends a request until it succeeds, or there is no point in trying again.
func (c *client) ask(request any) ([]byte, error) {
	body, err := json.Marshal(request)
	for try := 1; err == nil; try++ {
		var reply []byte
		if reply, err = c.post(body); err == nil {
			return reply, nil
		}
		err = c.pause(err, try)
	}
	return nil, err
}

func (c *client) post(body []byte) ([]byte, error) {
	ctx := context.Background()
	if !c.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, c.deadline)
		defer cancel()
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		req.Header.Set("Authorization", "Bearer "+c.key)
	}
	resp, err := web.Do(req)
	if err != nil {
		return nil, c.unreachable(errors.Unwrap(err))
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	if err != nil {
		return nil, c.unreachable(err)
	}
	if resp.StatusCode != http.StatusOK {
		return nil, c.failure(resp, reply)
	}
	return reply, nil
}

// decode pairs vectors with texts by index, because servers may reorder them.
func (c *client) decode(reply []byte, count int) ([][]float32, error) {
	bad := func(format string, args ...any) ([][]float32, error) {
		return nil, sdk.Errorf(sdk.Unavailable, "%s answered with %s: check that it is an embeddings API", c.url, fmt.Sprintf(format, args...))
	}
	var list struct {
		Data []struct {
			Index     *int
			Embedding []float32
		}
	}
	if err := json.Unmarshal(reply, &list); err != nil {
		return bad("%q", c.excerpt(string(reply)))
	}
	if len(list.Data) != count {
		return bad("%d vectors for %d texts", len(list.Data), count)
	}
	vectors := make([][]float32, count)
	for i, d := range list.Data {
		if d.Index != nil {
			i = *d.Index
		}
		switch {
		case i < 0 || i >= count || vectors[i] != nil:
			return bad("the index %d twice or out of range", i)
		case len(d.Embedding) == 0:
			return bad("an empty vector")
		case c.dimensions != 0 && len(d.Embedding) != c.dimensions:
			return nil, sdk.Errorf(sdk.InvalidSettings, "%s gave %d dimensions and not %d: leave that setting out", c.model, len(d.Embedding), c.dimensions)
		}
		vectors[i] = d.Embedding
	}
	return vectors, nil
}
