package crawl

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/anole/anole/host/internal/supervisor"
	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// fake is a source in this process. It reads an item by fetching its ID.
type fake func(sdk.ListRequest) sdk.Listing

func (f fake) List(_ context.Context, _ supervisor.Plugin, steps []sdk.ListRequest) (out []wire.Listed, _ error) {
	for _, step := range steps {
		step.Web = &sdk.Web{Fetched: step.Web.Fetched}
		listing := f(step)
		out = append(out, wire.Listed{Listing: listing, Fetch: step.Web.Wanted})
	}
	return out, nil
}

func (fake) Read(_ context.Context, _ supervisor.Plugin, reads []sdk.ReadRequest) (out []wire.Content, _ error) {
	for _, read := range reads {
		web := &sdk.Web{Fetched: read.Web.Fetched}
		data, err := web.Get(read.Item.ID)
		out = append(out, wire.Content{Data: data, Fetch: web.Wanted, Err: err})
	}
	return out, nil
}

func (f fake) list(t *testing.T, o Options) (*Crawler, *Listing) {
	c, err := New(f, supervisor.Plugin{}, o)
	testenv.Must(t, err)
	t.Cleanup(c.Close)
	listing, err := c.List(t.Context(), Earlier{})
	testenv.Must(t, err)
	return c, listing
}

func TestEveryListingEnds(t *testing.T) {
	ring := fake(func(r sdk.ListRequest) sdk.Listing {
		next := map[string]string{"": "a", "a": "b", "b": "a"}[r.Cursor.Name]
		return sdk.Listing{Items: []sdk.Item{{ID: next}}, Next: []sdk.Cursor{{Name: next}}}
	})
	_, l := ring.list(t, Options{Address: "ring:", MaxItems: 2})
	if len(l.Items) != 2 || !l.IsWhole() {
		t.Errorf("a ring that just fits gave %+v", l)
	}
	_, l = ring.list(t, Options{Address: "ring:", MaxItems: 1})
	if len(l.Items) != 1 || !l.AtLimit {
		t.Errorf("a ring over the limit gave %+v", l)
	}

	endless := fake(func(r sdk.ListRequest) sdk.Listing {
		return sdk.Listing{Next: []sdk.Cursor{{Name: r.Cursor.Name + "x"}}}
	})
	_, l = endless.list(t, Options{Address: "endless:", MaxItems: 5})
	if l.IsWhole() {
		t.Errorf("endless cursors gave %+v", l)
	}

	greedy := fake(func(r sdk.ListRequest) sdk.Listing {
		_, _ = r.Web.Get(fmt.Sprint("page", len(r.Web.Fetched)))
		return sdk.Listing{}
	})
	_, l = greedy.list(t, Options{Address: "greedy:"})
	if len(l.Failures) != 1 || !strings.Contains(l.Failures[0].Err.Error(), "rounds") {
		t.Errorf("endless requests gave %+v", l)
	}
}

func TestAPageIsDownloadedOnce(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, "the text")
	}))
	defer server.Close()
	source := fake(func(r sdk.ListRequest) sdk.Listing {
		_, _ = r.Web.Fetch(sdk.Request{URL: server.URL, Headers: map[string]string{"If-None-Match": `"old"`}})
		return sdk.Listing{Items: []sdk.Item{{ID: server.URL}}}
	})
	c, l := source.list(t, Options{Address: "wiki:" + server.URL})
	contents, err := c.Read(t.Context(), l.Items)
	testenv.Must(t, err)
	if string(contents[0].Data) != "the text" || requests.Load() != 1 {
		t.Errorf("read %+v with %d requests", contents, requests.Load())
	}
}

func TestNames(t *testing.T) {
	for _, c := range []struct{ address, id, want string }{
		{"wiki:team", "42", "wiki://team/42"},
		{"wiki:team", "text://note", "wiki://team/text://note"},
		{"HTTPS://Docs.Example:443#top", "https://docs.example/a", "https://docs.example/a"},
		{"wiki:https://docs.example/x", "https://docs.example/a", "https://docs.example/a"},
		{"wiki:https://a.example/x", "https://a.example.org/", "wiki:https://a.example/x/https://a.example.org/"},
	} {
		if got := NameOf(Prefixes(Clean(c.address)), c.id); got != c.want {
			t.Errorf("%s at %s is named %s, want %s", c.id, c.address, got, c.want)
		}
	}
}
