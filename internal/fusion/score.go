package fusion

import (
	"context"
	"math"

	"github.com/anole/anole/internal/corpus"
)

// scorer turns a candidate's values into relevance, on a scale where unrelated
// text is near 0 and a perfect match is 1.
type scorer struct {
	spaces []Space
	// baselines holds, for each vector space, the cosine of unrelated text.
	baselines []float64
	// weight is the share of keywords in the relevance. It is 1 for keywords alone, and 0 for vectors alone.
	weight float64
	// pixelScales has an entry for each space of pixels, by its index.
	pixelScales map[int]pixelScale
	// midpoint is the relevance that scores one half.
	midpoint float64
	// lowered is how far an exact match of a name or a number has lowered the midpoint.
	lowered float64
	// hasIdentifier is set if the query has a number or an identifier.
	hasIdentifier bool
	// scale corrects the keyword signal of a long or vague query, and ceiling caps the score of one with a typo, for
	// example. Both come from the [Keywords], and are 1 if there are none.
	scale, ceiling float64
	// coverage is measured only in a hybrid search.
	coverage coverage
}

// newScorer works out what is the same for all candidates of a query. tops has each retriever's best chunks.
func newScorer(keywords *Keywords, spaces []Space, tops [][]Match) *scorer {
	s := &scorer{spaces: spaces, pixelScales: map[int]pixelScale{}, scale: 1, ceiling: 1}
	vectors := 0
	closest := 0.0
	for i, space := range spaces {
		s.baselines = append(s.baselines, baseline(space, tops[i]))
		if space.Name == corpus.ImageSpace {
			s.pixelScales[i] = pixelScaleOf(space, tops[i])
			s.baselines[i] = s.pixelScales[i].mean
		}
		vectors += space.Count
		if len(tops[i]) > 0 {
			closest = max(closest, s.similarity(tops[i][0].Value, i))
		}
	}

	bestKeyword := 0.0
	if keywords != nil {
		s.scale = keywords.Scale
		s.ceiling = keywords.Ceiling
		s.hasIdentifier = keywords.HasIdentifier
		s.weight = 1
		if vectors > 0 {
			s.weight = shareOfKeywords(keywords, closest)
		}
		top := tops[len(spaces)]
		if len(top) > 0 {
			bestKeyword = top[0].Value
		}
	}
	s.midpoint, s.lowered = midpointOf(keywords, bestKeyword, vectors)
	return s
}

// judge sets the relevance of every candidate. [scorer.calibrate] then turns a relevance into a score.
func (s *scorer) judge(ctx context.Context, p *pool) error {
	for i := range p.candidates {
		s.setSignals(p, i)
	}
	if s.hybrid() {
		s.coverage = s.measureCoverage(p)
	}
	for i := range p.candidates {
		c := &p.candidates[i]
		c.relevance = s.relevance(c)
	}
	if !s.hybrid() {
		return nil
	}
	return s.addFeedback(ctx, p)
}

func (s *scorer) hybrid() bool { return s.weight > 0 && s.weight < 1 }

// setSignals gives candidate i its keyword values, and its similarity in the space where that is greatest.
func (s *scorer) setSignals(p *pool, i int) {
	c := &p.candidates[i]
	c.space = noSpace
	for space := range s.spaces {
		cosine := p.values[space][i]
		similarity := s.similarity(cosine, space)
		if !math.IsNaN(similarity) && (!c.hasVector() || similarity > c.vector) {
			c.space = space
			c.cosine = cosine
			c.vector = similarity
		}
	}

	hasKeywords := len(p.values) > len(s.spaces)
	if hasKeywords {
		c.keyword = p.values[len(s.spaces)][i]
		c.context = c.keyword
	}
	if p.contexts != nil {
		c.context = p.contexts[i]
	}
}

// keywordSignal is step 1 of doc.go. It gives the text around a chunk its share, so that a page that is about the query
// lifts its passages.
func (s *scorer) keywordSignal(c *candidate) float64 {
	return s.scale * ((1-contextShare)*c.keyword + contextShare*c.context)
}

