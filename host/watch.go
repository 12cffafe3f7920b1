package host

import (
	"context"

	"github.com/anole/anole/host/internal/ingest"
)

// Watch keeps some paths, and the engine's sites, up to date. Of all the processes
// that watch the same ones for a database, one does the work until it exits or falls silent.
type Watch struct {
	engine *Engine
	watch  *ingest.Watch
	// invalid is why the request can never be carried out.
	invalid error
}

// Watch returns a watch that has done nothing yet. Call CatchUp, and then Follow.
func (e *Engine) Watch(req IngestRequest) *Watch {
	invalid := req.Check()
	return &Watch{engine: e, watch: e.ingester().Watch(req.internal(), e.log), invalid: invalid}
}

// CatchUp carries out the request. A path that is missing is reported, and does not hold up the others.
func (w *Watch) CatchUp(ctx context.Context) (*IngestReply, error) {
	if w.invalid != nil {
		return nil, w.invalid
	}
	return w.engine.reply(w.watch.CatchUp(ctx))
}

// Follow indexes changes until the context ends, and reports each run that did something or failed.
func (w *Watch) Follow(ctx context.Context, report func(*IngestReply, error)) {
	if w.invalid != nil {
		report(nil, w.invalid)
		return
	}
	w.watch.Follow(ctx, func(r *ingest.Report, err error) { report(w.engine.reply(r, err)) })
}

// FollowTools keeps up to date whatever confined engines have ingested, as far as this engine sees it, until the
// context ends. It leaves out the paths that are watched anyway. It calls caughtUp once what was there at the start
// has been dealt with, and reports each run that did something or failed.
func (e *Engine) FollowTools(ctx context.Context, watched []string, caughtUp func(), report func(*IngestReply, error)) {
	asReply := func(r *ingest.Report, err error) { report(e.reply(r, err)) }
	e.ingester().FollowTools(ctx, watched, e.log, caughtUp, asReply)
}
