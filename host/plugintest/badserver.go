package plugintest

import (
	"context"
	"slices"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// A badServer stands between the host and a source, and gives the same bad response to every URL that the source asks
// for. Only the first few URLs, as many as spared says, go to the real server.
type badServer struct {
	crawl.Caller
	name   string
	spared int
	status int
	body   []byte
	// passed has the URLs that were left to the real server.
	passed []string
}

// maxRounds keeps a source that retries without end from being answered without end.
const maxRounds = 32

func (b *badServer) List(ctx context.Context, p supervisor.Plugin, steps []sdk.ListRequest) ([]wire.Listed, error) {
	results := make([]wire.Listed, len(steps))
	for i, step := range steps {
		err := b.converse(step.Web, func() ([]sdk.Request, error) {
			replies, err := b.Caller.List(ctx, p, steps[i:i+1])
			copy(results[i:], replies)
			return results[i].Fetch, err
		})
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (b *badServer) Read(ctx context.Context, p supervisor.Plugin, items []sdk.ReadRequest) ([]wire.Content, error) {
	results := make([]wire.Content, len(items))
	for i, item := range items {
		err := b.converse(item.Web, func() ([]sdk.Request, error) {
			replies, err := b.Caller.Read(ctx, p, items[i:i+1])
			copy(results[i:], replies)
			return results[i].Fetch, err
		})
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

// converse repeats a call, and answers its requests, until it has none but those for the real server.
func (b *badServer) converse(web *sdk.Web, call func() ([]sdk.Request, error)) error {
	for range maxRounds {
		wanted, err := call()
		wanted = slices.DeleteFunc(slices.Clone(wanted), b.spares)
		if err != nil || len(wanted) == 0 {
			return err
		}
		for _, request := range wanted {
			response := sdk.Response{Request: request, URL: request.URL, Status: b.status, Body: b.body}
			web.Fetched = append(web.Fetched, response)
		}
	}
	return sdk.Errorf(sdk.Failed, "it asks for URLs in over %d rounds", maxRounds)
}

func (b *badServer) spares(request sdk.Request) bool {
	if len(b.passed) < b.spared {
		b.passed = append(b.passed, request.URL)
	}
	return slices.Contains(b.passed, request.URL)
}
