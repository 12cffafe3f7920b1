package backend

import (
	"context"

	"github.com/anole/anole/internal/fault"
)

// CopyWhole fills an empty database with the files of a damaged one whose documents can be read.
func CopyWhole(ctx context.Context, from Viewer, to Writer) (result Salvaged, err error) {
	var s State
	batch := Batch{To: to, Change: Change{Settings: &s.Settings, Restore: true, Wasm: map[string][]byte{}}}
	err = from.View(ctx, func(db Reader) error {
		s = db.State()
		for _, m := range s.Settings.Modules {
			// A module that cannot be read is left out, and the doctor then names it.
			wasm, _ := db.Wasm(m.SHA256)
			if wasm != nil {
				batch.Wasm[m.SHA256] = wasm
			}
		}
		return nil
	})
	if err != nil {
		return result, err
	}

	for f, err := range AllFiles(ctx, from) {
		if err != nil {
			return result, err
		}
		put := Put{File: *f}
		err = from.View(ctx, func(db Reader) (err error) {
			put.Documents, err = Documents(db, f)
			return err
		})
		switch {
		case fault.Is(err, fault.DatabaseDamaged):
			// The record stays without its documents, so that the next sync reads the file again.
			put.Documents = nil
			put.File.Status = StatusUnread
			put.File.Problem = nil
			result.Sources = append(result.Sources, f.Source)
		case err != nil:
			return result, err
		}
		result.Documents += len(put.Documents)
		if err := batch.Add(ctx, put); err != nil {
			return result, err
		}
	}

	result.Settings = true
	result.Lost = max(0, s.Counts.Documents-result.Documents)
	return result, batch.Finish(ctx)
}
