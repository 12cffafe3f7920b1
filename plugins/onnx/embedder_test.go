package onnx

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/onnx/internal/cores"
	"github.com/anole/anole/sdk"
)

func filler(sentences int) string {
	var text strings.Builder
	for i := range sentences {
		fmt.Fprintf(&text, "The invoice for order %d was paid on time. ", i)
	}
	return text.String()
}

func TestTheEndOfALongTextIsEmbedded(t *testing.T) {
	needModel(t)
	text := filler(30) + strings.Repeat("Penguins huddle on the ice to keep their eggs warm. ", 12)
	query := embedOne(t, shared, nil, sdk.Query, sdk.Input{Text: "Antarctic birds"})[0].Vector
	for _, purpose := range []sdk.Purpose{sdk.Passage, sdk.Query} {
		windows := embedOne(t, shared, nil, purpose, sdk.Input{Text: text})
		first := windows[0]
		last := windows[len(windows)-1]
		if first.Start != 0 || last.End != len(text) || !strings.HasSuffix(text[:first.End], "time.") {
			t.Errorf("%s: the windows are %v to %v of %d bytes", purpose, first.Range, last.Range, len(text))
		}
		near := cosine(query, last.Vector)
		far := cosine(query, first.Vector)
		if near < far+0.2 {
			t.Errorf("%s: the last window scores %.2f and the first %.2f", purpose, near, far)
		}
	}
}

func TestContextGoesBeforeEachWindow(t *testing.T) {
	needModel(t)
	in := sdk.Input{Context: "Accounts > Payments", Text: filler(30)}
	windows := embedOne(t, shared, nil, sdk.Passage, in)
	if len(windows) != 2 {
		t.Fatalf("got %d windows, want 2", len(windows))
	}
	for _, w := range windows {
		want := embedOne(t, shared, nil, sdk.Passage, sdk.Input{Text: in.Context + "\n" + in.Text[w.Start:w.End]})
		if !slices.Equal(w.Vector, want[0].Vector) {
			t.Errorf("window %v is not its context and its text", w.Range)
		}
	}
}

func TestContextTakesAQuarterOfTheWindowAtMost(t *testing.T) {
	needModel(t)
	got := embedOne(t, shared, nil, sdk.Passage, sdk.Input{Context: strings.Repeat("title ", 5000), Text: "body"})
	want := embedOne(t, shared, nil, sdk.Passage, sdk.Input{Text: strings.Repeat("title ", 63) + "body"})
	if len(got) != 1 || !slices.Equal(got[0].Vector, want[0].Vector) {
		t.Error("the context was not cut to 63 tokens")
	}
}

func TestEachInputOfABatchStandsAlone(t *testing.T) {
	needModel(t)
	inputs := []sdk.Input{{Text: "short"}, {Image: &sdk.Image{}}, {Text: filler(4)}, {}, {Text: "\u200b\x00 "}}
	out, err := shared.Embed(nil, sdk.Passage, inputs)
	testenv.Must(t, err)
	for i, in := range inputs {
		if in.Image != nil {
			wantError(t, out[i].Err, sdk.Unsupported, "pictures")
			continue
		}
		got := out[i].Windows[0]
		alone := embedOne(t, shared, nil, sdk.Passage, in)[0]
		isWhole := got.Range == sdk.Range{End: len(in.Text)}
		if !isWhole || len(got.Vector) != 384 || !slices.Equal(got.Vector, alone.Vector) {
			t.Errorf("input %d has the range %v, or another vector than alone", i, got.Range)
		}
	}
}

func TestAQueryIsAnsweredWhilePassagesHoldEveryCore(t *testing.T) {
	needModel(t)
	e := newEmbedder()
	busy := make(chan struct{}, 4096)
	release := make(chan struct{})
	defer close(release)
	go e.lanes.passages.Each(cap(busy), func(int) {
		busy <- struct{}{}
		<-release
	})
	for range cores.Count() {
		<-busy
	}
	// The embedder has not been prepared either, like that of a worker that was restarted.
	out, err := e.embed(nil, sdk.Query, []sdk.Input{{Text: "urgent"}})
	if err != nil || len(out[0].Windows) != 1 {
		t.Fatal(out, err)
	}
}

func BenchmarkEmbed(b *testing.B) {
	for _, p := range []precision{quantized, full} {
		b.Run(string(p), func(b *testing.B) {
			tok := tokenizerOf(b, needStock(b, defaultModel, p))
			inputs := make([]sdk.Input, 64)
			tokens := 0
			for i := range inputs {
				inputs[i].Text = filler(5 + i/4) // 50 to 200 tokens
				tokens += len(tok.Tokens(inputs[i].Text)) + 2
			}
			for b.Loop() {
				_, err := shared.Embed(sdk.Settings{"precision": string(p)}, sdk.Passage, inputs)
				testenv.Must(b, err)
			}
			b.ReportMetric(float64(tokens*b.N)/b.Elapsed().Seconds(), "tokens/s")
		})
	}
}

func BenchmarkQuery(b *testing.B) {
	needModel(b)
	for b.Loop() {
		_, err := shared.Embed(nil, sdk.Query, []sdk.Input{{Text: "how do I rotate the keys?"}})
		testenv.Must(b, err)
	}
}

func BenchmarkTokenize(b *testing.B) {
	tok := tokenizerOf(b, needModel(b))
	text := filler(1000)
	tokens := 0
	for b.Loop() {
		tokens += len(tok.Tokens(text))
	}
	b.ReportMetric(float64(tokens)/b.Elapsed().Seconds(), "tokens/s")
}
