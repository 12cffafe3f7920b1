package location

import (
	"context"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Prefix returns a prefix of the sources of all files at or below a real path. Other sources may have it too.
func (h Home) Prefix(path string) string {
	// Sources inside the base are relative, so a folder that holds the base has no common prefix.
	if userpath.Within(path, h.Base()) {
		return ""
	}
	return h.Source(path)
}

// FilesUnder returns the records of the files at or below a real path.
func (h Home) FilesUnder(db backend.Reader, dir string) ([]*backend.File, error) {
	var files []*backend.File
	for f, err := range backend.FilesIn(db, []string{h.Prefix(dir)}) {
		if err != nil {
			return nil, err
		}
		if !backend.IsURL(f.Source) && userpath.Within(dir, h.Path(f.Source)) {
			files = append(files, f)
		}
	}
	return files, nil
}

// HasDocumentsAt reports whether a database can be read, and has documents of a real path or of files below it.
func (h Home) HasDocumentsAt(ctx context.Context, db backend.Viewer, path string) bool {
	var files []*backend.File
	err := db.View(ctx, func(db backend.Reader) (err error) {
		files, err = h.FilesUnder(db, path)
		return err
	})
	return err == nil && slices.ContainsFunc(files, func(f *backend.File) bool { return len(f.Keys) > 0 })
}

// RootPath returns the path that a root's sources were made from. It may since have become a link.
func (h Home) RootPath(root backend.Root) string { return h.Path(string(root.Source)) }
