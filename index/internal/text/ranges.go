package text

// Range is the chunks of a segment from First up to End.
type Range struct {
	Segment    int
	First, End uint32
}

// RangeScores scores each range as though it were one text, whose length is compared with the mean of the ranges.
// The ranges of a segment must ascend and not overlap.
func (q *Query) RangeScores(ranges []Range) []float64 {
	lengths := make([]float64, len(ranges))
	bySegment := make([][]int, len(q.segments))
	var total float64
	for i, s := range ranges {
		for chunk := s.First; chunk < s.End; chunk++ {
			lengths[i] += float64(q.segments[s.Segment].length(chunk))
		}
		total += lengths[i]
		bySegment[s.Segment] = append(bySegment[s.Segment], i)
	}

	n := newNorm(max(total, 1) / float64(len(ranges)))
	scores := make([]float64, len(ranges))
	for segment, members := range bySegment {
		if len(members) == 0 {
			continue
		}
		for language := range q.segments[segment].languages {
			for _, c := range q.scorers(segment, language) {
				for _, i := range members {
					f := c.frequencyIn(ranges[i])
					// Each term's score is cut to a whole number, so that the sum does not depend on their order.
					scores[i] += float64(uint32(c.weight * f / (f + n.Base + n.Slope*lengths[i])))
				}
			}
		}
	}
	for i := range scores {
		scores[i] = share(scores[i])
	}
	return scores
}

// frequencyIn returns the sum of the term's frequencies in a range, and moves past it.
func (c *cursor) frequencyIn(r Range) (sum float64) {
	for chunk := c.seek(r.First); chunk < r.End; chunk = c.seek(chunk + 1) {
		sum += float64(c.frequency())
	}
	return sum
}
