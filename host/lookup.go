package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// lookup finds the documents that a name stands for: as a doc id, a source or a
// path, and failing those as the end of one source. No file is read.
func (e *Engine) lookup(db backend.Reader, name string) ([]*backend.Entry, error) {
	if strings.TrimSpace(name) == "" {
		return nil, fault.Invalid("Give a document's source or doc_id.", "no document was named")
	}
	entry, err := db.Find(name)
	if err != nil {
		return nil, err
	}
	asSource, err := db.File(name)
	if err != nil {
		return nil, err
	}
	path := userpath.Real(name)
	asPath, err := db.File(e.home.Source(path))
	switch {
	case err != nil:
		return nil, err
	// A model means a source: it does not stand in the working folder, as the user does.
	case !e.confined && hasDocuments(asSource) && hasDocuments(asPath) && asSource.Source != asPath.Source:
		return nil, fault.Fix(fault.New(fault.InvalidArgument, "%q fits two documents: the source %s, and %s in this folder", name, name, asPath.Source),
			"Name one of them by its full path.", e.home.Path(name), path)
	case entry != nil && hasDocuments(asSource) && string(entry.Source) != name && asSource.DocID == "":
		others, err := entriesOf(db, asSource)
		return nil, cmp.Or(err, ambiguous(name, append(others, entry)))
	case entry != nil:
		return []*backend.Entry{entry}, nil
	case hasDocuments(asSource):
		return entriesOf(db, asSource)
	case hasDocuments(asPath) && (asSource == nil || !e.confined):
		return entriesOf(db, asPath)
	// A name that fits a file exactly is no guess at another, or a repeated delete would take that one.
	case asSource != nil || asPath != nil:
		return nil, notIndexed(name, cmp.Or(asSource, asPath))
	case !e.confined && exists(path):
		return nil, noDocument(name)
	}
	return byEnding(db, name)
}

func hasDocuments(f *backend.File) bool { return f != nil && len(f.Keys) > 0 }

func noDocument(name string) error {
	remedy := "List the documents, or search, to find its source."
	if strings.Trim(name, "0123456789") == "" {
		remedy = "Give the document's doc_id or source. The number in its id field is not a name."
	}
	return fault.Fix(fault.New(fault.NotFound, "the database has no document %q", name), remedy)
}

// notIndexed says why a file that the database knows has no document.
func notIndexed(name string, f *backend.File) error {
	why, remedy := "the file is empty", "Ingest it again once it has text."
	if f.Deleted {
		why, remedy = "it was deleted from the database", "Ingest the file by name to bring it back."
	} else if f.Problem != nil {
		why, remedy = f.Problem.Message, "Mend the file, and ingest it again."
	}
	return fault.Fix(fault.New(fault.NotFound, "the database has no document %q: %s", name, why), remedy)
}

// byEnding finds the documents of the one source that ends in name.
func byEnding(db backend.Reader, name string) ([]*backend.Entry, error) {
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
		return nil, noDocument(name)
	}
	if slices.ContainsFunc(found, func(e *backend.Entry) bool { return e.Source != found[0].Source }) {
		return nil, ambiguous(name, found)
	}
	return found, nil
}

func entriesOf(db backend.Reader, files ...*backend.File) ([]*backend.Entry, error) {
	var keys []uint64
	for _, f := range files {
		keys = append(keys, f.Keys...)
	}
	entries, err := make([]*backend.Entry, len(keys)), db.Prefetch(backend.Wanted{Entries: keys})
	for i := 0; i < len(keys) && err == nil; i++ {
		entries[i], err = db.Entry(keys[i])
	}
	if err != nil {
		return nil, err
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

// sourceFilter lets a filter name a source by its full path too, or by one from the working folder.
func (e *Engine) sourceFilter(source string) string {
	first, _, _ := strings.Cut(filepath.ToSlash(source), "/")
	if path := userpath.Expand(source); filepath.IsAbs(path) || e.startsHere(first) {
		if source = e.home.Source(userpath.Real(path)); source == "." {
			return ""
		}
	}
	return source
}

// startsHere reports whether a source with this first element is a path from the working folder. That is so for ..
// and, where the user stands among the sources, for . and for a folder that is here and not at the top.
func (e *Engine) startsHere(first string) bool {
	switch {
	case e.confined || first == "":
		return false
	case first == "..":
		return true
	}
	here := first == "." || userpath.IsFolder(first) && !exists(e.home.Path(first))
	return here && userpath.Within(e.home.Base(), userpath.Real("."))
}
