package host

import (
	"context"

	"github.com/anole/anole/host/internal/ingest"
)

// Watch keeps some paths, and the engine's sites, up to date. If several processes watch the same paths for one
// database, only one does the work, and another takes over when it exits or is suspended.
type Watch struct {
	engine *Engine
	watch  *ingest.Watch
	// invalid is why the request can never be carried out.
	invalid error
}

// Watch returns a watch that has done nothing yet. Call CatchUp, and then Follow.
func (e *Engine) Watch(req IngestRequest) *Watch {
	invalid := req.Check()
	return &Watch{engine: e, watch: e.ingester().Watch(ingest.Request(req), e.log), invalid: invalid}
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

// FollowTools keeps up to date the paths that assistants have ingested through confined engines, as far as this engine
// sees them, until the context ends. It leaves out the watched paths, which the caller watches already. It calls
// caughtUp once the paths that were there at the start are up to date, and reports each run that did something or
// failed.
func (e *Engine) FollowTools(ctx context.Context, watched []string, caughtUp func(), report func(*IngestReply, error)) {
	asReply := func(r *ingest.Report, err error) { report(e.reply(r, err)) }
	e.ingester().FollowTools(ctx, watched, e.log, caughtUp, asReply)
}
