package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
)

const (
	modeHybrid   = "hybrid"
	modeFulltext = "fulltext"
	modeVector   = "vector"

	byRelevance = "relevance"
	byDate      = "date"

	defaultTopK = 10
	maxTopK     = 1000
	maxQuery    = 16 << 10
)

// Request is a question. Only Query, SimilarTo or Image is required.
type Request struct {
	Query string
	// SimilarTo is a source or a citation, in place of Query. Its own document is not among the results.
	SimilarTo string
	// Image is the path of a picture to search by, in multimodal mode.
	Image string
	// ImageData, if not nil, is that picture, and Image then only names it.
	ImageData []byte
	// Pictures gives each hit on a picture its [Result.Image].
	Pictures bool
	// TopK is the greatest number of results: 10 if zero, and at most 1000.
	TopK int
	// Brief, if TopK is zero, quotes only what is worth quoting, and lists the next hits in [Reply.More]. It joins
	// neighbouring chunks into one passage, and folds duplicates into one hit.
	Brief bool
	// Further asks a brief reply for up to this many hits in [Reply.Further], in place of [Reply.More].
	Further int
	// Sort is "relevance" (the default), or "date" for the relevant hits with the newest first.
	Sort string
	// Mode is "hybrid" (the default), "fulltext" or "vector".
	Mode string
	// Rerank, if not nil, overrides the database's setting. Naming a
	// RerankStrategy turns reranking on unless Rerank says otherwise.
	Rerank         *bool
	RerankStrategy string

	// Source (a glob, a file or a folder), ContentType and Filters restrict the
	// documents before they are ranked.
	Source      string
	ContentType string
	Filters     []corpus.Condition
	// ExcludeSource is like Source, but leaves out.
	ExcludeSource string
	// After and Before are dates, both included, to hold against [citation.Document.Date].
	After, Before string
	// DocIDs, if not nil, restricts them too.
	DocIDs []string
	// OnePerDocument returns only each document's best passage.
	OnePerDocument bool
	// MinScore drops the results that score less, last of all.
	MinScore float64
	// Explain adds the parts of each score.
	Explain bool
}

// Check returns the error that a search would give whatever the database
// holds, so that a caller can learn it before other work.
func (req *Request) Check() error {
	switch {
	case strings.TrimSpace(req.Query) == "" && req.Image == "" && req.SimilarTo == "":
		return fault.Invalid("Give a question or some keywords.", "the query is empty")
	case req.SimilarTo != "" && strings.TrimSpace(req.Query)+req.Image != "":
		return fault.Invalid("Give one of them.", "similar_to takes the place of a query or a picture")
	case !slices.Contains([]string{"", byRelevance, byDate}, req.Sort):
		return fault.Invalid("Choose relevance or date.", "hits cannot be sorted by %q", req.Sort)
	case len(req.Query) > maxQuery:
		tooLong := fault.New(fault.LimitExceeded, "the query has %d bytes, and the limit is %d",
			len(req.Query), maxQuery)
		return fault.Fix(tooLong, "Shorten the query.")
	case req.TopK < 0 || req.TopK > maxTopK:
		return fault.Invalid(fmt.Sprintf("Ask for 1 to %d results.", maxTopK), "top_k is %d", req.TopK)
	case req.Further < 0 || req.Further > maxTopK:
		return fault.Invalid(fmt.Sprintf("Ask for up to %d.", maxTopK), "%d further hits were asked for", req.Further)
	case !slices.Contains([]string{"", modeHybrid, modeFulltext, modeVector}, req.Mode):
		return fault.Invalid("Choose hybrid, fulltext or vector.", "there is no search mode %q", req.Mode)
	case !(req.MinScore >= 0 && req.MinScore <= 1):
		return fault.Invalid("Give a number from 0 to 1.", "min_score is %v", req.MinScore)
	}
	return lookup.CheckFilter(req.filter())
}

func (req *Request) filter() corpus.Filter {
	return corpus.Filter{
		Source: req.Source, ExcludeSource: req.ExcludeSource, ContentType: req.ContentType,
		Conditions: req.Filters, After: req.After, Before: req.Before,
	}
}

// isBrief reports whether the reply is to have only what is worth quoting.
func (req *Request) isBrief() bool { return req.Brief && req.TopK == 0 }

// isSelective reports whether the reply is to be empty if nothing is relevant.
func (req *Request) isSelective() bool { return req.isBrief() || req.Sort == byDate }

// limit is the greatest number of hits in the reply.
func (req *Request) limit() int { return cmp.Or(req.TopK, defaultTopK) }
