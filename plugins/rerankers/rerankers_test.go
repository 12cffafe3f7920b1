package rerankers

import (
	"math"
	"slices"
	"testing"

	"github.com/anole/anole/sdk"
)

func rerank(t *testing.T, r sdk.Reranker, changes sdk.Settings, query string, c sdk.Candidate) sdk.Score {
	t.Helper()
	settings := sdk.Settings{}
	for _, s := range r.Settings {
		settings[s.Name] = s.Default
		if changes[s.Name] != nil {
			settings[s.Name] = changes[s.Name]
		}
	}
	scores, err := r.Rerank(settings, sdk.Search{Query: query}, []sdk.Candidate{c})
	if err != nil {
		t.Fatal(err)
	}
	return scores[0]
}

func TestEachPartLiftsAHitAndIsShown(t *testing.T) {
	const query = "photos of the rotating keys"
	for part, c := range map[string]sdk.Candidate{
		fileName:    {Source: "ops/KeyRotation.md"},
		title:       {Title: "Rotate a key"},
		tags:        {Metadata: map[string]any{"tags": []any{"draft", "keys"}}},
		contentType: {ContentType: "image"},
	} {
		c.Score = 0.5
		score := rerank(t, Metadata(), nil, query, c)
		for name, value := range score.Parts {
			if (value > 0) != (name == part) || score.Value < 0.6 || len(score.Parts) != 4 {
				t.Errorf("%s: %+v", part, score)
			}
		}
		off := rerank(t, Metadata(), sdk.Settings{part: 0}, query, c)
		if off.Value != c.Score {
			t.Errorf("%s with no weight: %+v", part, off)
		}
	}
}

func TestScoresKeepTheirRange(t *testing.T) {
	for _, first := range []float64{0, 1} {
		got := rerank(t, Metadata(), nil, "keys", sdk.Candidate{Title: "Keys", Score: first})
		if got.Value != first {
			t.Errorf("%v became %v", first, got.Value)
		}
	}
}

func TestWords(t *testing.T) {
	got := wordsOf("How to parseHTTP_v2 in 東京 (http)")
	want := []string{"parse", "http", "v2", "東", "京"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for pair, want := range map[[2]string]bool{
		{"key", "keys"}: true, {"rotate", "rotating"}: true, {"policy", "policies"}: true,
		{"car", "card"}: false, {"2024", "20245"}: false, {"instance", "install"}: false,
	} {
		if haveSameStem(pair[0], pair[1]) != want || haveSameStem(pair[1], pair[0]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestHybridWeighsWhatRan(t *testing.T) {
	both := map[string]float64{crossEncoder: 0.9, metadataName: 0.2}
	for _, c := range []struct {
		settings sdk.Settings
		scores   map[string]float64
		want     float64
	}{
		{nil, both, 0.69},
		{sdk.Settings{semantic: 0.1, metadataName: 0.1}, both, 0.55},
		{nil, map[string]float64{metadataName: 0}, 0.35},
	} {
		got := rerank(t, Hybrid(), c.settings, "", sdk.Candidate{Score: 0.5, Scores: c.scores})
		if math.Abs(got.Value-c.want) > 1e-9 {
			t.Errorf("%+v: got %v", c, got.Value)
		}
	}
	if _, err := Hybrid().Rerank(sdk.Settings{}, sdk.Search{}, nil); err == nil {
		t.Error("weights of 0 were accepted")
	}
}
