package wire_test

import (
	"time"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// These are the values behind the golden messages of sources, transformers and expanders.

// wikiModule is apart from exampleModule, whose description may not change.
func wikiModule() sdk.Module {
	return sdk.Module{
		Name:    "wiki",
		Version: "0.3.0",
		Loaders: []sdk.Loader{
			{Info: sdk.Info{Name: "dumps"}, Match: []string{"*.dump"}, Seconds: 120},
			{Info: sdk.Info{Name: "logs"}, Match: []string{"*.edits"}, Split: `Edit \d+`},
			{Info: sdk.Info{Name: "backups"}, Match: []string{"*.bak"}, Unpacks: true},
		},
		Sources: []sdk.Source{{
			Info:    sdk.Info{Name: "pages", Description: "Reads a wiki."},
			Schemes: []string{"wiki", "wiki+old"},
		}},
		Transformers: []sdk.Transformer{{Info: sdk.Info{Name: "mask"}}},
		Expanders:    []sdk.Expander{{Info: sdk.Info{Name: "synonyms"}}},
	}
}

const wikiAddress = "wiki:https://example.com/w"

var (
	indexRequest = sdk.Request{URL: "https://example.com/w/index", Headers: map[string]string{"Accept": "text/plain"}}
	cafeRequest  = sdk.Request{URL: "https://example.com/w/cafe"}
	goneRequest  = sdk.Request{URL: "https://example.com/w/gone"}
	awayRequest  = sdk.Request{URL: "https://example.com/w/away"}

	cafeItem = sdk.Item{
		ID:        cafeRequest.URL,
		Version:   "7",
		Extension: ".md",
		Title:     "Café",
		Date:      time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC),
		Metadata:  map[string]any{"tags": []any{"food"}},
	}
	knownItems = map[string]string{cafeRequest.URL: "6", "old": ""}
)

// fetched returns a Web as a plugin is given it. Without responses, it has an empty list of them.
func fetched(responses ...sdk.Response) *sdk.Web {
	return &sdk.Web{Fetched: append([]sdk.Response{}, responses...)}
}

var lists = map[string]exchange[sdk.ListRequest, wire.Listed]{
	"list-fetch": {
		header:  wire.Header{Plugin: "pages"},
		items:   []sdk.ListRequest{{Address: wikiAddress, Known: knownItems, Complete: true, Web: fetched()}},
		results: []wire.Listed{{Fetch: []sdk.Request{indexRequest}}},
	},
	"list-items": {
		header: wire.Header{Plugin: "pages"},
		items: []sdk.ListRequest{{
			Address:  wikiAddress,
			Known:    knownItems,
			Complete: true,
			Web: fetched(sdk.Response{
				Request: indexRequest,
				URL:     "https://example.com/w/index/",
				Status:  200,
				Headers: map[string]string{"content-type": "text/plain"},
				Body:    []byte("cafe 7\nnews\n"),
			}),
		}},
		results: []wire.Listed{{Listing: sdk.Listing{
			Items:    []sdk.Item{cafeItem, {ID: "news"}},
			Next:     []sdk.Cursor{{Name: "2", State: "after=news"}, {Name: "attic"}},
			Warnings: []string{"drafts are left out"},
		}}},
	},
	"list-later": {
		header: wire.Header{Plugin: "pages"},
		items: []sdk.ListRequest{
			{Address: wikiAddress, Cursor: sdk.Cursor{Name: "dead"}, Web: fetched()},
			{Address: wikiAddress, Cursor: sdk.Cursor{Name: "slow"}, Web: fetched()},
		},
		results: []wire.Listed{
			{Listing: sdk.Listing{Revisit: true}},
			{Fetch: []sdk.Request{{URL: cafeRequest.URL, Delay: 2}}},
		},
	},
	"list-cursors": {
		header: wire.Header{Plugin: "pages"},
		items: []sdk.ListRequest{
			{Address: wikiAddress, Cursor: sdk.Cursor{Name: "2", State: "after=news"}, Web: fetched()},
			{Address: wikiAddress, Cursor: sdk.Cursor{Name: "attic"}, Web: fetched()},
		},
		results: []wire.Listed{{}, {Err: sdk.Errorf(sdk.Failed, "the attic is locked")}},
	},
}

// reading has an item that waits for its URL, two that cannot be had, and one that is read.
var reading = exchange[sdk.ReadRequest, wire.Content]{
	header: wire.Header{Plugin: "pages"},
	items: []sdk.ReadRequest{
		{Address: wikiAddress, Item: cafeItem, Web: fetched()},
		{Address: wikiAddress, Item: sdk.Item{ID: goneRequest.URL}, Web: fetched(sdk.Response{
			Request: goneRequest, URL: goneRequest.URL, Status: 404, Body: []byte("gone"),
		})},
		{Address: wikiAddress, Item: sdk.Item{ID: awayRequest.URL}, Web: fetched(sdk.Response{
			Request: awayRequest,
			Body:    []byte{},
			Error:   &sdk.Error{Code: sdk.Unsupported, Message: "a redirect leaves the origin"},
		})},
		{Address: wikiAddress, Item: cafeItem, Web: fetched(sdk.Response{
			Request: cafeRequest, URL: cafeRequest.URL, Status: 200, Body: []byte("# Café\r\n\xff"),
		})},
	},
	results: []wire.Content{
		{Data: []byte{}, Fetch: []sdk.Request{cafeRequest}},
		{Data: []byte{}, Err: sdk.Errorf(sdk.Failed, "https://example.com/w/gone answered with the status 404")},
		{Data: []byte{}, Err: sdk.Errorf(sdk.Unsupported, "a redirect leaves the origin")},
		{Data: []byte("# Café\r\n\xff")},
	},
}

var transforming = exchange[sdk.Document, wire.Transformed]{
	header: wire.Header{Plugin: "mask"},
	items: []sdk.Document{
		{
			Name:     "notes/café.md",
			Title:    "Ana's café",
			Text:     "The café's PIN is 1234.\n",
			Date:     time.Date(2024, 12, 31, 8, 30, 0, 0, time.UTC),
			Metadata: map[string]any{"owner": "Ana"},
			Marks:    []sdk.Mark{{Line: 1}},
			Links:    []sdk.Link{{Kind: sdk.LinkWiki, Target: "Door"}},
		},
		{Name: "draft.md", Text: "Soon.\n"},
		{Name: "plain.md", Text: "Hi\n"},
		{Name: "odd.md", Text: "?\n"},
	},
	results: []wire.Transformed{
		{Change: sdk.Change{
			Edits: []sdk.Edit{
				{Range: sdk.Range{Start: 0, End: 4}},
				{Range: sdk.Range{Start: 19, End: 23}, Text: "[PIN]"},
			},
			Replace:  map[string]string{"Ana": "[name]"},
			Metadata: map[string]any{"masked": 1.0, "owner": nil},
			Warnings: []string{"a PIN was masked"},
		}},
		{Change: sdk.Change{Drop: true}},
		{},
		{Err: sdk.Errorf(sdk.Failed, "the language is unknown")},
	},
}

var expanding = exchange[string, wire.Expanded]{
	header: wire.Header{Plugin: "synonyms"},
	items:  []string{"café PTO", "oaks", "?"},
	results: []wire.Expanded{
		{Alternatives: []sdk.Alternative{
			{Query: "café paid time off", Weight: 1},
			{Query: "café holiday", Weight: 0.5},
		}},
		{},
		{Err: sdk.Errorf(sdk.Failed, "the query has no words")},
	},
}
