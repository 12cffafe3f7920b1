package mcp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
)

const (
	running = "running"

	// A call that comes within catchUpGrace of the start waits for the server's
	// folders to be checked. With nothing indexed yet it waits up to firstResults,
	// since an empty answer would send the model away.
	catchUpGrace = 2 * time.Second
	firstResults = 20 * time.Second
)

type work = func(context.Context) (*host.IngestReply, error)

type jobReply struct {
	*host.Job
	Result *ingestReply `json:"result,omitempty"`
}

// start begins a job that logs its end and tells clients what it changed.
func (s *server) start(w work) (id string) {
	return s.engine.Start(func(ctx context.Context) (*host.IngestReply, error) {
		reply, err := w(ctx)
		switch {
		case err == nil:
			s.log.Info("indexed", "database", reply.Database, "processed", reply.DocumentsProcessed,
				"unchanged", reply.DocumentsUnchanged, "removed", reply.DocumentsRemoved, "failed", reply.DocumentErrors)
			for _, warning := range reply.Warnings {
				s.log.Warn(warning)
			}
		case ctx.Err() == nil:
			s.log.Error("indexing failed", "cause", fault.Explain(err))
		}
		s.announceChange(ctx)
		return reply, err
	})
}

// run returns the work's reply if it ends soon enough, and otherwise its job.
func (s *server) run(ctx context.Context, w work) (any, error) {
	id := s.start(func(ctx context.Context) (*host.IngestReply, error) {
		// The user's flags go first, or a quick client would begin the database with
		// the default model. They are stored no later than the first path.
		_ = s.awaitCatchUpUntil(ctx, func(stats *host.Stats) bool { return len(stats.Paths) > 0 }) // its failure is not this job's
		return w(ctx)
	})
	job, err := s.wait(ctx, id, s.patience)
	switch {
	case err != nil:
		return nil, err
	case ctx.Err() != nil:
		// The client cancelled the call, and will never learn the job's id.
		return nil, errors.Join(ctx.Err(), s.engine.Cancel(id))
	case job.Failure != nil:
		return nil, job.Failure
	case job.Result != nil:
		return fitIngest(job.Result), nil
	}
	return jobReply{Job: job}, nil
}

func (s *server) wait(ctx context.Context, id string, limit time.Duration) (*host.Job, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return s.engine.Wait(ctx, id)
}

func (s *server) jobStatus(ctx context.Context, a arguments) (any, error) {
	id := get[string](a, "job_id")
	if id == "" {
		stats, err := s.engine.Stats(ctx)
		if err != nil {
			return nil, err
		}
		if id = latest(stats.Jobs); id == "" {
			return nil, fault.Fix(fault.New(fault.NotFound, "this server has run no job"), "Call ingest to start one, or get_stats for the database's state.")
		}
	}
	var limit time.Duration
	if get[bool](a, "cancel") {
		if err := s.engine.Cancel(id); err != nil {
			return nil, err
		}
		limit = 5 * time.Second
	}
	job, err := s.wait(ctx, id, limit)
	if err != nil {
		return nil, err
	}
	return jobReply{job, fitIngest(job.Result)}, nil
}

// latest prefers an ingest to the download that it started.
func latest(jobs []host.Job) (id string) {
	for _, j := range jobs {
		if j.Kind == "ingest" || id == "" {
			id = j.ID
		}
	}
	return id
}

// awaitCatchUp gives the indexing of the server's own paths a moment to finish,
// and returns a warning if it has failed.
func (s *server) awaitCatchUp(ctx context.Context) (warnings []string) {
	if s.catchUp == "" {
		return nil
	}
	_, _ = s.wait(ctx, s.catchUp, catchUpGrace-time.Since(s.started)) // its state is read below
	ctx, cancel := context.WithTimeout(ctx, firstResults)
	defer cancel()
	if failure := s.awaitCatchUpUntil(ctx, func(stats *host.Stats) bool { return stats.TotalDocuments > 0 }); failure != nil {
		return []string{"the server's folders could not be indexed, so results may be stale: " + fault.Explain(failure)}
	}
	return nil
}

// awaitCatchUpUntil waits until the start-up job has ended or has done enough,
// and returns its failure if it has one.
func (s *server) awaitCatchUpUntil(ctx context.Context, enough func(*host.Stats) bool) *host.Error {
	for limit := time.Duration(0); s.catchUp != ""; limit = 100 * time.Millisecond {
		job, err := s.wait(ctx, s.catchUp, limit)
		if err != nil {
			break // so many jobs have followed that it is forgotten
		}
		if job.State != running || ctx.Err() != nil {
			return job.Failure
		}
		if stats, err := s.engine.Stats(ctx); err != nil || enough(stats) {
			break
		}
	}
	return nil
}

// withProgress passes an operation's progress on to a client that asked for it.
func (s *server) withProgress(ctx context.Context, req mcp.CallToolRequest) context.Context {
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
		// The protocol wants progress that only rises, and a job has several
		// tasks. So a task that counts bytes, or counts again, only nudges it.
		params := map[string]any{"progressToken": req.Params.Meta.ProgressToken, "message": p.Task}
		if p.Total > 0 {
			params["message"] = fmt.Sprintf("%s: %d of %d", p.Task, p.Done, p.Total)
		}
		if !p.Bytes && p.Total > 0 && float64(p.Done) > sent {
			sent, params["total"] = float64(p.Done), p.Total
		} else {
			sent = max(0, sent+1.0/1024)
		}
		params["progress"] = sent
		if err := s.mcp.SendNotificationToClient(ctx, "notifications/progress", params); err != nil {
			s.log.Debug("progress was not sent", "cause", err)
		}
	})
}
