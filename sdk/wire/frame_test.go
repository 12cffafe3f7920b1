package wire_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

func TestMalformedRepliesAreNotRefusals(t *testing.T) {
	vector := func(span string) string { return `{"items":[{"windows":[{"vector":` + span + "}]}]}\n12345678" }
	for reply, cause := range map[string]string{
		"":                               "no newline",
		`{"items":[{}]}`:                 "no newline",
		"{\n\"items\":[{}]}\n":           "not the JSON",
		`{"items":{}}` + "\n":            "not the JSON",
		`{"items":[{},{}]}` + "\n":       "2 items for a request of 1",
		vector("[0,1.5]"):                "not the JSON",
		vector("[-4,4]"):                 "outside the payload",
		vector("[8,4]"):                  "outside the payload",
		vector("[0,12]"):                 "outside the payload",
		vector("[0,7]"):                  "32-bit floats",
		vector(`[0,8]},{"vector":[4,8]`): "overlap",
	} {
		_, err := wire.Embed.Reply([]byte(reply), 1)
		_, isRefusal := errors.AsType[*sdk.Error](err)
		if err == nil || isRefusal || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", reply, err, cause)
		}
	}
	if _, err := wire.Rerank.Reply([]byte(`{"items":[{}]}`+"\n"), 1); err == nil {
		t.Error("a missing score passed for zero")
	}
}

// Other languages' encoders make other choices than Go's.
func TestAnyEncodingOfAReplyIsRead(t *testing.T) {
	reply := `{ "error": null, "later": [1], "items": [ {"error": null, "documents": [` +
		`{"text": [3, 5], "title": "caf\u00e9", "image": null, "blocks": [], "later": {}}, ` +
		`{"key": "b", "text": [0, 2]}]} ] }` +
		"\r\nyo hi and bytes that no span names"
	got, err := wire.Load.Reply([]byte(reply), 1)
	same(t, "the error", err, nil)
	same(t, "the documents", got, []wire.Loaded{{Documents: []sdk.Document{
		{Text: "hi", Title: "café", Blocks: []sdk.Block{}}, {Key: "b", Text: "yo"},
	}}})
}

func TestServeRefusesWhatItCannotAnswer(t *testing.T) {
	m := exampleModule()
	m.Captioners[0].Caption = func(sdk.Settings, []sdk.Image) ([]sdk.Caption, error) {
		return nil, fmt.Errorf("open the model: %w", sdk.Errorf(sdk.Unavailable, "no network"))
	}
	for _, c := range []struct {
		export, request string
		code            sdk.Code
		message         string
	}{
		{"load", `{"plugin":"other"}`, sdk.Failed, `module example offers no loader named "other"`},
		{"rerank", `{"plugin":"blend"}`, sdk.Failed, `the request to blend has no "search"`},
		{"translate", `{}`, sdk.Failed, `the module has no export "translate"`},
		{"caption", `{"plugin":"labels"}`, sdk.Unavailable, "open the model: no network"},
	} {
		_, err := wire.Status(wire.Serve(&m, c.export, []byte(c.request+"\n")))
		same(t, c.export, err, &sdk.Error{Code: c.code, Message: c.message})
	}
}

// echo answers each item with its own content.
func echo() *sdk.Module {
	m := exampleModule()
	m.Loaders[0].Load = func(_ sdk.Settings, f sdk.File) ([]sdk.Document, error) {
		return []sdk.Document{{Title: f.Name, Text: string(f.Data), Image: &sdk.Image{Data: f.Data}}}, nil
	}
	m.Chunkers[0].Chunk = func(_ sdk.Settings, d sdk.Document) ([]sdk.Range, error) {
		return []sdk.Range{{End: len(d.Text)}}, nil
	}
	m.Embedders[0].Embed = func(_ sdk.Settings, _ sdk.Purpose, in []sdk.Input) ([]sdk.Embedding, error) {
		return make([]sdk.Embedding, len(in)), nil
	}
	m.Rerankers[0].Rerank = func(_ sdk.Settings, _ sdk.Search, in []sdk.Candidate) ([]sdk.Score, error) {
		return make([]sdk.Score, len(in)), nil
	}
	m.Captioners[0].Caption = func(_ sdk.Settings, in []sdk.Image) ([]sdk.Caption, error) {
		return make([]sdk.Caption, len(in)), nil
	}
	return &m
}

// FuzzFraming gives arbitrary bytes to both sides as a message, and then sends
// them through as a file's name and content.
func FuzzFraming(f *testing.F) {
	for _, message := range goldenMessages(f) {
		f.Add(message)
	}
	m := echo()
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, export := range wire.Exports {
			_, err := wire.Status(wire.Serve(m, export, data))
			if err != nil && !errors.As(err, new(*sdk.Error)) {
				t.Errorf("%s sent a malformed reply: %v", export, err)
			}
		}
		_, _ = wire.Description(data)
		_, _ = wire.Status(data)
		for count := range 4 {
			decodes(t, wire.Load, data, count)
			decodes(t, wire.Chunk, data, count)
			decodes(t, wire.Embed, data, count)
			decodes(t, wire.Rerank, data, count)
			decodes(t, wire.Caption, data, count)
			decodes(t, wire.List, data, count)
			decodes(t, wire.Read, data, count)
			decodes(t, wire.Transform, data, count)
			decodes(t, wire.Expand, data, count)
		}

		name := strings.ToValidUTF8(string(data), "?")
		files := []sdk.File{{Data: []byte("\n")}, {Name: name, Data: data}}
		request, err := wire.Load.Request(wire.Header{Plugin: "files"}, files)
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := wire.Load.Reply(wire.Serve(m, wire.ExportLoad, request), 2)
		if err != nil {
			t.Fatal(err)
		}
		d := loaded[1].Documents[0]
		if d.Title != name || d.Text != string(data) || !bytes.Equal(d.Image.Data, data) {
			t.Errorf("%q came back as %+v", data, d)
		}
	})
}

func decodes[In, Out any](t *testing.T, b wire.Batch[In, Out], reply []byte, count int) {
	results, err := b.Reply(reply, count)
	if err == nil && len(results) != count {
		t.Errorf("%s accepted %d results for %d items", b.Export, len(results), count)
	}
}
