package vector

import "math"

// rowsOf returns the first row of the chunks from first up to end, and the row after their last.
func (s *Space) rowsOf(first, end uint32) (from, to int) {
	from = int(first)
	// Mostly each chunk has one row, and no search is needed.
	if from >= s.Rows || s.chunk(from) != first || from > 0 && s.chunk(from-1) == first {
		from = s.firstRow(0, uint(first))
	}
	for to = from; to < s.Rows && s.chunk(to) < end; {
		to++
	}
	return from, to
}

// Mean estimates the mean product of q with the vectors of the chunks from
// first up to end. It is NaN if they have none.
func (s *Space) Mean(q *Query, first, end uint32) float64 {
	from, to := s.rowsOf(first, end)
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
	from, to := s.rowsOf(chunk, chunk+1)
	for row := uint32(from); row < uint32(to); row++ {
		factor := float32(mustBeFinite(float64(weight * s.scale(row) / float32(to-from))))
		for i, code := range s.row(row)[:len(sum)] {
			sum[i] += factor * float32(int8(code))
		}
	}
}

// Dimensions is the length of the query's vector.
func (q *Query) Dimensions() int { return len(q.vector) }
