package wire_test

import (
	"testing"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

func TestGoldenList(t *testing.T) {
	for name, example := range lists {
		replay(t, name, wire.List, example, func(m *sdk.Module, run plugin[sdk.ListRequest, wire.Listed]) {
			m.Sources = wikiModule().Sources
			m.Sources[0].List = func(s sdk.Settings, request sdk.ListRequest) (sdk.Listing, error) {
				received := request
				received.Web = fetched(request.Web.Fetched...)
				out, _ := run(wire.Header{Settings: s}, []sdk.ListRequest{received})
				for _, wanted := range out[0].Fetch {
					if _, err := request.Web.Fetch(wanted); err != nil {
						return sdk.Listing{}, err
					}
				}
				return out[0].Listing, out[0].Err
			}
		})
	}
}

func TestGoldenRead(t *testing.T) {
	replay(t, "read", wire.Read, reading, func(m *sdk.Module, run plugin[sdk.ReadRequest, wire.Content]) {
		m.Sources = wikiModule().Sources
		m.Sources[0].Read = func(s sdk.Settings, request sdk.ReadRequest) ([]byte, error) {
			received := request
			received.Web = fetched(request.Web.Fetched...)
			_, _ = run(wire.Header{Settings: s}, []sdk.ReadRequest{received})
			return request.Web.Get(request.Item.ID)
		}
	})
}

func TestGoldenTransform(t *testing.T) {
	install := func(m *sdk.Module, run plugin[sdk.Document, wire.Transformed]) {
		m.Transformers = wikiModule().Transformers
		m.Transformers[0].Transform = func(s sdk.Settings, d sdk.Document) (sdk.Change, error) {
			out, _ := run(wire.Header{Settings: s}, []sdk.Document{d})
			return out[0].Change, out[0].Err
		}
	}
	replay(t, "transform", wire.Transform, transforming, install)
}

func TestGoldenExpand(t *testing.T) {
	replay(t, "expand", wire.Expand, expanding, func(m *sdk.Module, run plugin[string, wire.Expanded]) {
		m.Expanders = wikiModule().Expanders
		m.Expanders[0].Expand = func(s sdk.Settings, query string) ([]sdk.Alternative, error) {
			out, _ := run(wire.Header{Settings: s}, []string{query})
			return out[0].Alternatives, out[0].Err
		}
	})
}
