package onnx

import (
	"math"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// passageOf is what a cross-encoder reads of a candidate. The title and
// headings go first, because a passage often does not name its own subject.
func passageOf(c sdk.Candidate) string {
	path := c.Headings
	if c.Title != "" && !slices.Contains(path, c.Title) {
		path = append([]string{c.Title}, path...)
	}
	if len(path) == 0 {
		return c.Text
	}
	return strings.Join(path, " > ") + "\n" + c.Text
}

// scoresOf turns a cross-encoder's raw score for each candidate into its new one.
func scoresOf(candidates []sdk.Candidate, logits []float64) []sdk.Score {
	scores := make([]sdk.Score, len(candidates))
	for i, logit := range logits {
		scores[i] = sdk.Score{Value: 1 / (1 + math.Exp(-logit)), Parts: map[string]float64{"cross_encoder": logit}}
	}
	return scores
}
