package main

import (
	"context"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/store"
)

// copyDocuments adds the files of one database to another, in order of source, and lets edit change each first.
// Nothing is embedded again.
func copyDocuments(ctx context.Context, from, to string, edit func(backend.Put)) error {
	original := store.Open(from)
	defer original.Close()
	var settings backend.Settings
	err := original.View(ctx, func(db backend.Reader) error {
		settings = db.State().Settings
		return nil
	})
	if err != nil {
		return err
	}
	sources, err := sourcesOf(ctx, from)
	if err != nil {
		return err
	}

	target := store.Open(to)
	defer target.Close()
	lease, err := target.Lease(ctx, func(string) {})
	if err != nil {
		return err
	}
	defer lease.Release()
	batch := backend.Batch{To: lease, Change: backend.Change{Settings: &settings, Restore: true}}
	err = backend.Scan(ctx, original, sources, func(put backend.Put) error {
		edit(put)
		return batch.Add(ctx, put)
	})
	if err != nil {
		return err
	}
	return batch.Finish(ctx)
}

func sourcesOf(ctx context.Context, path string) ([]string, error) {
	database := store.Open(path)
	defer database.Close()
	var sources []string
	for file, err := range backend.AllFiles(ctx, database) {
		if err != nil {
			return nil, err
		}
		sources = append(sources, file.Source)
	}
	return sources, nil
}
