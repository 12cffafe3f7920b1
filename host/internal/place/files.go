package place

import (
	"iter"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// FilesUnder returns the records of the files at or below a real path.
func (h Home) FilesUnder(db backend.Reader, dir string) ([]*backend.File, error) {
	var files []*backend.File
	for f, err := range h.EachFileUnder(db, dir) {
		if err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}

// EachFileUnder is [Home.FilesUnder] for callers that keep few of the records.
func (h Home) EachFileUnder(db backend.Reader, dir string) iter.Seq2[*backend.File, error] {
	// Sources inside the base are relative, so a folder that holds the base has no common prefix.
	prefix := h.Source(dir)
	if userpath.Within(dir, h.Base()) {
		prefix = ""
	}
	return func(yield func(*backend.File, error) bool) {
		for f, err := range db.Files(prefix) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !strings.HasPrefix(f.Source, prefix) {
				return
			}
			if !backend.IsURL(f.Source) && userpath.Within(dir, h.Path(f.Source)) && !yield(f, nil) {
				return
			}
		}
	}
}
