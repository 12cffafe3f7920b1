package rerankers

import "github.com/anole/anole/sdk"

const (
	crossEncoder = "cross-encoder"
	semantic     = "semantic"
)

// Hybrid returns the reranker that mixes the cross-encoder's score with that of [Metadata].
func Hybrid() sdk.Reranker {
	weight := func(name, reranker string, value float64) sdk.Setting {
		return sdk.Setting{
			Name: name, Type: sdk.Number, Default: value, Range: []float64{0, 1},
			Description: "The weight of the " + reranker + " reranker.",
		}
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
		semanticScore := scoreOf(c, crossEncoder)
		metadataScore := scoreOf(c, metadataName)
		scores[i] = sdk.Score{
			Value: min(1, share*semanticScore+(1-share)*metadataScore),
			Parts: map[string]float64{semantic: semanticScore, metadataName: metadataScore, "semantic_weight": share},
		}
	}
	return scores, nil
}

// scoreOf returns a reranker's score. If that reranker failed, the search's own score stands in, and the host warns.
func scoreOf(c sdk.Candidate, reranker string) float64 {
	if score, ok := c.Scores[reranker]; ok {
		return score
	}
	return c.Score
}
