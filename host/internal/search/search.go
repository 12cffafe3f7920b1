// Package search turns a query into a reply. [Searcher.Search] takes it through these steps:
//
//	parse.go     embeds the query, or reads the example that hits are to be like
//	expand.go    asks the expander, if there is one, for other wordings
//	retrieve.go  has the backend find and score chunks, under the request's filters
//	code.go      pins the definition of a name that the query has, and moves tests and generated code down
//	adjust.go    folds duplicates, and moves near copies and further hits from one document down
//	rerank.go    has the reranker, if there is one, score the first hits again
//	select.go    decides what is worth quoting, once relevant.go has decided that anything is
//	cite.go      reads, cites and highlights only what was selected
//
// # Where a score comes from
//
// The backend makes each score with [github.com/anole/anole/internal/fusion], whose package comment in
// internal/fusion/doc.go works through an example. This package changes a score in five cases:
//
//   - A hit for another wording is multiplied by the weight of that wording (expand.go).
//   - In code, the definition of a name in the query gets the best score, and at least 0.9. Other rules of
//     internal/coderank raise a score, as for a file that the query names, or move a hit down, as for a test (code.go).
//   - Of several copies of a passage, the one that is shown takes the score of the best (adjust.go).
//   - A reranker's score replaces the first one, except that a cross-encoder's is blended with it (rerank.go).
//   - A hit that was moved down is capped at the score of the hit before it (adjust.go).
//
// The thresholds that decide what is shown are in tuning.go.
package search

import (
	"cmp"
	"context"
	"errors"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// Searcher searches one database for one caller.
type Searcher struct {
	// DB is the database as the caller sees it.
	DB      backend.Viewer
	Access  *access.Policy
	Plugins *stages.Registry
	// Patient makes a search wait for a model to download. Otherwise it uses keywords alone meanwhile.
	Patient bool
	// ReadPicture returns the bytes of a picture to search by, if the caller may read it.
	ReadPicture func(ctx context.Context, path string) ([]byte, error)
	// UnderWay says how far this process is with indexing, or is "" if it is not.
	UnderWay string
}

// errChanged says that a rebuild has swapped the model in mid-search.
var errChanged = errors.New("the database's model changed during the search")

// Search returns the passages that best answer a query. If its embedding model or its reranker is missing, it still
// answers, with a warning.
func (s *Searcher) Search(ctx context.Context, req Request) (*Reply, error) {
	return All(ctx, []*Searcher{s}, req)
}

// search returns a reply that has yet to be finished. It starts again if the model changes under it.
func (s *Searcher) search(ctx context.Context, req Request) (*Reply, error) {
	reply, err := s.attempt(ctx, req)
	if errors.Is(err, errChanged) {
		return s.attempt(ctx, req)
	}
	return reply, err
}

// A search is one request on its way through the pipeline.
type search struct {
	*Searcher
	req      Request
	snapshot settings.Snapshot
	reply    *Reply

	// strategy names the reranker, or is config.NoReranker.
	strategy string
	// words are what is searched for: the query, with the caption of any picture.
	words string
	// query is what the backend is asked, and reading is how its keyword search understood the words.
	query   corpus.Query
	reading *corpus.Reading
	// alternatives are the other wordings of the query.
	alternatives []*search
	// weight is what the scores of an alternative are multiplied by.
	weight float64
	// example is the document that hits are to be like, or nil.
	example *backend.Entry
	// filter is the request's filter, resolved against the database and the caller's rights.
	filter lookup.Narrowing
	// isRelevant is false if not even the best hit has to do with the query.
	isRelevant bool
}

func (s *Searcher) attempt(ctx context.Context, req Request) (*Reply, error) {
	snapshot, err := settings.Read(ctx, s.DB, s.Plugins)
	if err != nil {
		return nil, err
	}
	strategy, err := strategyOf(snapshot, req)
	if err != nil {
		return nil, err
	}
	reply := &Reply{
		Query:             req.Query,
		SearchMode:        cmp.Or(req.Mode, modeHybrid),
		RerankingStrategy: config.NoReranker,
		Warnings:          []string{},
	}
	q := &search{Searcher: s, req: req, snapshot: snapshot, reply: reply, strategy: strategy}
	q.reply.warn("%s", s.UnderWay)
	if s.UnderWay == "" && snapshot.Counts.Documents == 0 {
		q.reply.warn("the database %s holds no documents; ingest a folder first", s.Access.Home)
	}

	if err := q.parse(ctx); err != nil {
		return nil, err
	}
	if err := q.expand(ctx); err != nil {
		return nil, err
	}
	if err := q.run(ctx); err != nil {
		return nil, err
	}
	return q.reply, ctx.Err()
}

// run takes one view of the database, or two if there is a reranker, because no view is held across a plugin call.
func (q *search) run(ctx context.Context) error {
	var candidates []*candidate
	var version string
	reranks := q.strategy != config.NoReranker
	err := q.DB.View(ctx, func(db backend.Reader) (err error) {
		version = db.State().Version
		candidates, err = q.retrieveAll(ctx, db)
		if err != nil {
			return err
		}
		if reranks {
			return load(db, candidates, (*candidate).loadText)
		}
		return q.answer(db, candidates)
	})
	if err != nil || !reranks {
		return err
	}

	q.rerank(ctx, candidates)
	return q.DB.View(ctx, func(db backend.Reader) error {
		if db.State().Version == version {
			return q.answer(db, candidates)
		}
		current, err := stillStored(db, candidates)
		if err != nil {
			return err
		}
		return q.answer(db, current)
	})
}

// answer selects among the candidates, and fills in the reply.
func (q *search) answer(db backend.Reader, candidates []*candidate) error {
	quoted, listed, err := q.choose(db, candidates)
	if err != nil {
		return err
	}
	if err := q.cite(db, quoted, listed); err != nil {
		return err
	}
	return q.addWarnings(db, candidates, len(quoted))
}
