package vector

import "math"

// Mean estimates the mean product of q with the vectors of a chunk. It is NaN if the chunk has none.
func (s *Space) Mean(q *Query, chunk uint32) float64 {
	from, to := s.rowsOf(chunk)
	if from == to {
		return math.NaN()
	}
	var sum float32
	for at := from; at < to; at += len(q.rows) {
		rows := q.rows[:min(len(q.rows), to-at)]
		for i := range rows {
			rows[i] = uint32(at + i)
		}
		dots(q.products[:], q.codes, s.codes, rows)
		for i, row := range rows {
			sum += float32(q.products[i]) * s.scale(row)
		}
	}
	return mustBeFinite(float64(sum*q.scale) / float64(to-from))
}

// AddMean adds weight times the mean of a chunk's vectors to sum.
func (s *Space) AddMean(sum []float32, chunk uint32, weight float32) {
	from, to := s.rowsOf(chunk)
	for row := uint32(from); row < uint32(to); row++ {
		factor := float32(mustBeFinite(float64(weight * s.scale(row) / float32(to-from))))
		for i, code := range s.row(row)[:len(sum)] {
			sum[i] += factor * float32(int8(code))
		}
	}
}
