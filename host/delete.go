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
	// Warnings say if the deleted text is still in the database's files, because the purge did not finish.
	Warnings []string `json:"warnings,omitempty"`
}

// purgeTimeout is how long a server waits for the purge after a deletion, which then goes on in the background.
const purgeTimeout = 5 * time.Second

// Delete removes the named documents from the database, and erases their text from the database's files. If any name
// fits nothing, it removes none. A name is a doc id, a source or a path. The user's files are not touched, and stay out
// of the database until they change or are ingested by name.
//
// The user, but not an assistant, may also name a folder or an address. The database then forgets that address, or the
// ingested paths at or below that folder.
func (e *Engine) Delete(ctx context.Context, names ...string) (*DeleteReply, error) {
	// Checking the names first means that a mistaken request neither waits for the lease nor creates a database.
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

// purge erases deleted text from the disk. The deletion has already succeeded, so a failure is only a warning.
func (e *Engine) purge(ctx context.Context) (warnings []string) {
	job := e.jobs.Start(purgeJob, func(ctx context.Context) (any, error) { return e.ingester().Purge(ctx) })
	if e.serving {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, purgeTimeout)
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
