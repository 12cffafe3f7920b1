package rerankers

import "github.com/anole/anole/sdk"

const (
	crossEncoder = "cross-encoder"
	semantic     = "semantic"
)

// Hybrid returns the reranker that mixes the cross-encoder's score with that of [Metadata].
func Hybrid() sdk.Reranker {
	weight := func(name, of string, value float64) sdk.Setting {
		return sdk.Setting{Name: name, Type: sdk.Number, Default: value, Range: []float64{0, 1}, Description: "The weight of the " + of + " reranker."}
	}
	return sdk.Reranker{
		Info: sdk.Info{
			Name:        "hybrid",
			Description: "A weighted mean of the cross-encoder's and the metadata reranker's scores.",
			Settings:    []sdk.Setting{weight(semantic, crossEncoder, 0.7), weight(metadataName, metadataName, 0.3)},
		},
		Needs:  []string{crossEncoder, metadataName},
		Rerank: mix,
	}
}

func mix(settings sdk.Settings, _ sdk.Search, candidates []sdk.Candidate) ([]sdk.Score, error) {
	total := settings.Float(semantic) + settings.Float(metadataName)
	if total == 0 {
		return nil, sdk.Errorf(sdk.InvalidSettings, "both weights are 0: raise %s or %s", semantic, metadataName)
	}
	share := settings.Float(semantic) / total
	scores := make([]sdk.Score, len(candidates))
	for i, c := range candidates {
		// The first ranking stands in for a reranker that failed, of which the host warns.
		of := func(reranker string) float64 {
			if score, ran := c.Scores[reranker]; ran {
				return score
			}
			return c.Score
		}
		scores[i] = sdk.Score{
			Value: min(1, share*of(crossEncoder)+(1-share)*of(metadataName)),
			Parts: map[string]float64{semantic: of(crossEncoder), metadataName: of(metadataName), "semantic_weight": share},
		}
	}
	return scores, nil
}
