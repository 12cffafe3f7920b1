package web

import (
	"cmp"
	"io"
	"net/http"
	"slices"

	"github.com/anole/anole/host"
)

const (
	// hitsPerPage is the most hits that are shown at first.
	hitsPerPage = 12
	// maxHits bounds the work of one request, in which each hit is laid out.
	maxHits = 300
	// strongScore is the least score of a direct answer. Such a hit is shown at once, even if an assistant's reply
	// would have had no room to quote it.
	strongScore = 0.5
)

// found is the reply to a search.
type found struct {
	// SearchReply has the warnings, the corrections and what really ran. Its Results are left out.
	*host.SearchReply
	Cards []card `json:"cards"`
	// Weaker has as many of the other hits as were asked for, and HasMore says whether there are still more.
	Weaker  []card `json:"weaker"`
	HasMore bool   `json:"has_more"`
}

// searchRequest reads the page's form. A picture to search by is the request's body.
func searchRequest(r *http.Request) (host.SearchRequest, error) {
	query := r.URL.Query()
	conditions, err := parseWhere(query.Get("where"))
	req := host.SearchRequest{
		Query:          query.Get("q"),
		SimilarTo:      query.Get("like"),
		Mode:           query.Get("mode"),
		RerankStrategy: query.Get("reranker"),
		Sort:           query.Get("sort"),
		Source:         query.Get("source"),
		ContentType:    query.Get("type"),
		Filters:        conditions,
		After:          query.Get("after"),
		Before:         query.Get("before"),
		Explain:        true,
	}
	picture, _ := io.ReadAll(r.Body) // The listener has read it into memory.
	if len(picture) > 0 {
		req.Image = "the picture"
		req.ImageData = picture
	}
	return req, err
}

// search returns the hits that an assistant would be quoted, and after them the rest of the same ranking.
func (a *api) search(r *http.Request) (*found, error) {
	req, err := searchRequest(r)
	if err != nil {
		return nil, err
	}
	wanted := min(number(r, "more"), maxHits)
	req.Brief = true
	req.Further = hitsPerPage + wanted
	ranking, err := host.SearchAll(r.Context(), a.engines, req)
	if err != nil {
		return nil, err
	}

	strong := ranking.Results
	weaker := ranking.Further
	for len(strong) > 0 && len(strong) < hitsPerPage && len(weaker) > 0 && weaker[0].Score >= strongScore {
		strong = append(strong, weaker[0])
		weaker = weaker[1:]
	}
	slices.SortStableFunc(strong, func(a, b host.Result) int {
		if req.Sort == "date" {
			return cmp.Compare(b.Document.Date, a.Document.Date)
		}
		return cmp.Compare(b.Score, a.Score)
	})
	return &found{
		SearchReply: summaryOf(*ranking),
		Cards:       a.cards(r.Context(), strong),
		Weaker:      a.cards(r.Context(), weaker[:min(len(weaker), wanted)]),
		HasMore:     len(weaker) > wanted && wanted < maxHits,
	}, nil
}

// summaryOf returns a reply without its hits, and without the advice for assistants, since the page has its own.
func summaryOf(reply host.SearchReply) *host.SearchReply {
	reply.Results = nil
	reply.Warnings = slices.DeleteFunc(reply.Warnings, func(warning string) bool { return warning == reply.Advice })
	return &reply
}
