// Package crawl drives a source plugin: it follows the cursors of its listing, fetches the URLs that it asks for, and
// reads its items. It knows nothing of a database. Begin with [Crawler.List] in list.go.
package crawl

import (
	"context"
	"os"

	"github.com/anole/anole/host/internal/fetch"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// These are the defaults of [Options.MaxItems]. A site's links may never end, and each of its pages costs a request.
const (
	defaultMaxPages = 2000
	defaultMaxItems = 1_000_000
)

// Caller makes the calls to a plugin. A [*supervisor.Supervisor] is one.
type Caller interface {
	List(context.Context, supervisor.Plugin, []sdk.ListRequest) ([]wire.Listed, error)
	Read(context.Context, supervisor.Plugin, []sdk.ReadRequest) ([]wire.Content, error)
}

// Options say what to crawl, and within which limits.
type Options struct {
	// Address is what the user named, with its scheme.
	Address string
	// TokenEnv, if set, names the environment variable whose value is sent to the address's origin.
	TokenEnv string
	// PublicOnly refuses any request to this machine or to a private network.
	PublicOnly bool
	// MaxItems cuts a listing short, and MaxBytes bounds the body of a response. Zero stands for the default.
	MaxItems int
	MaxBytes int64
}

// A Crawler runs one source on one address. It keeps the responses until it is closed, so make a new one to see
// changes. It is not safe for concurrent use.
type Crawler struct {
	caller   Caller
	plugin   supervisor.Plugin
	address  string
	maxItems int
	// origin is nil if the address has no URL.
	origin *fetch.Origin
	cache  cache
}

// New returns a crawler. It starts and fetches nothing yet.
func New(caller Caller, plugin supervisor.Plugin, o Options) (*Crawler, error) {
	c := &Crawler{caller: caller, plugin: plugin, address: o.Address, maxItems: o.MaxItems}
	if c.maxItems <= 0 {
		c.maxItems = defaultMaxItems
		if IsWeb(o.Address) {
			c.maxItems = defaultMaxPages
		}
	}

	url := URLOf(o.Address)
	token := os.Getenv(o.TokenEnv)
	switch {
	case o.TokenEnv != "" && url == "":
		return nil, fault.Invalid("Leave out --token-env.", "a token is sent only to a URL, and %s has none", o.Address)
	case o.TokenEnv != "" && token == "":
		return nil, fault.Invalid("Set it, and try again.",
			"the variable %s, which is to hold the token for %s, is not set", o.TokenEnv, o.Address)
	case url == "":
		return c, nil
	}
	var err error
	c.origin, err = fetch.NewOrigin(url, fetch.Options{Private: !o.PublicOnly, Token: token, MaxBytes: o.MaxBytes})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Close lets go of the responses and the connections.
func (c *Crawler) Close() {
	c.cache = cache{}
	if c.origin != nil {
		c.origin.Close()
	}
}

// Read returns the bytes of each item, or its own error. It fails if no item can be read.
func (c *Crawler) Read(ctx context.Context, items []sdk.Item) ([]wire.Content, error) {
	requests := make([]sdk.ReadRequest, len(items))
	for i, item := range items {
		requests[i] = sdk.ReadRequest{Address: c.address, Item: item, Web: &sdk.Web{}}
	}
	return exchange[sdk.ReadRequest, wire.Content]{
		call:   c.caller.Read,
		webOf:  func(r sdk.ReadRequest) *sdk.Web { return r.Web },
		wanted: func(result wire.Content) []sdk.Request { return result.Fetch },
		failed: func(err error) wire.Content { return wire.Content{Err: err} },
	}.run(ctx, c, requests)
}
