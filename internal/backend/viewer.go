package backend

import (
	"context"
	"errors"
)

// ViewerFunc makes a [Viewer] of a function.
type ViewerFunc func(ctx context.Context, read func(Reader) error) error

// View calls f.
func (f ViewerFunc) View(ctx context.Context, read func(Reader) error) error { return f(ctx, read) }

// OrEmpty returns a viewer to which a database that does not exist yet reads as [Empty].
func OrEmpty(db Viewer) Viewer {
	return ViewerFunc(func(ctx context.Context, read func(Reader) error) error {
		err := db.View(ctx, read)
		if errors.Is(err, ErrNoDatabase) {
			return read(Empty{})
		}
		return err
	})
}
