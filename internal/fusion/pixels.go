package fusion

import "math"

// A pixelScale measures a cosine by how many standard deviations it lies above the others of its space.
// Between a text and pixels all cosines are low and close together, so neither their size nor their distance from 1
// says anything.
type pixelScale struct{ mean, deviation float64 }

func pixelScaleOf(space Space, top []Match) pixelScale {
	s := pixelScale{usualMean, usualDeviation}
	if space.Count < 2 || len(top) < 2 {
		return s
	}
	// The nearest picture is left out, because among a few it would raise the mean that it is measured against.
	s.mean = (space.Sum - top[0].Value) / float64(space.Count-1)
	var measured float64
	if len(top) >= firstDepth {
		// Only the best cosines are known. If all are distributed normally, the one at a given rank lies a known
		// number of deviations above the mean.
		rank := min(firstDepth, space.Count/4)
		deviations := math.Sqrt2 * math.Erfinv(1-2*float64(rank)/float64(space.Count+1))
		measured = (top[rank-1].Value - s.mean) / deviations
	} else {
		for _, m := range top[1:] {
			measured += (m.Value - s.mean) * (m.Value - s.mean)
		}
		measured = math.Sqrt(measured / float64(len(top)-1))
	}

	// The fewer pictures there are, the nearer the result stays to the usual deviation.
	others := float64(len(top) - 2)
	if measured > 0 {
		s.deviation *= math.Pow(measured/s.deviation, others/(others+deviationPrior))
	}
	return s
}

// similarity is on the scale of a text model's, and like it approaches 1.
func (s pixelScale) similarity(cosine float64) float64 {
	x := deviationWorth * (cosine - s.mean) / s.deviation
	if x < 0 {
		return max(x, -1)
	}
	return 1 - math.Exp(-x)
}
