package web

import (
	"cmp"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/anole/anole/host"
)

const (
	// hitsPerPage is how many hits are shown at first, and how many more are folded away below them.
	hitsPerPage = 12
	// maxHits bounds the work of one request, in which each hit is laid out.
	maxHits = 300
	// strongScore is that of a direct answer. Such a hit is never folded away, even if an assistant's reply would
	// have had no room for it.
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

// search returns the hits that an assistant would be quoted, and after them the rest of a plain ranking.
func (a *api) search(r *http.Request) (*found, error) {
	req, err := searchRequest(r)
	if err != nil {
		return nil, err
	}
	req.Brief = true
	brief, err := host.SearchAll(r.Context(), a.engines, req)
	if err != nil {
		return nil, err
	}
	wanted := min(number(r, "more"), maxHits)
	req.TopK = 2*hitsPerPage + wanted
	plain, err := host.SearchAll(r.Context(), a.engines, req)
	if err != nil {
		return nil, err
	}

	strong, weaker := divide(brief.Results, plain.Results)
	slices.SortStableFunc(strong, func(a, b host.Result) int {
		if req.Sort == "date" {
			return cmp.Compare(b.Document.Date, a.Document.Date)
		}
		return cmp.Compare(b.Score, a.Score)
	})
	reply := &found{SearchReply: summaryOf(brief), HasMore: len(weaker) > wanted && wanted < maxHits}
	reply.Cards = a.cards(r.Context(), strong)
	reply.Weaker = a.cards(r.Context(), weaker[:min(len(weaker), wanted)])
	return reply, nil
}

// divide adds the strong hits of a plain ranking to those that were quoted, and returns its others too.
func divide(quoted, plain []host.Result) (strong, weaker []host.Result) {
	strong = slices.Clone(quoted)
	for _, hit := range plain {
		isQuoted := slices.ContainsFunc(quoted, func(passage host.Result) bool { return covers(passage, hit) })
		switch {
		case isQuoted:
		case len(quoted) > 0 && len(weaker) == 0 && len(strong) < hitsPerPage && hit.Score >= strongScore:
			strong = append(strong, hit)
		default:
			weaker = append(weaker, hit)
		}
	}
	return strong, weaker
}

// covers reports whether a passage has a hit among its chunks, or among the copies that were folded into it.
func covers(passage, hit host.Result) bool {
	if passage.Database == hit.Database && passage.Document.DocID == hit.Document.DocID {
		return passage.Chunk <= hit.Chunk && hit.Chunk <= passage.LastChunk
	}
	isListed := slices.ContainsFunc(passage.Also, func(citation string) bool {
		return strings.HasPrefix(citation, hit.Document.DocID)
	})
	return isListed && strings.Contains(passage.Text, hit.Text)
}

// summaryOf returns a reply without its hits, and without the advice for assistants on finding nothing.
func summaryOf(reply *host.SearchReply) *host.SearchReply {
	summary := *reply
	summary.Results = nil
	summary.More = nil
	summary.Warnings = slices.DeleteFunc(slices.Clone(reply.Warnings), func(warning string) bool {
		return strings.HasPrefix(warning, "nothing relevant")
	})
	return &summary
}
