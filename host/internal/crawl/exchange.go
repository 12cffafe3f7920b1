package crawl

import (
	"context"
	"fmt"

	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/sdk"
)

const (
	// These bound one step of a listing, or one read: how often its call is repeated, and how much it may fetch.
	maxRounds       = 32
	maxFetches      = 256
	maxFetchedBytes = 256 << 20
	// batchBytes is about how many bytes of responses go into one call.
	batchBytes = 4 << 20
)

// An exchange is a call that is repeated until the plugin has all that it needs. A sandboxed plugin has no network, so
// it returns the URLs that it wants, and is called again with their responses.
type exchange[In, Out any] struct {
	call   func(context.Context, supervisor.Plugin, []In) ([]Out, error)
	webOf  func(In) *sdk.Web
	wanted func(Out) []sdk.Request
	failed func(error) Out
}

// run returns the final result of each request.
func (e exchange[In, Out]) run(ctx context.Context, c *Crawler, requests []In) ([]Out, error) {
	results := make([]Out, len(requests))
	rounds := make([]int, len(requests))
	// pending has the indexes of the requests that are still to be sent.
	pending := make([]int, len(requests))
	for i := range pending {
		pending[i] = i
	}
	for len(pending) > 0 {
		var batch []In
		var sent []int
		for size := 0; len(pending) > 0 && size < batchBytes; pending = pending[1:] {
			i := pending[0]
			web := e.webOf(requests[i])
			if err := c.answer(ctx, web, e.wanted(results[i])); err != nil {
				results[i] = e.failed(err)
				continue
			}
			size += fetchedBytes(web)
			batch = append(batch, requests[i])
			sent = append(sent, i)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		replies, err := e.call(ctx, c.plugin, batch)
		if err != nil {
			return nil, err
		}

		var again []int
		for at, i := range sent {
			results[i] = replies[at]
			rounds[i]++
			switch {
			case len(e.wanted(results[i])) == 0:
				e.webOf(requests[i]).Fetched = nil
			case rounds[i] == maxRounds:
				results[i] = e.failed(c.overLimit(fmt.Sprintf("asks for URLs in over %d rounds", maxRounds)))
			default:
				again = append(again, i)
			}
		}
		// The requests that already hold responses go first, so that few responses are in memory at a time.
		pending = append(again, pending...)
	}
	return results, nil
}

// answer adds the responses to some requests to what a call has fetched.
func (c *Crawler) answer(ctx context.Context, web *sdk.Web, wanted []sdk.Request) error {
	if len(web.Fetched)+len(wanted) > maxFetches {
		return c.overLimit(fmt.Sprintf("asks for over %d URLs", maxFetches))
	}
	for _, request := range wanted {
		web.Fetched = append(web.Fetched, c.fetch(ctx, request))
		if fetchedBytes(web) > maxFetchedBytes {
			return c.overLimit(fmt.Sprintf("fetches over %d MB", maxFetchedBytes>>20))
		}
	}
	return nil
}

func (c *Crawler) overLimit(what string) error {
	return sdk.Errorf(sdk.Failed, "source %q: one call %s; spread the work over cursors", c.plugin.Name, what)
}

func (c *Crawler) fetch(ctx context.Context, request sdk.Request) sdk.Response {
	if c.origin == nil {
		message := fmt.Sprintf("nothing is fetched for %s, which has no URL; name one, as in %s:https://example.org/",
			c.address, SchemeOf(c.address))
		return sdk.Response{Request: request, Error: &sdk.Error{Code: sdk.Unsupported, Message: message}}
	}
	response, found := c.cache.get(request)
	if !found {
		response = c.origin.Fetch(ctx, request)
		c.cache.put(response)
	}
	return response
}

func fetchedBytes(web *sdk.Web) (size int) {
	for _, response := range web.Fetched {
		size += len(response.Body)
	}
	return size
}
