package backend

import (
	"context"

	"github.com/anole/anole/internal/fault"
)

// CopyWhole fills an empty database with the files of a damaged one whose documents can be read.
func CopyWhole(ctx context.Context, from Viewer, to Writer) (result Salvaged, err error) {
	var s State
	batch := Batch{To: to, Change: Change{Settings: &s.Settings, Restore: true, Wasm: map[string][]byte{}}}
	if err := from.View(ctx, func(db Reader) error {
		s = db.State()
		for _, m := range s.Settings.Modules {
			if wasm, _ := db.Wasm(m.SHA256); wasm != nil { // the doctor names a module that is missing
				batch.Wasm[m.SHA256] = wasm
			}
		}
		return nil
	}); err != nil {
		return result, err
	}
	for f, err := range AllFiles(ctx, from) {
		if err != nil {
			return result, err
		}
		put := Put{File: *f}
		if err := from.View(ctx, func(db Reader) (err error) {
			put.Documents, err = Documents(db, f)
			return err
		}); fault.Is(err, fault.DatabaseDamaged) {
			put.Documents = nil
			put.File.Status, put.File.Problem = StatusUnread, nil
			result.Sources = append(result.Sources, f.Source)
		} else if err != nil {
			return result, err
		}
		result.Documents += len(put.Documents)
		if err := batch.Add(ctx, put); err != nil {
			return result, err
		}
	}
	result.Settings, result.Lost = true, max(0, s.Counts.Documents-result.Documents)
	return result, batch.Finish(ctx)
}
