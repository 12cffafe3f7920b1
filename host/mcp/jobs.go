package mcp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/anole/anole/host"
	"github.com/anole/anole/host/internal/rpc"
	"github.com/anole/anole/host/mcp/compat"
	"github.com/anole/anole/host/mcp/internal/fit"
	"github.com/anole/anole/internal/fault"
)

const (
	// cancelGrace is how long job_status waits for a job that it has cancelled to stop.
	cancelGrace = 5 * time.Second
	// maxLoggedErrors bounds the failed files that one run writes to the log.
	maxLoggedErrors = 20
)

type jobReply struct {
	*host.Job
	Result *fit.IngestReply `json:"result,omitempty"`
}

// start begins a job that logs its end and tells clients what it changed.
func (s *server) start(w compat.Work) (id string) {
	return s.engine.Start(func(ctx context.Context) (*host.IngestReply, error) {
		reply, err := w(ctx)
		if ctx.Err() == nil {
			s.logRun(reply, err)
		}
		s.announceChange(ctx)
		return reply, err
	})
}

func (s *server) logRun(reply *host.IngestReply, err error) {
	if err != nil {
		s.Log.Error("indexing failed", "cause", fault.Explain(err))
		return
	}
	s.Log.Info("indexed", "database", reply.Database, "processed", reply.DocumentsProcessed,
		"unchanged", reply.DocumentsUnchanged, "removed", reply.DocumentsRemoved, "failed", reply.DocumentErrors)
	for _, p := range reply.Errors[:min(len(reply.Errors), maxLoggedErrors)] {
		s.Log.Warn("not indexed", "source", p.Source, "cause", p.Reason)
	}
	for _, warning := range reply.Warnings {
		s.Log.Warn(warning)
	}
}

// run returns the work's reply if it ends soon enough, and otherwise its job.
func (s *server) run(ctx context.Context, w compat.Work) (any, error) {
	id := s.start(func(ctx context.Context) (*host.IngestReply, error) {
		// The user's flags must be stored first, or a quick client would create the database with the default model.
		// The start-up job stores them no later than its first path, so there is no need to wait beyond that.
		s.awaitStartupJob(ctx, func(stats *host.Stats) bool { return len(stats.Paths) > 0 })
		return w(ctx)
	})
	job, err := s.wait(s.withProgress(ctx), id, s.jobTimeout)
	switch {
	case err != nil:
		return nil, err
	case ctx.Err() != nil:
		// The client cancelled the call, and will never learn the job's id.
		return nil, errors.Join(ctx.Err(), s.engine.Cancel(id))
	case job.Failure != nil:
		return nil, job.Failure
	case job.Result != nil:
		return fit.Ingest(job.Result, s.Budget(ctx)), nil
	}
	return jobReply{Job: job}, nil
}

func (s *server) wait(ctx context.Context, id string, limit time.Duration) (*host.Job, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return s.engine.Wait(ctx, id)
}

func (s *server) jobStatus(ctx context.Context, a rpc.Arguments) (any, error) {
	id := a.Text("job_id")
	if id == "" {
		stats, err := s.engine.Stats(ctx)
		if err != nil {
			return nil, err
		}
		id = latest(stats.Jobs)
		if id == "" {
			return nil, fault.Fix(fault.New(fault.NotFound, "this server has run no job"),
				"Call ingest to start one, or get_stats for the database's state.")
		}
	}
	var limit time.Duration
	if rpc.Get[bool](a, "cancel") {
		if err := s.engine.Cancel(id); err != nil {
			return nil, err
		}
		limit = cancelGrace
	}
	job, err := s.wait(ctx, id, limit)
	if err != nil {
		return nil, err
	}
	return jobReply{job, fit.Ingest(job.Result, s.Budget(ctx))}, nil
}

// latest returns the id of the latest ingest, or of the first job if there is no ingest. An ingest is preferred because
// the download of a model that it starts is a later job.
func latest(all []host.Job) (id string) {
	for _, j := range all {
		if j.Kind == "ingest" || id == "" {
			id = j.ID
		}
	}
	return id
}

// withProgress passes an operation's progress on to a client that asked for it.
func (s *server) withProgress(ctx context.Context) context.Context {
	req := rpc.Request(ctx)
	if req.Params.Meta == nil || req.Params.Meta.ProgressToken == nil {
		return ctx
	}
	var mu sync.Mutex
	var last host.Progress
	sent := -1.0
	return host.WithProgress(ctx, func(p host.Progress) {
		mu.Lock()
		defer mu.Unlock()
		if p == last {
			return
		}
		last = p
		params := map[string]any{"progressToken": req.Params.Meta.ProgressToken, "message": p.Task}
		if p.Total > 0 {
			params["message"] = fmt.Sprintf("%s: %d of %d", p.Task, p.Done, p.Total)
		}
		// The protocol wants a progress that only rises, but a job has several tasks that each count from zero.
		// So a task that counts bytes, or that is behind an earlier one, raises it only by a tiny step.
		const tinyStep = 1.0 / 1024
		if !p.Bytes && p.Total > 0 && float64(p.Done) > sent {
			sent = float64(p.Done)
			params["total"] = p.Total
		} else {
			sent = max(0, sent+tinyStep)
		}
		params["progress"] = sent
		if err := s.SendNotificationToClient(ctx, "notifications/progress", params); err != nil {
			s.Log.Debug("progress was not sent", "cause", err)
		}
	})
}
