// Recency is a reranker that prefers newer documents.
package main

import (
	"math"
	"time"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wasm"
)

var recency = sdk.Reranker{
	Info: sdk.Info{
		Name:        "recency",
		Description: "Prefers newer documents.",
		Settings: []sdk.Setting{
			{
				Name: "weight", Type: sdk.Number, Default: 0.3, Range: []float64{0, 1},
				Description: "The share of its score that a very old hit loses.",
			},
			{
				Name: "half_life", Type: sdk.Number, Default: 180, Range: []float64{1, 36500},
				Description: "The age in days at which it loses half of that.",
			},
		},
	},
	Rerank: rerank,
}

func init() {
	wasm.Register(sdk.Module{Name: "recency", Version: "1.0.0", Rerankers: []sdk.Reranker{recency}})
}

// A Wasm plugin's main never runs.
func main() {}

func rerank(settings sdk.Settings, search sdk.Search, hits []sdk.Candidate) ([]sdk.Score, error) {
	scores := make([]sdk.Score, len(hits))
	for i, hit := range hits {
		days := max(0, search.Now.Sub(dateOf(hit)).Hours()/24)
		freshness := math.Exp2(-days / settings.Float("half_life"))
		// Scaling the score, instead of adding to it, keeps a new but irrelevant hit down.
		value := hit.Score * (1 - settings.Float("weight")*(1-freshness))
		scores[i] = sdk.Score{Value: value, Parts: map[string]float64{"freshness": freshness}}
	}
	return scores, nil
}

// dateOf trusts a document's own date over its file's, which a copy or a checkout resets.
func dateOf(hit sdk.Candidate) time.Time {
	text, _ := hit.Metadata["date"].(string)
	day := text[:min(len(text), len(time.DateOnly))]
	date, err := time.Parse(time.DateOnly, day)
	if err != nil {
		return hit.Modified
	}
	return date
}
