// Package endpoint is the HTTP client of the plugins that use a model on a server. It checks the server's address,
// sends the API key, retries where that may help, and explains what fails. Begin with [New] and [Client.Post].
package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/anole/anole/sdk"
)

const maxReply = 256 << 20

// httpClient follows no redirect, because the user trusted one address with their text and key.
var httpClient = &http.Client{
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// An API is one service that a server may offer, such as embeddings or reranking.
type API struct {
	// Section is where the plugin's settings are, such as "embedder".
	Section string
	// Path follows the server's base address, as "/embeddings" does.
	Path string
	// KeyVariable names the environment variable with the API key, such as OPENAI_API_KEY. ANOLE_OPENAI_API_KEY then
	// takes precedence over it.
	KeyVariable string
	// Example is a base address to show in messages.
	Example string
}

// A Client sends requests to one server. It is not safe for concurrent use.
type Client struct {
	// URL is where requests go.
	URL url.URL
	// Timeouts bounds each request.
	Timeouts Timeouts

	api API
	key string
	// wasReached says that the server has accepted a connection from this client.
	wasReached bool
}

// New returns a client for the API at a base address. It contacts nobody.
func New(api API, base string, timeouts Timeouts) (*Client, error) {
	address, err := url.Parse(base)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, sdk.Errorf(sdk.InvalidSettings, "the url is not an address such as %s", api.Example)
	}
	if address.User != nil || strings.Contains(strings.ToLower(address.RawQuery), "key=") {
		return nil, sdk.Errorf(sdk.InvalidSettings,
			"the url has a password or a key, which would be stored with the database: set %s instead", api.KeyVariable)
	}
	// Users may give http://host, http://host/v1 or http://host/v1/embeddings, and all three mean the same.
	path := strings.TrimRight(address.Path, "/")
	if !strings.HasSuffix(path, api.Path) {
		path = cmp.Or(path, "/v1") + api.Path
	}
	address.Path = path
	key := cmp.Or(os.Getenv("ANOLE_"+api.KeyVariable), os.Getenv(api.KeyVariable))
	return &Client{URL: *address, Timeouts: timeouts, api: api, key: strings.TrimSpace(key)}, nil
}

// At returns a client for another path on the same server.
func (c *Client) At(path string) *Client {
	other := *c
	other.URL.Path = path
	return &other
}

// Get sends one GET request, without retries, and returns the reply's body.
func (c *Client) Get() ([]byte, error) {
	return c.send(http.MethodGet, nil, Search.Answer)
}

func (c *Client) send(method string, body []byte, timeout time.Duration) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, c.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, c.noAnswer(errors.Unwrap(err))
	}
	defer response.Body.Close()
	c.wasReached = true
	reply, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	if err != nil {
		return nil, c.noAnswer(err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, c.failure(response, reply)
	}
	return reply, nil
}
