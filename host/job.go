package host

import (
	"context"
	"fmt"

	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/internal/fault"
)

// The kinds of job, besides the download of a model.
const (
	ingestJob = "ingest"
	purgeJob  = "purge"
)

// Job is work that goes on in the background: an ingest, a download, or the purge after a deletion.
type Job struct {
	ID string `json:"job_id"`
	// Kind is "ingest", "download" or "purge".
	Kind string `json:"kind"`
	// State is "running", "done", "failed" or "cancelled".
	State string `json:"state"`
	// Task says what Done and Total count: files, chunks, pictures, or the bytes of a download.
	Task  string `json:"task,omitempty"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
	// Result is set when an ingest is done, and Failure when any job has failed.
	Result  *IngestReply `json:"result,omitempty"`
	Failure *Error       `json:"failure,omitempty"`
}

// Start runs an ingest, a sync or a rebuild in the background, until it ends, is
// cancelled or the engine is closed. It returns the job's id.
func (e *Engine) Start(work func(context.Context) (*IngestReply, error)) string {
	return e.jobs.Start(ingestJob, func(ctx context.Context) (any, error) { return work(ctx) }).ID
}

// Wait returns a job's state once the job or the context has ended, and reports
// its progress to the context meanwhile. The job outlives the context.
func (e *Engine) Wait(ctx context.Context, id string) (*Job, error) {
	j, err := e.job(id)
	if err != nil {
		return nil, err
	}
	status := j.Watch(ctx, func(p Progress) bool {
		if p.Task != "" {
			progress.Report(ctx, p)
		}
		return true
	})
	return jobOf(j, status), nil
}

// Cancel asks a job to stop. What it has finished stays.
func (e *Engine) Cancel(id string) error {
	j, err := e.job(id)
	if err != nil {
		return err
	}
	j.Cancel()
	return nil
}

func (e *Engine) job(id string) (*jobs.Job, error) {
	var known []string
	for _, j := range e.jobs.All() {
		if j.ID == id {
			return j, nil
		}
		known = append(known, j.ID)
	}
	return nil, fault.Fix(fault.New(fault.NotFound, "there is no job %q", id),
		"Jobs end with their server. Ingest again to finish interrupted work.", known...)
}

func jobOf(j *jobs.Job, s jobs.Status) *Job {
	p := s.Progress
	job := &Job{ID: j.ID, Kind: j.Kind, State: s.State, Task: p.Task, Done: p.Done, Total: p.Total}
	job.Result, _ = s.Result.(*IngestReply)
	if s.State == jobs.Failed {
		job.Failure = fault.From(s.Err)
	}
	return job
}

// underWay returns the note that a search gives while an ingest is running, or "" if none is.
func (e *Engine) underWay() string {
	for _, j := range e.jobs.All() {
		status := j.Status()
		if j.Kind != ingestJob || status.State != jobs.Running {
			continue
		}
		// An ingest counts files while it reads them. Once it counts chunks or pictures, all text is searchable.
		p := status.Progress
		switch {
		case p.Unit != "":
			return fmt.Sprintf("all files can be searched, and job %s is %s: %d of %d %s are done",
				j.ID, p.Task, p.Done, p.Total, p.Unit)
		case p.Total > 0 && !p.Bytes:
			return fmt.Sprintf("indexing is under way (job %s, %d of %d files), so results may be incomplete",
				j.ID, p.Done, p.Total)
		}
		return fmt.Sprintf("indexing is under way (job %s), so results may be incomplete", j.ID)
	}
	return ""
}

// Progress is the state of a long operation: its Task, and Done of Total. The numbers count files, unless Bytes is set
// or Unit names something else.
type Progress = progress.Progress

// WithProgress returns a context whose operations report their progress. The
// function must not block, and may be called from several goroutines at once.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return progress.With(ctx, report)
}
