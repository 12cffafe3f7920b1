package doctor

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/transfer"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

func (e examiner) examineDatabase(ctx context.Context, d *Diagnosis) error {
	return e.Still(ctx, func() error {
		notes, err := e.DB.Check(ctx)
		for _, note := range notes {
			d.add("database", statusWarning, "", "%s", note)
		}
		if err != nil {
			return err
		}
		s, err := settings.Read(ctx, e.DB, e.Plugins)
		if err != nil {
			return err
		}
		sources, err := backend.SourcesByAge(ctx, e.DB)
		if err != nil {
			return err
		}
		var found backend.Counts
		var ids []string
		flush := func() error {
			defer func() { ids = ids[:0] }()
			return e.DB.View(ctx, func(db backend.Reader) error { return findAll(db, ids, s.State) })
		}
		err = backend.Scan(ctx, e.DB, sources, func(p backend.Put) error {
			for _, doc := range p.Documents {
				found.AddEntry(backend.EntryOf(doc), 1)
				ids = append(ids, doc.DocID)
			}
			if len(ids) < 1000 {
				return nil
			}
			return flush()
		})
		if err = cmp.Or(err, flush()); err != nil {
			return err
		}
		if err := e.DB.View(ctx, func(db backend.Reader) error { return transfer.CheckCounts(db.State(), s.State, found.Documents) }); err != nil {
			return err
		}
		d.add("database", statusOK, "", "%d documents and %d chunks are whole", found.Documents, found.Chunks)
		return nil
	})
}

// findAll checks that documents can be reached by their ids, unless others have written meanwhile.
func findAll(db backend.Reader, ids []string, before backend.State) error {
	if err := db.Prefetch(backend.Wanted{DocIDs: ids}); err != nil {
		return err
	}
	for _, id := range ids {
		if entry, err := db.Find(id); err != nil {
			return err
		} else if entry == nil && db.State().Version == before.Version {
			return fault.Fix(fault.New(fault.DatabaseDamaged, "the database has lost the id of %s", id), transfer.RepairRemedy)
		}
	}
	return nil
}

func (e examiner) salvage(ctx context.Context, d *Diagnosis) error {
	r, err := e.DB.Salvage(ctx)
	if err != nil {
		return err
	}
	text, remedy := fmt.Sprintf("repaired: %d documents were saved and %d lost", r.Documents, r.Lost), ""
	if len(r.Sources) > 0 {
		text += ", such as " + strings.Join(r.Sources[:min(len(r.Sources), 10)], ", ")
	}
	if !r.Settings {
		text, remedy = "nothing could be saved, so the database is now empty", "Run anole ingest PATH with your settings, or anole import FILE."
	} else if r.Lost > 0 {
		remedy = "Run anole sync to read their files again. Text that had no file must be added again."
	}
	if r.Kept != "" {
		text += "; the damaged store is kept as " + r.Kept
	}
	d.add("database", statusWarning, remedy, "%s", text)
	return nil
}
