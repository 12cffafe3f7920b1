package stages

import (
	"context"
	"errors"
	"time"

	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// ModelJob is the kind of job that fetches and loads a model.
const ModelJob = "download"

const (
	// freshFor is how long the outcome of a preparation is reused. It is well under a worker's idle time, so a
	// restarted worker is asked again which model it has, and a server that was offline tries again.
	freshFor = time.Minute
	// pollEvery spaces the questions to a plugin that answers at once.
	pollEvery = 50 * time.Millisecond
)

// ErrDownloading tells a caller that would not wait that the model is on its way.
var ErrDownloading = errors.New("the model is still downloading")

type preparation struct {
	job   *jobs.Job
	ended time.Time // guarded by the registry
}

// StartPreparing starts to prepare a stage, unless that is under way or freshly done.
func (r *Registry) StartPreparing(s *Stage) *jobs.Job {
	r.mu.Lock()
	defer r.mu.Unlock()
	earlier := r.prepared[s.Fingerprint]
	if earlier != nil && (earlier.ended.IsZero() || time.Since(earlier.ended) < freshFor) {
		return earlier.job
	}
	p := new(preparation)
	r.prepared[s.Fingerprint] = p
	p.job = r.jobs.Start(ModelJob, func(ctx context.Context) (any, error) {
		model, err := r.PrepareUntil(ctx, s, sdk.Fetch)
		r.mu.Lock()
		defer r.mu.Unlock()
		p.ended = time.Now()
		return model, err
	})
	return p.job
}

// ForgetFailure makes the next StartPreparing try again, if the last one failed.
func (r *Registry) ForgetFailure(s *Stage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := r.prepared[s.Fingerprint]
	if p != nil && p.job.Status().Err != nil {
		delete(r.prepared, s.Fingerprint)
	}
}

// Ready prepares a stage, once for all callers, and returns its model if it has one. It always waits for a model to
// load. Without waitForDownload, it returns [ErrDownloading] if the model must be downloaded first.
func (r *Registry) Ready(ctx context.Context, s *Stage, waitForDownload bool) (sdk.Model, error) {
	status := r.StartPreparing(s).Watch(ctx, func(p progress.Progress) bool {
		if p.Task == "" {
			return true
		}
		if waitForDownload {
			progress.Report(ctx, p)
		}
		return waitForDownload
	})
	switch {
	case ctx.Err() != nil:
		return sdk.Model{}, ctx.Err()
	case status.State == jobs.Running:
		return sdk.Model{}, ErrDownloading
	case status.State == jobs.Cancelled:
		return sdk.Model{}, sdk.Errorf(sdk.Unavailable, "the download of the model was cancelled")
	}
	model, _ := status.Result.(sdk.Model)
	return model, status.Err
}

// PrepareUntil asks a plugin to prepare until it has reached the goal or failed.
func (r *Registry) PrepareUntil(ctx context.Context, s *Stage, goal sdk.Goal) (sdk.Model, error) {
	for {
		status, err := r.Prepare(ctx, s.Plugin, s.Kind, goal)
		switch {
		case err != nil:
			return sdk.Model{}, err
		case status.Progress == nil && status.Model != nil:
			return *status.Model, nil
		case status.Progress == nil:
			return sdk.Model{}, nil
		}
		p := status.Progress
		progress.Report(ctx, progress.Progress{Task: p.Task, Done: p.Done, Total: p.Total, Bytes: true})
		select {
		case <-ctx.Done():
			return sdk.Model{}, ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}

// CodeOf returns the code of a plugin's error.
func CodeOf(err error) sdk.Code {
	if e, ok := errors.AsType[*sdk.Error](err); ok {
		return e.Code
	}
	return sdk.Failed
}

// Mismatch refuses a model whose vectors cannot be compared with the stored ones.
func Mismatch(stored, now sdk.Model) error {
	if stored.ID == now.ID && stored.Dimensions == now.Dimensions {
		if sdk.SamplesAgree(stored.Sample, now.Sample) {
			return nil
		}
		err := fault.New(fault.ModelMismatch,
			"the model that now answers to the name %s is not the one that made the database's vectors", stored.Name)
		return fault.Fix(err, "Serve the earlier model again, or run anole rebuild to embed everything with this one.",
			"To change the server too, ingest with --force-rebuild and a --config file that names it")
	}
	var err *fault.Error
	switch {
	case stored.Name != now.Name:
		err = fault.New(fault.ModelMismatch,
			"the database holds vectors of %s, which cannot be mixed with %s", stored.Name, now.Name)
	case now.Dimensions != 0 && now.Dimensions != stored.Dimensions:
		err = fault.New(fault.DimensionMismatch,
			"the database holds vectors of %s with %d dimensions, and it now gives %d",
			stored.Name, stored.Dimensions, now.Dimensions)
	default:
		err = fault.New(fault.ModelMismatch,
			"the files or settings of %s are not those that made the database's vectors", stored.Name)
	}
	return fault.Fix(err, "Keep the stored model, or embed everything again.",
		"Leave the model and embedder out, to keep "+stored.Name,
		"Ingest with --force-rebuild (force_rebuild over MCP) to embed all documents with the new model",
		"Use another database with --db")
}
