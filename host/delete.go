package host

import (
	"cmp"
	"context"
	"time"

	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/jobs"
	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// DeleteReply says what a deletion removed.
type DeleteReply struct {
	Success bool `json:"success"`
	// Deleted lists the doc ids.
	Deleted          []string `json:"deleted"`
	DocumentsRemoved int      `json:"documents_removed"`
	ChunksRemoved    int      `json:"chunks_removed"`
	// Warnings say if the text could not yet be taken off the disk.
	Warnings []string `json:"warnings,omitempty"`
}

// purgePatience is how long a server's deletion waits for its purge, which then goes on in the background.
const purgePatience = 5 * time.Second

// Delete removes the named documents from the database, and their text from its files: all of them, or none if a name
// fits nothing. A name is a doc id, a source or a path. Files are not touched, and stay out until they change or are
// ingested by name. The user, but not an assistant, may also name a folder, and the ingested paths at or below it are
// then forgotten. So is an address that the user names.
func (e *Engine) Delete(ctx context.Context, names ...string) (*DeleteReply, error) {
	// A first look spares a mistaken request the wait, and creates no database.
	err := e.visible().View(ctx, func(db backend.Reader) error {
		_, err := lookup.ToDelete(db, e.access, names)
		return err
	})
	if err != nil {
		return nil, err
	}
	entries, err := e.ingester().Delete(ctx, names)
	if err != nil {
		return nil, err
	}
	reply := &DeleteReply{Success: true, Deleted: []string{}, DocumentsRemoved: len(entries), Warnings: e.purge(ctx)}
	for _, entry := range entries {
		reply.Deleted = append(reply.Deleted, userpath.Printable(string(entry.DocID)))
		reply.ChunksRemoved += entry.Chunks
	}
	return reply, nil
}

// purge follows a deletion that has succeeded, so whatever goes wrong is only a warning.
func (e *Engine) purge(ctx context.Context) (warnings []string) {
	job := e.jobs.Start(purgeJob, func(ctx context.Context) (any, error) { return e.ingester().Purge(ctx) })
	if e.serving {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, purgePatience)
		defer cancel()
	}
	status := job.Watch(ctx, func(Progress) bool { return true })
	if report, done := status.Result.(*ingest.Report); done {
		return report.Warnings()
	}
	if status.State == jobs.Running && e.serving {
		return nil
	}
	return []string{ingest.NotPurged(cmp.Or(status.Err, ctx.Err()))}
}
