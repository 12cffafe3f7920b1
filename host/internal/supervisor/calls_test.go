package supervisor

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/sdk"
)

func TestLoadCarriesBytesAndSettings(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		// Every remainder of Extism's eight-byte words, and more than gRPC's default limit.
		for n := range 9 {
			r.expect(strings.Repeat("x", n), strings.Repeat("x", n))
		}
		if large := strings.Repeat("é\n", 2<<20); r.ask(large) != large {
			t.Error("a large text came back changed")
		}
		r.plugin.Settings = sdk.Settings{"colour": "green"}
		r.expect("setting colour", "green")
	})
}

func TestDescribe(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		r.plugin.Module.Description = sdk.Module{} // The host knows no more when a plugin is first installed.
		m, err := r.Describe(t.Context(), r.plugin)
		if err != nil || m.Name != "misfit" || len(m.Captioners) != 1 {
			t.Errorf("got %+v, %v", m, err)
		}
	})
}

func TestPrepare(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		status, err := r.Prepare(t.Context(), r.plugin, sdk.KindEmbedder, sdk.Fetch)
		if err != nil || *status.Progress != (sdk.Progress{Task: "downloading", Done: 1, Total: 2}) {
			t.Errorf("fetch: got %+v, %v", status, err)
		}
		status, err = r.Prepare(t.Context(), r.plugin, sdk.KindEmbedder, sdk.Load)
		if err != nil || status.Model.ID != "m@1" {
			t.Errorf("load: got %+v, %v", status, err)
		}
		r.plugin.Settings = sdk.Settings{"offline": true}
		_, err = r.Prepare(t.Context(), r.plugin, sdk.KindEmbedder, sdk.Load)
		wantError(t, err, sdk.Unavailable, `embedder "misfit": there is no network`)
		r.plugin.Settings = sdk.Settings{"nameless": true}
		_, err = r.Prepare(t.Context(), r.plugin, sdk.KindEmbedder, sdk.Load)
		wantError(t, err, sdk.Failed, "a model that has an id")
	})
}

func TestChunk(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		docs := []sdk.Document{{Text: "beyond"}, {Text: "fine", Warnings: []string{"w"}, Image: &sdk.Image{}}}
		got, err := r.Chunk(t.Context(), r.plugin, docs)
		if err != nil {
			t.Fatal(err)
		}
		wantError(t, got[0].Err, sdk.Failed, `chunker "misfit"`, "from 0 to 100 in a text of 6 bytes")
		if got[0].Ranges != nil || !slices.Equal(got[1].Ranges, []sdk.Range{{End: 4}}) {
			t.Errorf("got %+v", got)
		}
		if docs[1].Image == nil {
			t.Error("the caller's document was changed")
		}
	})
}

func TestEmbed(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		for text, cause := range map[string]string{
			"nan": "NaN", "wide": "3 dimensions instead of 2", "drop": "0 items for a request of 1", "spoil": "spoiled",
		} {
			got, err := r.Embed(t.Context(), r.plugin, sdk.Query, 2, []sdk.Input{{Text: text}, {Text: "fine"}})
			if err != nil {
				t.Fatal(err)
			}
			wantError(t, got[0].Err, sdk.Failed, `embedder "misfit"`, cause)
			want := sdk.Embedding{Windows: []sdk.Window{{Range: sdk.Range{End: 4}, Vector: []float32{0.8, 0.6}}}}
			if !reflect.DeepEqual(got[1], want) {
				t.Errorf("beside %q: got %+v", text, got[1])
			}
		}
		_, err := r.Embed(t.Context(), r.plugin, sdk.Passage, 2, []sdk.Input{{Text: "fine"}, {Text: "offline"}})
		wantError(t, err, sdk.Unavailable, "no network")
	})
}

func TestRerank(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		candidates := []sdk.Candidate{{Score: 0.25}, {Score: 0.75}}
		got, err := r.Rerank(t.Context(), r.plugin, sdk.Search{Query: "q"}, candidates)
		if err != nil || got[0].Value != 0.5 || got[0].Parts["q"] != 1 {
			t.Fatalf("got %+v, %v", got, err)
		}
		wantError(t, got[1].Err, sdk.Failed, "1.5 is not from 0 to 1")
	})
}

func TestCaption(t *testing.T) {
	inBoth(t, func(t *testing.T, r *rig) {
		got, err := r.Caption(t.Context(), r.plugin,
			[]sdk.Image{{Data: []byte("a cat")}, {Data: []byte{0xff}}, {Data: make([]byte, maxCaption+1)}})
		if err != nil || got[0].Text != "a cat" {
			t.Fatalf("got %+v, %v", got, err)
		}
		wantError(t, got[1].Err, sdk.Failed, "UTF-8")
		wantError(t, got[2].Err, sdk.Failed, "may have 65536")
	})
}

func TestRefusals(t *testing.T) {
	r := newRig(t, true)
	got := r.load("refuse encrypted", "refuse from_the_future")
	wantError(t, got[0].Err, sdk.Encrypted, `loader "misfit": refused [31mloudly`)
	wantError(t, got[1].Err, sdk.Failed)

	_, err := r.Load(t.Context(), r.plugin, files("fine", "refuse invalid_settings"))
	wantError(t, err, sdk.InvalidSettings, `loader "misfit"`)
}

func BenchmarkEmptyCall(b *testing.B) {
	for name, process := range map[string]bool{"wasm": false, "process": true} {
		b.Run(name, func(b *testing.B) {
			r := newRig(b, process)
			r.load("")
			for b.Loop() {
				r.load("")
			}
		})
	}
}
