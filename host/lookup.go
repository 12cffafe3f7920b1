package host

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// lookup finds the documents that a name stands for. In order, a name is a doc
// id, a source, a path, or the end of a source. Only the last is a guess, so
// only there is more than one file an error. No file is read.
func (e *Engine) lookup(db backend.Reader, name string) ([]*backend.Entry, error) {
	if strings.TrimSpace(name) == "" {
		return nil, fault.Invalid("Give a document's source or doc_id.", "no document was named")
	}
	if entry, err := db.Find(name); entry != nil || err != nil {
		return []*backend.Entry{entry}, err
	}
	for _, source := range []string{name, e.home.Source(place.Real(name))} {
		f, err := db.File(source)
		if err != nil {
			return nil, err
		}
		if f != nil && len(f.Keys) > 0 {
			return entriesOf(db, f)
		}
	}
	var found []*backend.Entry
	suffix := "/" + strings.TrimPrefix(filepath.ToSlash(name), "./")
	for entry, err := range db.Entries("") {
		if err != nil {
			return nil, err
		}
		// JSON shows each byte that is not UTF-8 as U+FFFD, and so does this conversion.
		if strings.HasSuffix("/"+string([]rune(string(entry.Source))), suffix) {
			found = append(found, entry)
		}
	}
	if len(found) == 0 {
		return nil, fault.Fix(fault.New(fault.NotFound, "the database has no document %q", name),
			"List the documents, or search, to find its source.")
	}
	if slices.ContainsFunc(found, func(e *backend.Entry) bool { return e.Source != found[0].Source }) {
		return nil, ambiguous(name, found)
	}
	return found, nil
}

func entriesOf(db backend.Reader, files ...*backend.File) ([]*backend.Entry, error) {
	var entries []*backend.Entry
	for _, f := range files {
		for _, key := range f.Keys {
			entry, err := db.Entry(key)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

func ambiguous(name string, found []*backend.Entry) error {
	var ids []string
	for _, entry := range found[:min(len(found), 10)] {
		ids = append(ids, string(entry.DocID))
	}
	return fault.Fix(fault.New(fault.InvalidArgument, "%q fits %d documents: %s", name, len(found), strings.Join(ids, ", ")),
		"Name one of them in full.", ids...)
}

// sourceFilter lets a filter name a source by its full path too.
func (e *Engine) sourceFilter(source string) string {
	if path := place.Expand(source); filepath.IsAbs(path) {
		if source = e.home.Source(place.Real(path)); source == "." {
			return ""
		}
	}
	return source
}
