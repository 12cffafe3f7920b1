package ingest

import (
	"context"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// Add indexes bytes that have no file, as the loader for an extension reads them.
// Nothing prunes such a document, and a rebuild carries it over.
func (r *Run) Add(ctx context.Context, name, extension string, data []byte, metadata map[string]any) error {
	var failure error
	err := r.pump(ctx, "indexing", 1, func() (source, error) {
		rd, err := r.readerOf(nil)
		return func(ctx context.Context, _ int) ([]*item, error) {
			file := backend.File{Source: name, ReadAs: extension, Metadata: metadata, Stamp: backend.Stamp{Size: int64(len(data)), Modified: time.Now().UnixNano()}}
			u := unread{&item{outcome: indexed, file: file}, rd.loaders.For("file" + extension), data}
			err := rd.extract(ctx, []unread{u})
			if u.file.Problem != nil { // no later run would try again, so it leaves no record
				failure, u.item = u.file.Problem, new(item)
			}
			return []*item{u.item}, err
		}, err
	})
	if failure != nil {
		return fault.Invalid("Give the address of the file itself, and not of a page that shows it.", "%s: %w", name, failure)
	} else if err != nil {
		return err
	}
	return r.Sync(ctx, nil)
}
