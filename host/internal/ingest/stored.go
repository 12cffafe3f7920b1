package ingest

import (
	"context"

	"github.com/anole/anole/internal/backend"
)

// selectFiles returns the sources of the records that pass a test.
func selectFiles(ctx context.Context, from backend.Viewer, keep func(*backend.File) bool) (sources []string, err error) {
	err = from.View(ctx, func(db backend.Reader) error {
		sources = nil
		for f, err := range db.Files("") {
			if err != nil {
				return err
			}
			if keep(f) {
				sources = append(sources, f.Source)
			}
		}
		return nil
	})
	return sources, err
}

// storedSource feeds the pipeline with documents from a database, so no file is
// read. It passes over a file that is no longer wanted when its turn comes.
func storedSource(from backend.Viewer, sources []string, wanted func(*backend.File) bool) source {
	return func(ctx context.Context, at int) (items []*item, err error) {
		err = from.View(ctx, func(db backend.Reader) error {
			items = nil
			size := 0
			for _, source := range sources[at:min(at+batchFiles, len(sources))] {
				f, err := db.File(source)
				if err != nil || size >= batchBytes {
					return err
				}
				it := new(item)
				items = append(items, it)
				if f == nil || !wanted(f) {
					continue
				}
				it.outcome, it.file = restored, *f
				for _, key := range f.Keys {
					doc, err := db.Document(key)
					if err != nil {
						return err
					}
					it.docs, size = append(it.docs, doc), size+len(doc.Text)
					if doc.Picture != nil {
						size += batchBytes / batchPictures
					}
				}
			}
			return nil
		})
		return items, err
	}
}
