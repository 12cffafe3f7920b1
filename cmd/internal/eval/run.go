package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

// NoReranker is the strategy that leaves a ranking as it is.
const NoReranker = "disabled"

// Set is some questions and the database that is to answer them.
type Set struct {
	Questions []Question
	// Progress, if not nil, is called after each question.
	Progress func(m Method, done, total int)
	// Name returns what the questions call a document.
	Name func(host.Document) string

	engine   *host.Engine
	warnings []string
}

// Method is one way to search.
type Method struct {
	SearchMode        string `json:"search_mode"`
	RerankingStrategy string `json:"reranking_strategy"`
}

// Methods returns each search mode without a reranker, and then the last mode with each reranker.
func Methods(modes, rerankers []string) (methods []Method) {
	for _, mode := range modes {
		methods = append(methods, Method{mode, NoReranker})
	}
	for _, name := range rerankers {
		methods = append(methods, Method{modes[len(modes)-1], name})
	}
	return methods
}

func (m Method) String() string {
	if m.RerankingStrategy == NoReranker {
		return m.SearchMode
	}
	return m.SearchMode + " + " + m.RerankingStrategy
}

// Report is the outcome of several methods on one set.
type Report struct {
	Model     string   `json:"model"`
	Documents int      `json:"documents"`
	Questions int      `json:"questions"`
	Runs      []Run    `json:"runs"`
	Warnings  []string `json:"warnings"`
}

// Run is the outcome of one method.
type Run struct {
	Method
	Metrics
	LatencyP50 float64 `json:"latency_p50_ms"`
	LatencyP95 float64 `json:"latency_p95_ms"`
	// AUC says how well the best hit's score tells the questions that have an
	// answer from those that have none. It is nil unless there are both.
	AUC    *float64 `json:"answerable_auc,omitempty"`
	Misses []Miss   `json:"misses"`
	// BestScores has the first hit's score for each question.
	BestScores []float64 `json:"-"`
}

// Miss is a question with no right document among the first five.
type Miss struct {
	ID       string   `json:"id,omitempty"`
	Question string   `json:"question"`
	Expected []string `json:"expected"`
	Found    []string `json:"found"`
	// Rank is that of the first right document, or 0 if it is not among the first ten.
	Rank int `json:"rank"`
}

// missedAfter is the last rank at which a right document is not a [Miss].
const missedAfter = 5

// errDegraded says that the engine answered by another method than it was asked to.
var errDegraded = errors.New("it could not run")

// Measure runs each method. One that the engine cannot run is left out with a
// warning, because the figures would be those of its fallback.
func (s *Set) Measure(ctx context.Context, methods []Method) (*Report, error) {
	stats, err := s.engine.Stats(ctx)
	if err != nil {
		return nil, err
	}
	report := &Report{Model: stats.Model, Documents: stats.TotalDocuments, Questions: len(s.Questions)}
	for _, m := range methods {
		run, err := s.run(ctx, m)
		switch {
		case errors.Is(err, errDegraded):
			s.warn(fmt.Sprintf("%v is left out, as %v", m, err))
		case err != nil:
			return nil, err
		default:
			report.Runs = append(report.Runs, *run)
		}
	}
	if len(report.Runs) == 0 {
		return nil, fault.Invalid("Mend the cause, or choose another search mode or reranker.",
			"nothing was measured: %s", strings.Join(s.warnings, "; "))
	}
	report.Warnings = append([]string{}, s.warnings...)
	return report, nil
}

func (s *Set) run(ctx context.Context, m Method) (*Run, error) {
	// The first search loads the models, and is not timed.
	if _, err := s.search(ctx, m, s.Questions[0].Text, Depth); err != nil {
		return nil, err
	}

	run := &Run{Method: m, Misses: []Miss{}}
	var rankings [][]string
	var latencies, answerable, unanswerable []float64
	for i, q := range s.Questions {
		a, err := s.ask(ctx, m, q)
		if err != nil {
			return nil, err
		}
		rankings = append(rankings, a.ranking)
		latencies = append(latencies, a.latency)
		run.BestScores = append(run.BestScores, a.bestScore)
		if s.Progress != nil {
			s.Progress(m, i+1, len(s.Questions))
		}
		if len(q.Grades) == 0 {
			unanswerable = append(unanswerable, a.bestScore)
			continue
		}
		answerable = append(answerable, a.bestScore)
		rank := firstRight(q.Grades, a.ranking)
		if rank == 0 || rank > missedAfter {
			found := a.ranking[:min(missedAfter, len(a.ranking))]
			miss := Miss{ID: q.ID, Question: q.Text, Expected: q.expected(), Found: found, Rank: rank}
			run.Misses = append(run.Misses, miss)
		}
	}

	run.Metrics = Mean(s.Questions, rankings)
	slices.Sort(latencies)
	run.LatencyP50 = latencies[len(latencies)/2]
	run.LatencyP95 = latencies[len(latencies)*95/100]
	if len(answerable) > 0 && len(unanswerable) > 0 {
		run.AUC = new(AUC(answerable, unanswerable))
	}
	return run, nil
}

type answer struct {
	// ranking has each document once, at the place of its best passage.
	ranking            []string
	bestScore, latency float64
}

// topKs are the numbers of passages to ask for. A search ranks passages, and one document may have many of them, so
// each is tried in turn until they come from [Depth] documents.
var topKs = []int{2 * Depth, 10 * Depth, 100 * Depth}

func (s *Set) ask(ctx context.Context, m Method, q Question) (a answer, _ error) {
	for i, topK := range topKs {
		reply, err := s.search(ctx, m, q.Text, topK)
		if err != nil {
			return a, err
		}
		if i == 0 {
			a.latency = reply.SearchTimeMS
		}
		a.ranking = []string{}
		for _, r := range reply.Results {
			name := s.Name(r.Document)
			if q.Origin != "" && name == q.Origin {
				continue
			}
			a.bestScore = max(a.bestScore, r.Score)
			if len(a.ranking) < Depth && !slices.Contains(a.ranking, name) {
				a.ranking = append(a.ranking, name)
			}
		}
		if len(a.ranking) == Depth || len(reply.Results) < topK {
			break
		}
	}
	return a, nil
}

func (s *Set) search(ctx context.Context, m Method, query string, topK int) (*host.SearchReply, error) {
	reply, err := s.engine.Search(ctx, host.SearchRequest{
		Query:          query,
		TopK:           topK,
		Mode:           m.SearchMode,
		Rerank:         new(m.RerankingStrategy != NoReranker),
		RerankStrategy: m.RerankingStrategy,
	})
	if err != nil {
		return nil, err
	}
	// No reranker runs on an empty list of hits, and that is no fault.
	lostReranker := reply.RerankingStrategy != m.RerankingStrategy && len(reply.Results) > 0
	if reply.SearchMode != m.SearchMode || lostReranker {
		return nil, fmt.Errorf("%w: %s", errDegraded, strings.Join(reply.Warnings, "; "))
	}
	for _, w := range reply.Warnings {
		s.warn(w)
	}
	return reply, nil
}

func (s *Set) warn(text string) {
	if !slices.Contains(s.warnings, text) {
		s.warnings = append(s.warnings, text)
	}
}