// similarity is step 2. It rescales the cosine in a space so that its baseline is 0.
func (s *scorer) similarity(cosine float64, space int) float64 {
	if pixels, ok := s.pixelScales[space]; ok {
		return pixels.similarity(cosine)
	}
	similarity := (cosine - s.baselines[space]) / (1 - s.baselines[space])
	if s.spaces[space].Name == corpus.CaptionSpace {
		return captionGain * similarity
	}
	return similarity
}

// relevance is step 3. It mixes a candidate's signals, and [scorer.addFeedback] adds step 4 to the result.
func (s *scorer) relevance(c *candidate) float64 {
	switch s.weight {
	case 0:
		return c.vector
	case 1:
		return s.keywordSignal(c)
	}
	keyword := s.keywordSignal(c)
	vector := c.vector
	switch {
	case !c.hasVector():
		vector = s.coverage.estimate(keyword)
	case s.spaces[c.space].hasPictures():
		return s.pictureRelevance(keyword, vector)
	default:
		// This changes nothing once every chunk has its vector.
		vector = s.coverage.shrink(vector, s.coverage.estimate(keyword))
	}
	return s.weight*keyword + (1-s.weight)*vector
}

// shareOfKeywords returns the weight of keywords in a hybrid search whose nearest chunk has the similarity closest.
func shareOfKeywords(keywords *Keywords, closest float64) float64 {
	// Embeddings blur names, numbers and typos.
	blurred := literalShare * (keywords.Literal + keywords.Misspelt)
	// If even the nearest chunk is far, the embedding model has not understood the query,
	// and the order of its hits is mostly noise.
	doubt := doubtShare * (1 - ramp(closest, understoodFrom, understoodAt))
	return keywordWeight + (literalWeight-keywordWeight)*max(blurred, doubt)
}

// pictureRelevance trusts a picture's words only as far as its vector agrees with them, and never takes them for an
// exact match. They are mostly a captioner's guesses, such as "volcano" for any mountain. A number or an identifier
// is the exception, since it comes from a title or a page.
func (s *scorer) pictureRelevance(keyword, vector float64) float64 {
	if s.hasIdentifier || guessedWords == 0 {
		return s.weight*keyword + (1-s.weight)*vector
	}
	return s.weight*min(keyword, max(vector, 0)) + (1-s.weight)*vector - s.lowered
}

// calibrate is step 5. It maps relevance to a score in 0 to 1, keeping the order.
func (s *scorer) calibrate(relevance float64) float64 {
	score := Logistic((relevance - s.midpoint) / scoreSpread)
	// Only the scores above half of the ceiling are squeezed under it, since a low score already shows doubt.
	knee := s.ceiling / 2
	if s.ceiling == 1 || score <= knee {
		return score
	}
	return knee + knee*(score-knee)/(1-knee)
}

// parts names the terms behind a candidate's score. docs/search.md explains them.
func (s *scorer) parts(c *candidate, score float64) map[string]float64 {
	parts := map[string]float64{"relevance": c.relevance, "midpoint": s.midpoint}
	if s.weight > 0 {
		parts["keyword"] = c.keyword
	}
	if s.hybrid() || c.context != c.keyword {
		parts["keyword_context"] = c.context
	}
	if s.scale != 1 {
		parts["keyword_scale"] = s.scale
	}
	if s.ceiling != 1 {
		parts["ceiling"] = s.ceiling
	}
	if c.hasVector() {
		parts["cosine"] = c.cosine
		parts["baseline"] = s.baselines[c.space]
		parts["vector"] = c.vector
	}
	if s.hybrid() {
		s.addHybridParts(parts, c)
	}
	uncapped := s.calibrate(c.relevance)
	if uncapped > score {
		parts["demoted_from"] = uncapped
	}
	return parts
}

func (s *scorer) addHybridParts(parts map[string]float64, c *candidate) {
	parts["keyword_weight"] = s.weight
	parts["feedback"] = c.feedback
	estimate := s.coverage.estimate(s.keywordSignal(c))
	if !c.hasVector() {
		parts["vector_estimate"] = estimate
		return
	}
	if s.coverage.trust < 1 && !s.spaces[c.space].hasPictures() {
		parts["vector_estimate"] = estimate
		parts["vector_trust"] = s.coverage.trust
	}
}
