package hash

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/anole/anole/sdk"
)

const defaultDimensions = 384

func embedOne(t *testing.T, settings sdk.Settings, in sdk.Input) []float32 {
	t.Helper()
	out, err := Embedder().Embed(settings, sdk.Passage, []sdk.Input{in})
	whole := sdk.Range{End: len(in.Text)}
	if err != nil || len(out) != 1 || len(out[0].Windows) != 1 || out[0].Windows[0].Range != whole {
		t.Fatalf("got %+v, %v; want one window over the text", out, err)
	}
	return out[0].Windows[0].Vector
}

func cosine(a, b []float32) float64 {
	var ab, aa, bb float32
	for i := range a {
		ab += a[i] * b[i]
		aa += a[i] * a[i]
		bb += b[i] * b[i]
	}
	return float64(ab) / math.Sqrt(float64(aa*bb))
}

func TestSharedWordsBringTextsClose(t *testing.T) {
	for _, c := range []struct {
		query       string
		passage     sdk.Input
		least, most float64
	}{
		{"rotate keys", sdk.Input{Text: "KEYS: Rotate!"}, 0.999, 1.001},
		{"οδός", sdk.Input{Text: "ΟΔΌΣ"}, 0.999, 1.001},
		{"rotate keys", sdk.Input{Text: "Rotate the signing keys."}, 0.6, 0.8},
		{"rotate keys", sdk.Input{Text: "Backups run nightly."}, -0.1, 0.1},
		{"keys", sdk.Input{Context: "Keys", Text: "Run it monthly."}, 0.3, 0.5},
		{"密钥", sdk.Input{Text: "轮换密钥"}, 0.5, 0.7},
		{"换轮", sdk.Input{Text: "轮换密钥"}, -0.1, 0.1},
		{"api 鍵", sdk.Input{Text: "鍵API"}, 0.999, 1.001},
	} {
		got := cosine(embedOne(t, nil, sdk.Input{Text: c.query}), embedOne(t, nil, c.passage))
		if got < c.least || got > c.most {
			t.Errorf("%q against %+v: cosine %.3f, want %v to %v", c.query, c.passage, got, c.least, c.most)
		}
	}
}

func TestVectorIsNeverZero(t *testing.T) {
	texts := []string{"", " ", "?!", "👍"}
	for a := 'a'; a <= 'z'; a++ { // In eight dimensions, some of these pairs cancel.
		for b := 'a'; b < a; b++ {
			texts = append(texts, string([]rune{a, ' ', b}))
		}
	}
	for _, text := range texts {
		v := embedOne(t, sdk.Settings{"dimensions": 8}, sdk.Input{Text: text})
		if slices.Equal(v, make([]float32, 8)) {
			t.Errorf("%q gives the zero vector", text)
		}
	}
}

// Databases hold these vectors. If this test fails, raise the version.
func TestModelIDPinsTheVectors(t *testing.T) {
	settings := sdk.Settings{"dimensions": 8.0}
	status, err := Embedder().Prepare(settings, sdk.Inspect)
	wantModel := sdk.Model{ID: "hash-v1-8", Name: "hash", Dimensions: 8}
	if err != nil || *status.Model != wantModel {
		t.Fatalf("got %+v, %v; want %+v", status.Model, err, wantModel)
	}
	got := embedOne(t, settings, sdk.Input{Context: "Secrets", Text: "Rotate the keys, the 签名密钥."})
	want := []float32{0, 0, -0.70710677, 1, 1.4142135, 1, 0, -1}
	if !slices.Equal(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestRefusals(t *testing.T) {
	_, err := Embedder().Prepare(sdk.Settings{"dimensions": 0}, sdk.Load)
	if e, ok := errors.AsType[*sdk.Error](err); !ok || e.Code != sdk.InvalidSettings {
		t.Errorf("no dimensions: %v", err)
	}
	out, err := Embedder().Embed(nil, sdk.Passage, []sdk.Input{{Image: &sdk.Image{}}, {Text: "a"}})
	if err != nil || out[0].Err == nil || len(out[1].Windows[0].Vector) != defaultDimensions {
		t.Errorf("a picture should fail alone: %+v, %v", out, err)
	}
}

func TestSimilarWordsSpreadEvenly(t *testing.T) {
	const side = 200
	var counts [defaultDimensions]float64
	for i := range rune(side * side) {
		v := vector(sdk.Input{Text: string([]rune{'一' + i/side, '一' + i%side})}, len(counts))
		counts[slices.IndexFunc(v, func(x float32) bool { return x != 0 })]++
	}
	chiSquared := 0.0
	mean := float64(side*side) / defaultDimensions
	for _, n := range counts {
		chiSquared += (n - mean) * (n - mean) / mean
	}
	if chiSquared > 480 { // Chance exceeds this less than once in a thousand times.
		t.Errorf("chi-squared is %.0f over %d dimensions", chiSquared, len(counts))
	}
}
