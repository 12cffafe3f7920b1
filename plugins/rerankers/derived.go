package rerankers

import "github.com/anole/anole/sdk"

// TextDerived returns the default reranker of multimodal mode. A picture's text is
// its caption, so the cross-encoder can judge pictures and passages alike.
func TextDerived() sdk.Reranker {
	return sdk.Reranker{
		Info: sdk.Info{
			Name:        "text-derived",
			Description: "The cross-encoder's score for each passage, and for each picture's caption.",
		},
		Needs:  []string{crossEncoder},
		Rerank: copyCrossEncoderScores,
	}
}

func copyCrossEncoderScores(_ sdk.Settings, _ sdk.Search, candidates []sdk.Candidate) ([]sdk.Score, error) {
	scores := make([]sdk.Score, len(candidates))
	for i, c := range candidates {
		value, ok := c.Scores[crossEncoder]
		scores[i].Value = value
		if !ok {
			scores[i].Err = sdk.Errorf(sdk.Unavailable, "the cross-encoder gave no score")
		}
	}
	return scores, nil
}
