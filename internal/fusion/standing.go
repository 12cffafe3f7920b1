package fusion

import "math"

// standing measures a cosine by how far it stands above the others of its space.
// Between a text and pixels all cosines are low and close together, so neither
// their size nor their distance from 1 says anything.
type standing struct{ mean, deviation float64 }

func standingOf(space Space, top []Match) standing {
	s := standing{usualMean, usualDeviation}
	if space.Count < 2 || len(top) < 2 {
		return s
	}
	// The nearest is left out, or it would hide itself among a few.
	s.mean = (space.Sum - top[0].Value) / float64(space.Count-1)
	var measured float64
	if len(top) >= firstDepth {
		// Where a normal distribution has this rank tells its deviation.
		rank := min(firstDepth, space.Count/4)
		deviations := math.Sqrt2 * math.Erfinv(1-2*float64(rank)/float64(space.Count+1))
		measured = (top[rank-1].Value - s.mean) / deviations
	} else {
		for _, m := range top[1:] {
			measured += (m.Value - s.mean) * (m.Value - s.mean)
		}
		measured = math.Sqrt(measured / float64(len(top)-1))
	}
	if others := float64(len(top) - 2); measured > 0 {
		s.deviation *= math.Pow(measured/s.deviation, others/(others+deviationPrior))
	}
	return s
}

// similarity is on the scale of a text model's, and like it approaches 1.
func (s standing) similarity(cosine float64) float64 {
	x := deviationWorth * (cosine - s.mean) / s.deviation
	if x < 0 {
		return max(x, -1)
	}
	return 1 - math.Exp(-x)
}
