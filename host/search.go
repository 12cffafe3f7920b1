package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/filter"
	"github.com/anole/anole/internal/fusion"
	"github.com/anole/anole/sdk"
)

const (
	modeHybrid   = "hybrid"
	modeFulltext = "fulltext"
	modeVector   = "vector"

	defaultTopK = 10
	maxTopK     = 1000
	maxQuery    = 16 << 10
)

// SearchRequest is a question. Only Query or Image is required.
type SearchRequest struct {
	Query string
	// Image is the path of a picture to search by, in multimodal mode.
	Image string
	// ImageData, if not nil, is that picture, and Image then only names it.
	ImageData []byte
	// Pictures gives each hit on a picture its [Result.Image].
	Pictures bool
	// TopK is the greatest number of results: 10 if zero, and at most 1000.
	TopK int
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
	Filters     []Filter
	// DocIDs, if not nil, restricts them too.
	DocIDs []string
	// OnePerDocument returns only each document's best passage.
	OnePerDocument bool
	// MinScore drops the results that score less, last of all.
	MinScore float64
	// Explain adds the parts of each score.
	Explain bool
}

// Filter compares the metadata under Key, or the file's time under "modified",
// with Value. Op is "=", "!=", ">=" or "<=".
type Filter = corpus.Condition

// SearchReply is the answer. SearchMode and RerankingStrategy say what really
// ran, and Warnings say why if that is less than was asked for.
type SearchReply struct {
	Query             string   `json:"query"`
	ResultsCount      int      `json:"results_count"`
	SearchTimeMS      float64  `json:"search_time_ms"`
	SearchMode        string   `json:"search_mode"`
	RerankingStrategy string   `json:"reranking_strategy"`
	Warnings          []string `json:"warnings"`
	Results           []Result `json:"results"`
}

func (r *SearchReply) warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); text != "" {
		r.Warnings = append(r.Warnings, text)
	}
}

// errModelChanged says that a rebuild swapped the model in mid-search.
var errModelChanged = errors.New("the database's model changed during the search")

// Search returns the passages that best answer a query. Without its model or
// its reranker it still answers, with a warning.
func (e *Engine) Search(ctx context.Context, req SearchRequest) (*SearchReply, error) {
	start := time.Now()
	if err := req.Check(); err != nil {
		return nil, err
	}
	req.Query, req.TopK = strings.ToValidUTF8(req.Query, " "), cmp.Or(req.TopK, defaultTopK)
	reply, err := e.search(ctx, req)
	if errors.Is(err, errModelChanged) {
		reply, err = e.search(ctx, req)
	}
	if err != nil {
		return nil, err
	}
	descend(reply.Results)
	reply.Results = slices.DeleteFunc(reply.Results[:min(req.TopK, len(reply.Results))], func(r Result) bool {
		return round(r.Score) < req.MinScore
	})
	for i := range reply.Results {
		r := &reply.Results[i]
		r.Rank, r.Score = i+1, round(r.Score)
		if !req.Explain {
			r.Explain = nil
		}
		for name, part := range r.Explain {
			r.Explain[name] = round(part)
		}
	}
	reply.highlight()
	reply.Results, reply.ResultsCount, reply.SearchTimeMS = list(reply.Results), len(reply.Results), millisecondsSince(start)
	return reply, nil
}

// round drops digits that mean nothing and cost a model tokens.
func round(score float64) float64 { return math.Round(score*1e4) / 1e4 }

// Check returns the error that [Engine.Search] would give whatever the database
// holds, so that a caller can learn it before other work.
func (req *SearchRequest) Check() error {
	switch {
	case strings.TrimSpace(req.Query) == "" && req.Image == "":
		return fault.Invalid("Give a question or some keywords.", "the query is empty")
	case len(req.Query) > maxQuery:
		return fault.Fix(fault.New(fault.LimitExceeded, "the query has %d bytes, and the limit is %d", len(req.Query), maxQuery), "Shorten the query.")
	case req.TopK < 0 || req.TopK > maxTopK:
		return fault.Invalid(fmt.Sprintf("Ask for 1 to %d results.", maxTopK), "top_k is %d", req.TopK)
	case !slices.Contains([]string{"", modeHybrid, modeFulltext, modeVector}, req.Mode):
		return fault.Invalid("Choose hybrid, fulltext or vector.", "there is no search mode %q", req.Mode)
	case !(req.MinScore >= 0 && req.MinScore <= 1):
		return fault.Invalid("Give a number from 0 to 1.", "min_score is %v", req.MinScore)
	}
	_, err := compileFilter(req.filter())
	return err
}

