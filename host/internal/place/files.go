package place

import (
	"strings"

	"github.com/anole/anole/internal/backend"
)

// FilesUnder returns the records of the files at or below a real path.
func (h Home) FilesUnder(db backend.Reader, dir string) ([]*backend.File, error) {
	// Sources inside the base are relative, so a folder that holds the base has no common prefix.
	prefix := h.Source(dir)
	if Within(dir, h.Base()) {
		prefix = ""
	}
	var files []*backend.File
	for f, err := range db.Files(prefix) {
		if err != nil {
			return nil, err
		}
		if !strings.HasPrefix(f.Source, prefix) {
			break
		}
		if !backend.IsURL(f.Source) && Within(dir, h.Path(f.Source)) {
			files = append(files, f)
		}
	}
	return files, nil
}
