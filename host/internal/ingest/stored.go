package ingest

import (
	"cmp"
	"context"
	"iter"

	"github.com/anole/anole/internal/backend"
)

// selectFiles returns the sources of the records that pass a test.
func selectFiles(ctx context.Context, from backend.Viewer, keep func(*backend.File) bool) (sources []string, err error) {
	for f, err := range backend.AllFiles(ctx, from, "") {
		if err != nil {
			return nil, err
		} else if keep(f) {
			sources = append(sources, f.Source)
		}
	}
	return sources, nil
}

// pairFiles gives visit each source's records in two databases, of which one may be nil.
func pairFiles(ctx context.Context, a, b backend.Viewer, visit func(inA, inB *backend.File) error) error {
	next, stop := iter.Pull2(backend.AllFiles(ctx, b, ""))
	defer stop()
	other, err, _ := next()
	for f, failed := range backend.AllFiles(ctx, a, "") {
		for err = cmp.Or(err, failed); err == nil && other != nil && other.Source < f.Source; {
			if err = visit(nil, other); err == nil {
				other, err, _ = next()
			}
		}
		var match *backend.File
		if err == nil && other != nil && other.Source == f.Source {
			match = other
			other, err, _ = next()
		}
		if err == nil {
			err = visit(f, match)
		}
		if err != nil {
			return err
		}
	}
	for err == nil && other != nil {
		if err = visit(nil, other); err == nil {
			other, err, _ = next()
		}
	}
	return err
}

// storedSource feeds the pipeline with documents from a database, so no file is
// read. It passes over a file that is no longer wanted when its turn comes.
func storedSource(from backend.Viewer, sources []string, wanted func(*backend.File) bool) source {
	return func(ctx context.Context, at int) (items []*item, err error) {
		err = from.View(ctx, func(db backend.Reader) error {
			items = nil
			size, some := 0, sources[at:min(at+batchFiles, len(sources))]
			if err := backend.PrefetchFiles(db, some); err != nil {
				return err
			}
			for _, source := range some {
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
