package host

import (
	"context"

	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// DeleteReply says what a deletion removed.
type DeleteReply struct {
	Success bool `json:"success"`
	// Deleted lists the doc ids.
	Deleted          []string `json:"deleted"`
	DocumentsRemoved int      `json:"documents_removed"`
	ChunksRemoved    int      `json:"chunks_removed"`
}

// Delete removes the named documents from the database: all of them, or none if
// a name fits nothing. The user, but not a model, may also name a folder. Files
// are not touched, and stay out until they change or are ingested by name.
func (e *Engine) Delete(ctx context.Context, names ...string) (*DeleteReply, error) {
	// The first look spares a mistaken request the wait, and creates no database.
	if _, err := e.doomed(ctx, names); err != nil {
		return nil, err
	}
	run, err := e.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer run.End()
	entries, err := e.doomed(ctx, names)
	if err != nil {
		return nil, err
	}
	if err := run.Delete(ctx, entries); err != nil {
		return nil, err
	}
	reply := &DeleteReply{Success: true, DocumentsRemoved: len(entries)}
	for _, entry := range entries {
		reply.Deleted = append(reply.Deleted, string(entry.DocID))
		reply.ChunksRemoved += entry.Chunks
	}
	return reply, nil
}

func (e *Engine) doomed(ctx context.Context, names []string) (entries []*backend.Entry, err error) {
	if len(names) == 0 {
		return nil, fault.Invalid("Give a document's source or doc_id.", "no document was named")
	}
	err = e.view(ctx, func(db backend.Reader) error {
		entries = nil
		seen := map[uint64]bool{}
		for _, name := range names {
			found, err := e.lookup(db, name)
			if fault.Is(err, fault.NotFound) && !e.confined {
				found, err = e.inFolder(db, name, err)
			}
			if err != nil {
				return err
			}
			for _, entry := range found {
				if !seen[entry.Key] {
					seen[entry.Key], entries = true, append(entries, entry)
				}
			}
		}
		return nil
	})
	return entries, err
}

// inFolder returns the documents under a folder, or notFound if there are none.
func (e *Engine) inFolder(db backend.Reader, name string, notFound error) ([]*backend.Entry, error) {
	files, err := ingest.FilesUnder(db, e.home, place.Real(name))
	if err != nil {
		return nil, err
	}
	entries, err := entriesOf(db, files...)
	if err == nil && len(entries) == 0 {
		err = notFound
	}
	return entries, err
}
