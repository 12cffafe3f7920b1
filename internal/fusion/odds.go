package fusion

import "math"

// Blend returns a hit's score from that of the first ranking and a
// cross-encoder's, as a weighted sum of their log odds.
func Blend(first, second float64) float64 {
	return Logistic(firstShare*LogOdds(first) + secondShare*LogOdds(second))
}

// minProbability keeps a score away from 0 and 1, whose log odds are infinite.
const minProbability = 1e-9

// LogOdds returns the logarithm of a score's odds, which is finite also for 0 and 1.
func LogOdds(score float64) float64 {
	score = clamp(score, minProbability, 1-minProbability)
	return math.Log(score / (1 - score))
}

// Logistic is the inverse of [LogOdds].
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

// ramp rises from 0 to 1 as x goes from one value to the other.
func ramp(x, from, to float64) float64 { return clamp((x-from)/(to-from), 0, 1) }
