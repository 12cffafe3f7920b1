package web

import (
	"net/http"
	"slices"

	"github.com/anole/anole/host"
)

// comparedHits is the least number of hits that each strategy is asked for, so that a hit can show its rank by the
// other strategy even if that lies far down.
const comparedHits = 100

// side is the ranking of one of two strategies.
type side struct {
	found
	// OtherDepth is how many hits the other side was asked for, or 0 if it has fewer and so has given them all.
	OtherDepth int `json:"other_depth"`
}

// compare ranks the same query by two strategies, and gives each hit its rank on the other side.
func (a *api) compare(r *http.Request) ([]side, error) {
	first, err := searchRequest(r)
	if err != nil {
		return nil, err
	}
	shown := min(hitsPerPage+number(r, "more"), maxHits)
	first.TopK = max(comparedHits, shown+1)
	second := first
	second.Mode = r.URL.Query().Get("mode2")
	second.RerankStrategy = r.URL.Query().Get("reranker2")

	var rankings [2]*host.SearchReply
	for i, req := range []host.SearchRequest{first, second} {
		rankings[i], err = host.SearchAll(r.Context(), a.engines, req)
		if err != nil {
			return nil, err
		}
	}

	sides := make([]side, len(rankings))
	for i, ranking := range rankings {
		others := rankings[1-i].Results
		hits := ranking.Results[:min(len(ranking.Results), shown)]
		sides[i].SearchReply = summaryOf(*ranking)
		sides[i].HasMore = len(ranking.Results) > shown && shown < maxHits
		sides[i].Cards = a.cards(r.Context(), hits)
		for n, hit := range hits {
			sides[i].Cards[n].OtherRank = rankAmong(others, hit)
		}
		if len(others) == first.TopK {
			sides[i].OtherDepth = first.TopK
		}
	}
	return sides, nil
}

// rankAmong returns the rank of the same chunk among other hits, or 0.
func rankAmong(others []host.Result, hit host.Result) int {
	return 1 + slices.IndexFunc(others, func(other host.Result) bool {
		return other.Database == hit.Database && other.Document.DocID == hit.Document.DocID && other.Chunk == hit.Chunk
	})
}
