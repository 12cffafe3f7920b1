package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/transfer"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// examineDatabase has the backend check itself, and then reads every document and looks it up by its id.
func (e examiner) examineDatabase(ctx context.Context, d *Diagnosis) error {
	return e.WithoutWriters(ctx, func() error {
		notes, err := e.DB.Check(ctx)
		for _, note := range notes {
			d.warn("database", note, "")
		}
		if err != nil {
			return err
		}
		s, err := settings.Read(ctx, e.DB, e.Plugins)
		if err != nil {
			return err
		}
		found, err := e.readAll(ctx, s.State)
		if err != nil {
			return err
		}
		d.pass("database", fmt.Sprintf("%d documents and %d chunks are whole", found.Documents, found.Chunks))
		return nil
	})
}

// readAll reads and counts all documents, and fails if they do not agree with the state of the database.
func (e examiner) readAll(ctx context.Context, state backend.State) (found backend.Counts, _ error) {
	const idsPerView = 1000
	sources, err := backend.SourcesByAge(ctx, e.DB)
	if err != nil {
		return found, err
	}
	var ids []string
	checkIDs := func() error {
		err := e.DB.View(ctx, func(db backend.Reader) error { return findAll(db, ids, state) })
		ids = ids[:0]
		return err
	}
	err = backend.Scan(ctx, e.DB, sources, func(p backend.Put) error {
		for _, doc := range p.Documents {
			found.AddEntry(backend.EntryOf(doc), 1)
			ids = append(ids, doc.DocID)
		}
		if len(ids) < idsPerView {
			return nil
		}
		return checkIDs()
	})
	if err != nil {
		return found, err
	}
	if err := checkIDs(); err != nil {
		return found, err
	}

	_, err = e.CheckCounts(ctx, state, found.Documents)
	return found, err
}

// findAll checks that documents can be reached by their ids, unless others have written meanwhile.
func findAll(db backend.Reader, ids []string, before backend.State) error {
	if err := db.Prefetch(backend.Wanted{DocIDs: ids}); err != nil {
		return err
	}
	for _, id := range ids {
		entry, err := db.Find(id)
		if err != nil {
			return err
		}
		if entry == nil && db.State().Version == before.Version {
			err := fault.New(fault.DatabaseDamaged, "the database has lost the id of %s", id)
			return fault.Fix(err, transfer.RepairRemedy)
		}
	}
	return nil
}

// salvage replaces a damaged store by one with the documents that are intact.
func (e examiner) salvage(ctx context.Context, d *Diagnosis) error {
	const maxExamples = 10
	r, err := e.DB.Salvage(ctx)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("repaired: %d documents were saved and %d lost", r.Documents, r.Lost)
	if len(r.Sources) > 0 {
		text += ", such as " + strings.Join(r.Sources[:min(len(r.Sources), maxExamples)], ", ")
	}
	var remedy string
	switch {
	case !r.Settings:
		text = "nothing could be saved, so the database is now empty"
		remedy = "Run anole ingest PATH with your settings, or anole import FILE."
	case r.Lost > 0:
		remedy = "Run anole sync to read their files again. Text that had no file must be added again."
	}
	if r.DamagedCopy != "" {
		text += "; the damaged store is kept as " + r.DamagedCopy
	}
	d.warn("database", text, remedy)
	return nil
}