func (req *SearchRequest) filter() corpus.Filter {
	return corpus.Filter{Source: req.Source, ContentType: req.ContentType, Conditions: req.Filters}
}

func compileFilter(f corpus.Filter) (*filter.Matcher, error) {
	m, err := filter.Compile(f)
	if err != nil {
		return nil, fault.Invalid(`A source is a file, a folder or a glob such as "docs/**"; a filter is KEY=VALUE, or uses !=, >= or <=.`, "%w", err)
	}
	return m, nil
}

func (e *Engine) search(ctx context.Context, req SearchRequest) (*SearchReply, error) {
	s, err := e.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	reply := &SearchReply{Query: req.Query, SearchMode: cmp.Or(req.Mode, modeHybrid), RerankingStrategy: config.NoReranker, Warnings: []string{}}
	strategy, err := strategyOf(s, req)
	if err != nil {
		return nil, err
	}
	e.warnOfState(reply, s)

	// With a picture, its caption joins the query's words, and it stands for itself among pictures.
	forPictures := sdk.Input{Text: req.Query}
	if req.Image != "" {
		if forPictures.Image, req.Query, err = e.example(ctx, s, req, reply); err != nil {
			return nil, err
		}
		forPictures.Text = ""
	}
	q := corpus.Query{Text: req.Query, Fuzzy: s.Config.Fulltext.Fuzzy, Filter: req.filter(), Explain: req.Explain}
	q.Filter.Source = lookup.SourceFilter(e.access, q.Filter.Source)
	wanted, depth := req.TopK, rerankDepth(req.TopK)
	if strategy != config.NoReranker {
		wanted = max(wanted, depth)
	}
	q.Limit = fusion.Reach(wanted)
	if reply.SearchMode != modeFulltext {
		if q.Vectors, err = e.queryVectors(ctx, s, req, forPictures, reply); err != nil {
			return nil, err
		}
		if len(q.Vectors) == 0 {
			reply.SearchMode = modeFulltext
		} else if reply.SearchMode == modeVector || q.Text == "" {
			q.Text, reply.SearchMode = "", modeVector
		}
	}
	err = e.visible().View(ctx, func(db backend.Reader) error {
		for space := range q.Vectors {
			if db.State().Settings.Models[space] != s.Settings.Models[space] {
				return errModelChanged
			}
		}
		hits, err := retrieve(ctx, db, q, req, wanted)
		if err == nil {
			reply.Results, err = results(db, hits)
		}
		if err == nil && req.Pictures {
			attachPictures(db, hits, reply.Results)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if strategy != config.NoReranker {
		e.rerank(ctx, s, strategy, req.Query, reply, depth)
	}
	return reply, ctx.Err()
}

// descend lowers each score that exceeds the one before it.
func descend(results []Result) {
	for i := 1; i < len(results); i++ {
		if r, most := &results[i], results[i-1].Score; r.Score > most {
			r.Explain = object(r.Explain)
			r.Explain["demoted_from"], r.Score = r.Score, most
		}
	}
}

// warnOfState says when a search cannot have seen everything.
func (e *Engine) warnOfState(reply *SearchReply, s settings.Snapshot) {
	for _, j := range e.jobs.All() {
		status := j.Status()
		if j.Kind != ingestJob || status.State != jobs.Running {
			continue
		}
		// Once the work is counted in chunks or pictures, all text is in, and the search says what lacks vectors.
		switch p := status.Progress; {
		case p.Unit != "":
			reply.warn("all files can be searched, and job %s is %s: %d of %d %s are done", j.ID, p.Task, p.Done, p.Total, p.Unit)
		case p.Total > 0 && !p.Bytes:
			reply.warn("indexing is under way (job %s, %d of %d files), so results may be incomplete", j.ID, p.Done, p.Total)
		default:
			reply.warn("indexing is under way (job %s), so results may be incomplete", j.ID)
		}
		return
	}
	if s.Counts.Documents == 0 {
		reply.warn("the database %s holds no documents; ingest a folder first", e.access.Home)
	}
}
