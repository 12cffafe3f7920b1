package location

import (
	"context"
	"errors"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// Existing wraps a viewer, so that a missing database gives an error that says what to do.
func Existing(db backend.Viewer, home Home) backend.Viewer {
	return backend.ViewerFunc(func(ctx context.Context, read func(backend.Reader) error) error {
		err := db.View(ctx, read)
		if !errors.Is(err, backend.ErrNoDatabase) {
			return err
		}
		inner := home.Inner()
		if inner != "" {
			return fault.Fix(fault.New(fault.NotFound, "%s is not a database, but holds one", home),
				"Name the database itself.", "--db "+inner)
		}
		return fault.Fix(fault.New(fault.NotFound, "there is no database at %s", home),
			"Index a folder first, or name another database.",
			"anole ingest PATH", "anole search QUERY PATH", "--db DIR")
	})
}
