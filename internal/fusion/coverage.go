package fusion

import (
	"math"
	"slices"
)

// coverage describes the vectors of a query's best keyword hits. It lets chunks that have no vector yet
// compete fairly with those that have one.
//
// Only keyword hits are sampled. A chunk that the vector search found was chosen for its high similarity,
// so it would make every estimate too high.
type coverage struct {
	// trust is how much a chunk's own vector counts against the estimate. It is 1 if no hit lacks a vector.
	trust float64
	// ratio is the vector signal for each unit of keyword signal, among the hits that have a vector.
	ratio float64
	// maxKeyword and maxVector are the greatest signals among those hits.
	maxKeyword, maxVector float64
}

// measureCoverage takes the keyword search's best chunks from a pool whose candidates have their signals.
func (s *scorer) measureCoverage(p *pool) coverage {
	var result coverage
	var missing, keywordSum, vectorSum float64
	// Later rounds sample the same hits as the first, so that a chunk's estimate does not depend on the round.
	top := p.tops[len(s.spaces)]
	for _, match := range top[:min(len(top), firstDepth)] {
		i, _ := slices.BinarySearchFunc(p.refs, match.Ref, Ref.Compare)
		c := &p.candidates[i]
		if !c.hasVector() {
			missing++
			continue
		}
		if s.spaces[c.space].hasPictures() {
			continue
		}
		keyword := s.keywordSignal(c)
		keywordSum += keyword
		vectorSum += c.vector
		result.maxKeyword = max(result.maxKeyword, keyword)
		result.maxVector = max(result.maxVector, c.vector)
	}
	if keywordSum > 0 {
		result.ratio = max(0, vectorSum/keywordSum)
	}
	// The divisor is not the number of hits, or a rare word whose only chunk lacks a vector would turn the vector
	// search off. It is one more than can be missing, so that vectors always count for something.
	embeddedShare := 1 - missing/(firstDepth+1)
	// With full trust, the few chunks that have vectors get two chances at the first page and crowd out the rest. With
	// a trust of embeddedShare they are pushed too far down. Its square root gives them their fair part of the hits.
	result.trust = math.Sqrt(embeddedShare)
	return result
}

// estimate returns the vector signal that is to be expected of a chunk with this keyword signal.
func (c coverage) estimate(keyword float64) float64 {
	// Weak keyword hits can have a huge ratio, so it is not applied beyond the range in which it was measured.
	// The part of the keyword signal above that range stands in for the vector signal as it is.
	within := min(keyword, c.maxKeyword)
	return min(c.ratio*within, c.maxVector) + (keyword - within)
}

// shrink moves a measured vector signal towards its estimate. With full trust it returns the signal exactly.
func (c coverage) shrink(vector, estimate float64) float64 {
	return vector - (1-c.trust)*(vector-estimate)
}
