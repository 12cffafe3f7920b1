package host

import (
	"context"
	"fmt"

	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/location"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/corpus"
)

// Stats describe a database.
type Stats struct {
	Database    string `json:"database"`
	Description string `json:"description,omitempty"`
	Mode        string `json:"mode"`
	Model       string `json:"model"`
	// ChosenModel is the embedding model that the settings choose. In multimodal mode it is the model of pictures,
	// whereas Model names that of text until some picture has a vector.
	ChosenModel string `json:"-"`
	// ModelDimensions is zero until there are vectors.
	ModelDimensions   int    `json:"model_dimensions"`
	RerankingStrategy string `json:"reranking_strategy"`
	TotalDocuments    int    `json:"total_documents"`
	TotalChunks       int    `json:"total_chunks"`
	// EmbeddedChunks have a vector. The others are found by keyword only.
	EmbeddedChunks int `json:"embedded_chunks"`
	// Paths are the files, folders and addresses that were ingested.
	Paths []string `json:"paths"`
	// ContentTypes and FileTypes count documents, the latter by extension.
	ContentTypes map[string]int `json:"content_types"`
	FileTypes    map[string]int `json:"file_types"`
	// SkippedFiles and FailedFiles count files by reason.
	SkippedFiles map[string]int `json:"skipped_files"`
	FailedFiles  map[string]int `json:"failed_files"`
	// Jobs are this process's own, without their results.
	Jobs     []Job    `json:"jobs"`
	Warnings []string `json:"warnings"`
}

// Stats describes the database. It reads stored totals, so its time does not grow with the database.
func (e *Engine) Stats(ctx context.Context) (*Stats, error) {
	s, err := e.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if s.IsNew() {
		s.Config = e.rules().InForce(s)
	}
	counts := s.Counts.Clone()
	stats := &Stats{
		Database: e.Database(), Description: s.Config.Description, Mode: s.Config.Mode,
		RerankingStrategy: s.Config.Strategy(),
		TotalDocuments:    counts.Documents, TotalChunks: counts.Chunks, EmbeddedChunks: counts.Embedded,
		ContentTypes: object(counts.ContentTypes), FileTypes: object(counts.Extensions),
		SkippedFiles: map[string]int{}, FailedFiles: object(counts.Problems),
		Paths: []string{}, Jobs: []Job{}, Warnings: []string{},
	}
	stats.describeModel(s)
	stats.describePaths(s, e.access.Home)
	stats.describeJobs(e.jobs)
	if counts.Secrets > 0 {
		stats.SkippedFiles[find.Secret] += counts.Secrets
	}

	if counts.Unreachable > 0 {
		stats.Warnings = append(stats.Warnings, fmt.Sprintf(
			"%d of the files could not be looked at, so their documents may be stale; anole sync says why",
			counts.Unreachable))
	}
	if s.Settings.NoModel != "" && counts.Embedded < counts.Chunks {
		stats.Warnings = append(stats.Warnings, "some chunks are searched by keyword only: "+s.Settings.NoModel)
	}
	return stats, nil
}

// describePaths lists the roots and addresses, and adds up the files that were skipped under the roots.
func (stats *Stats) describePaths(s settings.Snapshot, home location.Home) {
	for _, root := range s.Settings.Roots {
		path := home.Path(string(root.Source))
		if root.Origin != home.Origin {
			path = fmt.Sprintf("%s (in %s)", root.Source, root.Origin)
		}
		stats.Paths = append(stats.Paths, path)
		for reason, n := range root.Skipped {
			stats.SkippedFiles[reason] += n
		}
	}
	for _, address := range s.Settings.Addresses {
		stats.Paths = append(stats.Paths, address.Name)
	}
}

// describeJobs lists the jobs that a user would want to know of. The loading of a model that needs no download is not
// among them, and neither is a purge that has ended.
func (stats *Stats) describeJobs(all *jobs.List) {
	for _, j := range all.All() {
		status := j.Status()
		isLocalLoad := j.Kind == stages.ModelJob && status.Progress.Task == "" && status.State != jobs.Failed
		isFinishedPurge := j.Kind == purgeJob && status.State == jobs.Done
		if isLocalLoad || isFinishedPurge {
			continue
		}
		job := jobOf(j, status)
		job.Result = nil
		stats.Jobs = append(stats.Jobs, *job)
	}
}

// describeModel names the model of pictures once it has made vectors, and until then the model of text.
func (stats *Stats) describeModel(s settings.Snapshot) {
	stats.ChosenModel = settings.ReportedModel(s.Config)
	stats.Model = settings.TextModel(s.Config)
	stats.ModelDimensions = s.Settings.Models[corpus.TextSpace].Dimensions
	if !settings.EmbedsPictures(s.Config) {
		return
	}
	stored, hasVectors := s.Settings.Models[corpus.ImageSpace]
	if hasVectors {
		stats.Model = stats.ChosenModel
		stats.ModelDimensions = stored.Dimensions
	} else if s.Counts.Pictures > 0 {
		stats.Warnings = append(stats.Warnings, fmt.Sprintf(
			"pictures are found by their captions only; an ingest or sync adds their vectors once %s can be had",
			stats.ChosenModel))
	}
}
