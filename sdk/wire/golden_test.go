package wire_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

const goldenDir = "../testdata/golden"

// Released plugins speak the messages that exist, so those are never rewritten.
var create = flag.Bool("create", false, "write the golden messages that are missing")

// golden checks a message against its file, and returns the file's bytes.
func golden(t *testing.T, name string, got []byte) []byte {
	t.Helper()
	path := filepath.Join(goldenDir, name)
	want, err := os.ReadFile(path)
	if os.IsNotExist(err) && *create {
		want = got
		err = os.WriteFile(path, got, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("%s differs\n got %q\nwant %q", name, got, want)
	}
	return want
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s\n got %+v\nwant %+v", what, got, want)
	}
}

// exchange is one golden call as Go values.
type exchange[In, Out any] struct {
	header  wire.Header
	items   []In
	results []Out
	refusal error // The error that fails the whole call, if any.
}

// plugin is the function behind an export, in a shape that suits them all.
type plugin[In, Out any] func(wire.Header, []In) ([]Out, error)

// replay takes an exchange through all four of its encodings and decodings.
func replay[In, Out any](t *testing.T, name string, b wire.Batch[In, Out], example exchange[In, Out],
	install func(*sdk.Module, plugin[In, Out]),
) {
	t.Run(name, func(t *testing.T) {
		request, err := b.Request(example.header, example.items)
		if err != nil {
			t.Fatal(err)
		}
		request = golden(t, name+".request", request)

		var received []In
		m := exampleModule()
		install(&m, func(h wire.Header, items []In) ([]Out, error) {
			h.Plugin = example.header.Plugin // The SDK does not pass the name on to the plugin.
			same(t, "the header that the plugin got", h, example.header)
			received = append(received, items...)
			if example.refusal != nil {
				return nil, example.refusal
			}
			return example.results[len(received)-len(items) : len(received)], nil
		})
		reply := golden(t, name+".reply", wire.Serve(&m, b.Export, request))
		same(t, "the items that the plugin got", received, example.items)

		results, err := b.Reply(reply, len(example.items))
		same(t, "the results that the host got", results, example.results)
		same(t, "the error that the host got", err, example.refusal)
	})
}

func TestGoldenLoad(t *testing.T) {
	for name, example := range loads {
		replay(t, name, wire.Load, example, func(m *sdk.Module, run plugin[sdk.File, wire.Loaded]) {
			m.Loaders[0].Load = func(s sdk.Settings, f sdk.File) ([]sdk.Document, error) {
				out, _ := run(wire.Header{Settings: s}, []sdk.File{f})
				return out[0].Documents, out[0].Err
			}
		})
	}
}

func TestGoldenChunk(t *testing.T) {
	install := func(m *sdk.Module, run plugin[sdk.Document, wire.Chunked]) {
		m.Chunkers[0].Chunk = func(s sdk.Settings, d sdk.Document) ([]sdk.Range, error) {
			out, _ := run(wire.Header{Settings: s}, []sdk.Document{d})
			return out[0].Ranges, out[0].Err
		}
	}
	replay(t, "chunk", wire.Chunk, chunking, install)
	replay(t, "chunk-named", wire.Chunk, chunkingByName, install)
}

func TestGoldenEmbed(t *testing.T) {
	for name, example := range embeds {
		replay(t, name, wire.Embed, example, func(m *sdk.Module, run plugin[sdk.Input, sdk.Embedding]) {
			m.Embedders[0].Embed = func(s sdk.Settings, purpose sdk.Purpose, in []sdk.Input) ([]sdk.Embedding, error) {
				return run(wire.Header{Settings: s, Purpose: purpose}, in)
			}
		})
	}
}

func TestGoldenRerank(t *testing.T) {
	replay(t, "rerank", wire.Rerank, reranking, func(m *sdk.Module, run plugin[sdk.Candidate, sdk.Score]) {
		m.Rerankers[0].Rerank = func(s sdk.Settings, search sdk.Search, in []sdk.Candidate) ([]sdk.Score, error) {
			return run(wire.Header{Settings: s, Search: &search}, in)
		}
	})
}

func TestGoldenCaption(t *testing.T) {
	replay(t, "caption", wire.Caption, captioning, func(m *sdk.Module, run plugin[sdk.Image, sdk.Caption]) {
		m.Captioners[0].Caption = func(s sdk.Settings, in []sdk.Image) ([]sdk.Caption, error) {
			return run(wire.Header{Settings: s}, in)
		}
	})
}

func TestGoldenDescribe(t *testing.T) {
	request, err := wire.Request(wire.Header{})
	if err != nil {
		t.Fatal(err)
	}
	for name, m := range map[string]sdk.Module{"describe": exampleModule(), "describe-wiki": wikiModule()} {
		reply := wire.Serve(&m, wire.ExportDescribe, golden(t, name+".request", request))
		got, err := wire.Description(golden(t, name+".reply", reply))
		same(t, "the description", got, m)
		same(t, "the error", err, nil)
	}
}

func TestGoldenPrepare(t *testing.T) {
	for name, example := range prepares {
		t.Run(name, func(t *testing.T) {
			settings := sdk.Settings{"model": "tiny"}
			header := wire.Header{Plugin: "vectors", Settings: settings, Kind: sdk.KindEmbedder, Goal: example.goal}
			request, err := wire.Request(header)
			if err != nil {
				t.Fatal(err)
			}
			m := exampleModule()
			m.Embedders[0].Prepare = func(s sdk.Settings, goal sdk.Goal) (sdk.Status, error) {
				same(t, "what the plugin got", []any{s, goal}, []any{settings, example.goal})
				return example.status, example.refusal
			}
			reply := wire.Serve(&m, wire.ExportPrepare, golden(t, name+".request", request))
			status, err := wire.Status(golden(t, name+".reply", reply))
			same(t, "the status", status, example.status)
			same(t, "the error", err, example.refusal)
		})
	}
}

// An author in another language has only the manual to go by.
func TestManualNamesEveryField(t *testing.T) {
	manual, err := os.ReadFile("../../docs/plugin-contract.md")
	if err != nil {
		t.Fatal(err)
	}
	openMaps := []string{"settings", "metadata", "scores", "parts", "known", "headers", "replace"}
	var visit func(v any)
	visit = func(v any) {
		switch v := v.(type) {
		case []any:
			for _, item := range v {
				visit(item)
			}
		case map[string]any:
			for field, value := range v {
				if !bytes.Contains(manual, []byte("`"+field+"`")) {
					t.Errorf("the manual does not mention `%s`", field)
				}
				_, userKeys := value.(map[string]any)
				if !userKeys || !slices.Contains(openMaps, field) {
					visit(value)
				}
			}
		}
	}
	for _, message := range goldenMessages(t) {
		var header any
		if err := json.NewDecoder(bytes.NewReader(message)).Decode(&header); err != nil {
			t.Fatal(err)
		}
		visit(header)
	}
}

func goldenMessages(t testing.TB) [][]byte {
	paths, _ := filepath.Glob(filepath.Join(goldenDir, "*.re*"))
	if len(paths) == 0 {
		t.Fatal("there are no golden messages")
	}
	messages := make([][]byte, len(paths))
	for i, path := range paths {
		message, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		messages[i] = message
	}
	return messages
}
