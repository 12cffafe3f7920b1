// Package rest speaks to an OpenSearch cluster through the official client: it
// adds credentials, waits out overload and failover, and explains what fails.
package rest

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	opensearch "github.com/opensearch-project/opensearch-go/v4"

	"github.com/anole/anole/internal/fault"
)

const (
	userVariable     = "OPENSEARCH_USERNAME"
	passwordVariable = "OPENSEARCH_PASSWORD"
	caVariable       = "OPENSEARCH_CA_FILE"

	dialTimeout      = 2 * time.Second
	handshakeTimeout = 6 * time.Second
	workTimeout      = 5 * time.Minute

	// These say how long a request is repeated while shards move, and under overload.
	failoverPatience = 8 * time.Second
	overloadPatience = 2 * time.Minute
	// The pause between two tries doubles from minPause to maxPause.
	minPause = 50 * time.Millisecond
	maxPause = 5 * time.Second
)

// Object is a piece of a request.
type Object = map[string]any

// Client sends requests to one cluster. It is safe for concurrent use.
type Client struct {
	Address
	// GetTimeout is how long a GET may take. It reads only one record, so this can be short, and soon reveals a cluster
	// that has hung.
	GetTimeout time.Duration
	// DownPatience is how long a request is repeated while no node answers.
	DownPatience time.Duration

	connect func() (*opensearch.Client, error)
	stop    func()
}

// New returns a client that has not yet connected.
func New(a Address) *Client {
	ctx, cancel := context.WithCancel(context.Background())
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSHandshakeTimeout: handshakeTimeout,
		TLSClientConfig:     &tls.Config{MinVersion: tls.VersionTLS12},
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     time.Minute,
		DisableCompression:  true,
	}
	return &Client{
		Address:      a,
		GetTimeout:   6 * time.Second,
		DownPatience: 2 * time.Second,
		connect:      sync.OnceValues(func() (*opensearch.Client, error) { return connect(ctx, a, transport) }),
		stop: func() {
			cancel()
			transport.CloseIdleConnections()
		},
	}
}

// connect sets up the official client, with the credentials and certificates that the environment names.
func connect(ctx context.Context, a Address, transport *http.Transport) (*opensearch.Client, error) {
	if err := trustAuthorities(transport.TLSClientConfig); err != nil {
		return nil, fault.Invalid("Check "+caVariable+", which names a file of PEM certificates.",
			"set up the connection to %s: %w", a, err)
	}
	signing, err := withSignatures(transport, a)
	if err != nil {
		return nil, err
	}
	return opensearch.NewClient(opensearch.Config{
		Context:   ctx,
		Addresses: a.Nodes,
		Transport: signing,
		Username:  os.Getenv(userVariable),
		Password:  os.Getenv(passwordVariable),
		// The library only goes on to the next node. [Client.persist] does the waiting, which depends on the cause.
		MaxRetries:           len(a.Nodes),
		DisableRetry:         len(a.Nodes) == 1,
		DiscoverNodesOnStart: new(false),
	})
}

// trustAuthorities puts the user's certificate authorities, if any, in the place of the machine's.
func trustAuthorities(config *tls.Config) error {
	path := os.Getenv(caVariable)
	if path == "" {
		return nil
	}
	certificates, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM(certificates) {
		return fmt.Errorf("%s has no certificate", path)
	}
	return nil
}

// Close ends the connections.
func (c *Client) Close() { c.stop() }

// Do sends a body as JSON, and decodes the answer into reply. Either may be nil.
// The request may be sent more than once.
func (c *Client) Do(ctx context.Context, method, path string, body, reply any) (err error) {
	var data []byte
	if body != nil {
		data, err = json.Marshal(body)
		if err != nil {
			return err
		}
	}
	return c.persist(ctx, func() error { return c.send(ctx, method, path, data, reply) })
}

func (c *Client) send(ctx context.Context, method, path string, body []byte, reply any) error {
	client, err := c.connect()
	if err != nil {
		return err
	}
	timeout := workTimeout
	if method == http.MethodGet {
		timeout = c.GetTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	req, err := http.NewRequestWithContext(ctx, method, path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := client.Stream(req)
	if resp == nil {
		return err
	}
	defer resp.Body.Close()

	answer, err := io.ReadAll(resp.Body)
	switch {
	case err != nil:
		return err
	case resp.StatusCode >= http.StatusMultipleChoices:
		var e struct{ Error json.RawMessage }
		_ = json.Unmarshal(answer, &e) // If the body is not JSON, the status alone is reported.
		return refusal(resp.StatusCode, e.Error)
	case reply != nil && json.Unmarshal(answer, reply) != nil:
		const reason = "the answer is not the JSON that was expected"
		return &Refusal{Status: resp.StatusCode, Type: "not OpenSearch", Reason: reason}
	}
	return nil
}

// persist repeats try, with growing pauses, for as long as its failure is likely to pass.
func (c *Client) persist(ctx context.Context, try func() error) error {
	start := time.Now()
	for pause := minPause; ; pause = min(2*pause, maxPause) {
		err := try()
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if time.Since(start)+pause > c.patienceWith(err) {
			return c.explain(err)
		}
		Sleep(ctx, pause/2+rand.N(pause/2))
	}
}

// Sleep waits for a while, or until the context ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// Search queries a point in time, which is OpenSearch's snapshot of an index. Unlike [Client.Do] it does not wait for a
// failover, since the point would be lost.
func (c *Client) Search(ctx context.Context, body Object, reply any) error {
	const path = "/_search?allow_partial_search_results=false" +
		"&filter_path=hits.hits._id,hits.hits._source,hits.hits.sort,aggregations,suggest"
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return c.persist(ctx, func() error {
		err := c.send(ctx, http.MethodPost, path, data, reply)
		if Status(err) >= http.StatusInternalServerError {
			return c.explain(err)
		}
		return err
	})
}
