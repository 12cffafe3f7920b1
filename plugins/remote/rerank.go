package remote

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/endpoint"
	"github.com/anole/anole/sdk"
)

// request has only the fields that all these servers accept. Without a top_n, each of them scores every document.
type request struct {
	Model     string   `json:"model,omitempty"`
	Query     string   `json:"query"`
	Documents []string `json:"documents"`
}

func rerank(settings sdk.Settings, search sdk.Search, candidates []sdk.Candidate) ([]sdk.Score, error) {
	server, err := connect(settings)
	if err != nil {
		return nil, err
	}
	if search.Query == "" {
		return nil, sdk.Errorf(sdk.Unsupported, "a reranking server needs a query in words")
	}
	// Passages are sent whole at first, and in ever smaller pieces while the server finds them too long.
	size := 0
	for _, c := range candidates {
		size = max(size, len(c.Text))
	}
	for ; ; size /= 2 {
		documents, owners := documentsOf(candidates, size)
		body := request{Model: settings.String("model"), Query: search.Query, Documents: documents}
		reply, err := server.Post(endpoint.Request{Body: body})
		if errors.Is(err, endpoint.ErrTooLong) && size > endpoint.MinPiece {
			continue
		}
		if endpoint.IsRefusal(err) {
			// With any other code the host would send each hit by itself, to be refused again.
			return nil, sdk.Errorf(sdk.Unavailable, "%v; check reranker.model, or shorten the query", err)
		}
		if err != nil {
			return nil, err
		}
		relevance, err := decode(server, reply, owners)
		if err != nil {
			return nil, err
		}
		return scoresOf(candidates, relevance), nil
	}
}

// documentsOf returns the candidates' texts in pieces of at most size bytes, each under its title and headings, and
// the candidate that each piece belongs to.
func documentsOf(candidates []sdk.Candidate, size int) (documents []string, owners []int) {
	for i, c := range candidates {
		path := c.Headings
		if c.Title != "" && !slices.Contains(path, c.Title) {
			path = append([]string{c.Title}, path...)
		}
		breadcrumb := strings.Join(path, " > ")
		// The headings shrink with the pieces, so that halving always helps.
		room := max(size, 2*endpoint.MinPiece)
		breadcrumb = chars.Prefix(breadcrumb, room)
		for _, piece := range endpoint.Split(c.Text, sdk.Range{End: len(c.Text)}, size) {
			document := strings.TrimSpace(breadcrumb + "\n" + c.Text[piece.Start:piece.End])
			documents = append(documents, endpoint.NotBlank(document))
			owners = append(owners, i)
		}
	}
	return documents, owners
}

// decode returns, by candidate, the server's score for its best piece.
func decode(server *endpoint.Client, reply []byte, owners []int) (map[int]float64, error) {
	var list struct {
		Results []struct {
			Index *int
			Score *float64 `json:"relevance_score"`
		}
	}
	if json.Unmarshal(reply, &list) != nil || len(list.Results) == 0 {
		return nil, server.Unexpected("%q", server.Excerpt(string(reply)))
	}
	relevance := map[int]float64{}
	seen := make([]bool, len(owners))
	for _, result := range list.Results {
		if result.Index == nil || result.Score == nil {
			return nil, server.Unexpected("a result that lacks its index or its relevance_score")
		}
		index := *result.Index
		if index < 0 || index >= len(owners) || seen[index] {
			return nil, server.Unexpected("the index %d twice or out of range", index)
		}
		seen[index] = true
		best, isScored := relevance[owners[index]]
		if !isScored || *result.Score > best {
			relevance[owners[index]] = *result.Score
		}
	}
	return relevance, nil
}

// scoresOf brings the server's scores between 0 and 1, and keeps their order.
func scoresOf(candidates []sdk.Candidate, relevance map[int]float64) []sdk.Score {
	// llama.cpp gives log odds, and the others give probabilities.
	areLogOdds := false
	for _, value := range relevance {
		areLogOdds = areLogOdds || value < 0 || value > 1
	}
	scores := make([]sdk.Score, len(candidates))
	var best, bestBefore float64
	for i, c := range candidates {
		raw, isScored := relevance[i]
		if !isScored {
			scores[i].Err = sdk.Errorf(sdk.Failed, "the server gave no score for some hits")
			continue
		}
		scores[i] = sdk.Score{Value: raw, Parts: map[string]float64{"remote": raw}}
		if areLogOdds {
			scores[i].Value = 1 / (1 + math.Exp(-raw))
		}
		best = max(best, scores[i].Value)
		bestBefore = max(bestBefore, c.Score)
	}
	// Models differ widely in the score that they give a right answer, and a search leaves out hits with low scores.
	// So the scale is stretched until the best hit is as good as the best of the first ranking.
	if 0 < best && best < bestBefore {
		for i := range scores {
			scores[i].Value = scores[i].Value / best * bestBefore
		}
	}
	return scores
}
