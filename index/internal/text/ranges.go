package text

// Stretch is the chunks of a segment from First up to End.
type Stretch struct {
	Segment    int
	First, End uint32
}

// StretchScores scores each stretch as though it were one text, with its length
// set against that of the others. Those of a segment must ascend and not overlap.
func (q *Query) StretchScores(stretches []Stretch) []float64 {
	lengths := make([]float64, len(stretches))
	bySegment := make([][]int, len(q.segments))
	var total float64
	for i, s := range stretches {
		for chunk := s.First; chunk < s.End; chunk++ {
			lengths[i] += float64(q.segments[s.Segment].length(chunk))
		}
		total += lengths[i]
		bySegment[s.Segment] = append(bySegment[s.Segment], i)
	}
	n := newNorm(max(total, 1) / float64(len(stretches)))
	scores := make([]float64, len(stretches))
	for segment, members := range bySegment {
		for language := 0; len(members) > 0 && language < len(q.segments[segment].languages); language++ {
			for _, c := range q.scorers(segment, language) {
				for _, i := range members {
					var f float64
					for chunk := c.seek(stretches[i].First); chunk < stretches[i].End; chunk = c.seek(chunk + 1) {
						f += float64(c.frequency())
					}
					// Whole numbers add up alike in any order.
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
