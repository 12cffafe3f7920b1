package wire_test

import (
	"time"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// The values behind the golden messages. Numbers in open-ended maps are
// float64, as JSON gives them back.

func exampleModule() sdk.Module {
	return sdk.Module{
		Name: "example", Version: "1.2.0", MaxCalls: 2,
		Loaders: []sdk.Loader{{
			Info:  sdk.Info{Name: "files", Version: "3", Description: "Reads reports, pictures & mail."},
			Match: []string{"*.pdf", "*.png", "mail/**/*.mbox"},
		}},
		Chunkers: []sdk.Chunker{{Info: sdk.Info{Name: "pieces", Settings: []sdk.Setting{
			{
				Name: "size", Type: sdk.Integer, Description: "Bytes in a chunk.",
				Default: 500.0, Range: []float64{10, 8000},
			},
			{Name: "unit", Type: sdk.String, Default: "line", Choices: []string{"line", "word"}},
			{Name: "trim", Type: sdk.Boolean, Default: false},
			{Name: "stops", Type: sdk.Strings, Default: []any{".", "。"}},
		}}}},
		Embedders: []sdk.Embedder{{Info: sdk.Info{
			Name:     "vectors",
			Settings: []sdk.Setting{{Name: "model", Type: sdk.String, Default: "tiny", NeedsTrust: true}},
			Models: []sdk.KnownModel{{
				Name: "tiny", Aliases: []string{"acme/tiny"}, Description: "Small.",
				Dimensions: 3, Images: true, Bytes: 5_000_000_000,
			}},
		}}},
		Rerankers: []sdk.Reranker{{
			Info:  sdk.Info{Name: "blend", Settings: []sdk.Setting{{Name: "weight", Type: sdk.Number, Default: 0.75}}},
			Needs: []string{"cross-encoder", "metadata"},
		}},
		Captioners: []sdk.Captioner{{Info: sdk.Info{Name: "labels"}}},
	}
}

var prepares = map[string]struct {
	goal    sdk.Goal
	status  sdk.Status
	refusal error
}{
	"prepare-ready": {
		goal:   sdk.Load,
		status: sdk.Status{Model: &sdk.Model{ID: "tiny@9f2c", Name: "tiny", Dimensions: 3, Images: true}},
	},
	"prepare-progress": {
		goal: sdk.Fetch,
		status: sdk.Status{
			Progress: &sdk.Progress{Task: "downloading model.onnx", Done: 1 << 20, Total: 5_000_000_000},
		},
	},
	"prepare-refused": {goal: sdk.Inspect, refusal: sdk.Errorf(sdk.Unavailable, "tiny is not downloaded")},
}

// picture is not a whole PNG, but has the bytes that a careless reader trips on.
var picture = sdk.Image{MediaType: "image/png", Data: []byte("\x89PNG\r\n\x1a\n\x00\xff")}

// report has three pages, the second of them blank, and a heading that is only
// in its outline.
var report = sdk.Document{
	Title: "Café report", ContentType: "pdf",
	Text:     "Summary\n\nThe café grew.\n\n売上 | 12\n",
	Metadata: map[string]any{"author": "Ana", "pages": 3.0, "tags": []any{"finance", "2024"}},
	Blocks: []sdk.Block{
		{Kind: sdk.BlockHeading, Range: sdk.Range{Start: 0, End: 7}, Level: 1, Title: "Summary"},
		{Kind: sdk.BlockHeading, Range: sdk.Range{Start: 26, End: 26}, Level: 2, Title: "Figures"},
		{Kind: sdk.BlockTable, Range: sdk.Range{Start: 26, End: 37}},
	},
	Marks:    []sdk.Mark{{At: 0, Page: 1}, {At: 26, Page: 2}, {At: 26, Page: 3}},
	Links:    []sdk.Link{{Kind: sdk.LinkURL, Target: "https://example.com/?a=1&b=2", Text: "grew"}},
	Warnings: []string{"page 2 has no text"},
}

var prices = sdk.Document{
	Text:   "item | price\ntea | 3\n",
	Blocks: []sdk.Block{{Kind: sdk.BlockTable, Range: sdk.Range{Start: 0, End: 20}, HeaderEnd: 12}},
}

const cppHeader = "// A Tx.\nclass db::Tx {\n  void Commit(int);\n};\n"

func loadOne(name, data string, docs ...sdk.Document) exchange[sdk.File, wire.Loaded] {
	return exchange[sdk.File, wire.Loaded]{
		header:  wire.Header{Plugin: "files"},
		items:   []sdk.File{{Name: name, Data: []byte(data)}},
		results: []wire.Loaded{{Documents: docs}},
	}
}

var loads = map[string]exchange[sdk.File, wire.Loaded]{
	"load-pages":   loadOne("reports/café.pdf", "%PDF-1.7\n%\xe2\xe3\n", report),
	"load-picture": loadOne("cat.png", string(picture.Data), sdk.Document{ContentType: "image", Image: &picture}),
	"load-sheets": loadOne("stock.xlsx", "PK\x03\x04", sdk.Document{
		Text: "item: nails\nitem: glue\nsum: 2\n",
		Blocks: []sdk.Block{
			{Kind: sdk.BlockRecord, Range: sdk.Range{Start: 0, End: 11}},
			{Kind: sdk.BlockRecord, Range: sdk.Range{Start: 12, End: 22}},
			{Kind: sdk.BlockRecord, Range: sdk.Range{Start: 23, End: 29}},
		},
		Marks: []sdk.Mark{{At: 0, Row: 2, Part: "Items"}, {At: 23, Row: 1, Part: "Totals"}},
	}),
	"load-definitions": loadOne("tx.h", cppHeader, sdk.Document{
		Text: cppHeader,
		Definitions: []sdk.Definition{
			{Name: "Tx", Kind: "class", Scope: []string{"db"}, Range: sdk.Range{Start: 0, End: 46}, NameAt: 19},
			{Name: "Commit", Kind: "method", Range: sdk.Range{Start: 26, End: 43}, NameAt: 31, Secondary: true},
		},
	}),
	"load-several": loadOne("mail/inbox.mbox", "From a\n\nHello\nFrom b\n\nBye\n",
		sdk.Document{Key: "<1@example.com>", Text: "Hello\n", Marks: []sdk.Mark{{Line: 3}}},
		sdk.Document{Key: "<2@example.com>", Text: "Bye\n", Marks: []sdk.Mark{{Line: 6}}}),
	"load-table": loadOne("prices.csv", "item,price\ntea,3\n", prices),
	"load-parts": loadOne("lease.eml", "From: Ana\n",
		sdk.Document{Text: "The plan is attached.\n", Date: time.Date(2024, 12, 31, 8, 30, 0, 0, time.UTC)},
		sdk.Document{Title: "Lease", Part: &sdk.Part{Name: "plans/café.pdf", Data: []byte("%PDF\n\xe2")}},
		sdk.Document{Part: &sdk.Part{Name: "body", Extension: ".html", Data: []byte("<p>Hi")}},
		sdk.Document{Part: &sdk.Part{
			Name:  "locked.zip",
			Data:  []byte{},
			Error: &sdk.Error{Code: sdk.Encrypted, Message: "the part needs a password"},
		}}),
	"load-misnamed": {
		header:  wire.Header{Plugin: "files"},
		items:   []sdk.File{{Name: "scan.png", Data: []byte("%PDF")}},
		results: []wire.Loaded{{Err: &sdk.Error{Code: sdk.Unsupported, Message: "it is a PDF", LooksLike: ".pdf"}}},
	},
	"load-item-error": {
		header: wire.Header{Plugin: "files"},
		items: []sdk.File{
			{Name: "locked.pdf", Data: []byte("%PDF")},
			{Name: "empty.txt", Data: []byte{}},
			{Name: "note.txt", Data: []byte("Hi\r\n")},
		},
		results: []wire.Loaded{
			{Err: sdk.Errorf(sdk.Encrypted, "the file needs a password")},
			{Documents: []sdk.Document{}},
			{Documents: []sdk.Document{{Text: "Hi\n", Marks: []sdk.Mark{{Line: 1}}}}},
		},
	},
}

var chunking = exchange[sdk.Document, wire.Chunked]{
	header: wire.Header{Plugin: "pieces",
		Settings: sdk.Settings{"size": 24.0, "unit": "line", "trim": false, "stops": []any{".", "。"}}},
	items: []sdk.Document{
		{Title: report.Title, ContentType: "pdf", Text: report.Text, Blocks: report.Blocks, Marks: report.Marks},
		{Text: " \n"},
	},
	results: []wire.Chunked{{Ranges: []sdk.Range{{Start: 0, End: 24}, {Start: 26, End: 37}}}, {}},
}

var chunkingByName = exchange[sdk.Document, wire.Chunked]{
	header:  chunking.header,
	items:   []sdk.Document{{Name: "shop/prices.csv", Text: prices.Text, Blocks: prices.Blocks}},
	results: []wire.Chunked{{Ranges: []sdk.Range{{Start: 13, End: 20}}}},
}

var embeds = map[string]exchange[sdk.Input, sdk.Embedding]{
	"embed-windows": {
		header: wire.Header{Plugin: "vectors", Settings: sdk.Settings{"model": "tiny"}, Purpose: sdk.Passage},
		items: []sdk.Input{
			{Context: "Café report > Summary", Text: "The café grew. It hired."},
			{Image: &picture},
			{Image: &sdk.Image{MediaType: "image/gif", Data: []byte("GIF")}},
		},
		results: []sdk.Embedding{
			{Windows: []sdk.Window{
				{Range: sdk.Range{Start: 0, End: 15}, Vector: []float32{1, -2, 0.5}},
				{Range: sdk.Range{Start: 10, End: 25}, Vector: []float32{0.1, 0, 3}},
			}},
			{Windows: []sdk.Window{{Vector: []float32{0, 1, 0}}}},
			{Err: sdk.Errorf(sdk.Damaged, "the picture is cut short")},
		},
	},
	"embed-refused": {
		header:  wire.Header{Plugin: "vectors", Settings: sdk.Settings{"model": "huge"}, Purpose: sdk.Query},
		items:   []sdk.Input{{Text: "who was hired?"}},
		refusal: sdk.Errorf(sdk.InvalidSettings, `there is no model "huge": use "tiny"`),
	},
}

var reranking = exchange[sdk.Candidate, sdk.Score]{
	header: wire.Header{Plugin: "blend", Settings: sdk.Settings{"weight": 0.75},
		Search: &sdk.Search{Query: "who was hired?", Now: time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)}},
	items: []sdk.Candidate{
		{
			Text: "It hired Ana.", Title: "Café report", Source: "reports/café.pdf", ContentType: "pdf",
			Headings: []string{"Summary"}, Metadata: map[string]any{"tags": []any{"finance"}},
			Modified: time.Date(2024, 12, 31, 8, 30, 0, 500_000_000, time.UTC),
			Score:    0.6, Scores: map[string]float64{"cross-encoder": 0.9, "metadata": 0.5},
		},
		{Text: "a cat", Source: "cat.png", ContentType: "image", Score: 0.2, Scores: map[string]float64{"metadata": 0}},
		{Text: "Hi", Source: "note.txt", ContentType: "text", Score: 0.1},
	},
	results: []sdk.Score{
		{Value: 0.8, Parts: map[string]float64{"cross-encoder": 0.675, "metadata": 0.125}},
		{Value: 0},
		{Err: sdk.Errorf(sdk.Failed, "there are no scores to blend")},
	},
}

var captioning = exchange[sdk.Image, sdk.Caption]{
	header:  wire.Header{Plugin: "labels"},
	items:   []sdk.Image{{MediaType: "image/heic", Data: []byte("ftyp")}, picture},
	results: []sdk.Caption{{Err: sdk.Errorf(sdk.Unsupported, "HEIC cannot be read")}, {Text: "a cat on a café table"}},
}
