package fusion

import "math"

// Blend returns a hit's score from that of the first ranking and a
// cross-encoder's, as a weighted sum of their log odds.
func Blend(first, second float64) float64 {
	return Logistic(firstShare*LogOdds(first) + secondShare*LogOdds(second))
}

// LogOdds returns the logarithm of a score's odds, which is finite also for 0 and 1.
func LogOdds(score float64) float64 {
	score = clamp(score, 1e-9, 1-1e-9)
	return math.Log(score / (1 - score))
}

// Logistic is the inverse of [LogOdds].
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
