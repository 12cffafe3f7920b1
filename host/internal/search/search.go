// Package search turns a query into hits.
//
//	parse ─► expand ─► retrieve and fuse ─► adjust ─► rerank ─► select ─► cite
//
// The backend retrieves by keywords and by vectors, and fuses the two. Adjusting applies the rules for code,
// and makes repeats give way. Selecting decides what is worth quoting, and only that is cited, highlighted and given
// its picture.
package search

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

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
	// Patient waits for a model to download. Otherwise keywords have to do meanwhile.
	Patient bool
	// ReadPicture returns the bytes of a picture to search by, if the caller may read it.
	ReadPicture func(ctx context.Context, path string) ([]byte, error)
	// UnderWay says how far this process is with indexing, or is "" if it is not.
	UnderWay string
}

// errChanged says that a rebuild has swapped the model in mid-search.
var errChanged = errors.New("the database's model changed during the search")

// Search returns the passages that best answer a query. Without its model or its reranker it still answers, with a warning.
func (s *Searcher) Search(ctx context.Context, req Request) (*Reply, error) {
	started := time.Now()
	if err := req.Check(); err != nil {
		return nil, err
	}
	req.Query = strings.ToValidUTF8(req.Query, " ")
	reply, err := s.attempt(ctx, req)
	if errors.Is(err, errChanged) {
		reply, err = s.attempt(ctx, req)
	}
	if err != nil {
		return nil, err
	}
	reply.finish(started)
	return reply, nil
}

// A search is one request on its way through the pipeline.
type search struct {
	*Searcher
	req   Request
	now   settings.Snapshot
	reply *Reply

	// strategy names the reranker, or is config.NoReranker.
	strategy string
	// words are what is searched for: the query, with the caption of any picture.
	words   string
	query   corpus.Query
	reading *corpus.Reading
	// alternatives are the other wordings of the query.
	alternatives []alternative
	// example is the document that hits are to be like, or nil.
	example *backend.Entry
	// filter is the request's as it was meant.
	filter lookup.Narrowing
	// isRelevant is false if not even the best hit has to do with the query.
	isRelevant bool
}

func (s *Searcher) attempt(ctx context.Context, req Request) (*Reply, error) {
	now, err := settings.Read(ctx, s.DB, s.Plugins)
	if err != nil {
		return nil, err
	}
	q := &search{Searcher: s, req: req, now: now, reply: &Reply{
		Query: req.Query, SearchMode: cmp.Or(req.Mode, modeHybrid), RerankingStrategy: config.NoReranker, Warnings: []string{},
	}}
	if q.strategy, err = strategyOf(now, req); err != nil {
		return nil, err
	}
	q.reply.warn("%s", s.UnderWay)
	if s.UnderWay == "" && now.Counts.Documents == 0 {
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

// run takes one view of the database, or two if a reranker has to be called in between.
func (q *search) run(ctx context.Context) error {
	var candidates []*candidate
	var version string
	reranks := q.strategy != config.NoReranker
	err := q.DB.View(ctx, func(db backend.Reader) (err error) {
		version = db.State().Version
		if candidates, err = q.retrieveAll(ctx, db); err != nil {
			return err
		}
		if reranks {
			return loadAll(db, candidates)
		}
		return q.answer(db, candidates)
	})
	if err != nil || !reranks {
		return err
	}
	q.rerank(ctx, candidates)
	return q.DB.View(ctx, func(db backend.Reader) (err error) {
		current := candidates
		if db.State().Version != version {
			if current, err = stillStored(db, candidates); err != nil {
				return err
			}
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
	return q.remark(db, candidates, len(quoted))
}
