// Package lookup finds the documents that a caller means by a name. It reads no file.
package lookup

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// Documents finds what a name stands for: a doc id, a source or a path, and failing those the end of one source.
func Documents(db backend.Reader, policy *access.Policy, name string) ([]*backend.Entry, error) {
	path := userpath.Real(name)
	entries, err := exactly(db, policy, name, path)
	if entries != nil || err != nil {
		return entries, err
	}
	// A name that fits one of the user's files is no guess at another.
	if !policy.IsAssistant() && userpath.Exists(path) {
		return nil, noDocument(name)
	}
	ending := "/" + strings.TrimPrefix(filepath.ToSlash(userpath.AsTyped(name)), "./")
	entries, err = scan(db, name, func(e *backend.Entry) bool {
		return strings.HasSuffix("/"+userpath.AsTyped(string(e.Source)), ending)
	})
	if entries == nil && err == nil {
		return nil, noDocument(name)
	}
	return entries, err
}

// exactly finds the documents that have a name as their doc id or source, or that are of the file at a path.
// It returns nil if the database knows nothing by that name.
func exactly(db backend.Reader, policy *access.Policy, name, path string) ([]*backend.Entry, error) {
	if strings.TrimSpace(name) == "" {
		return nil, fault.Invalid("Give a document's source or doc_id.", "no document was named")
	}
	pathSource := policy.Home.Source(path)
	entry, idErr := db.Find(name)
	asSource, sourceErr := db.File(name)
	asPath, pathErr := db.File(pathSource)
	if err := cmp.Or(idErr, sourceErr, pathErr); err != nil {
		return nil, err
	}
	// An assistant means a source: it does not stand in the working folder, as the user does.
	if policy.IsAssistant() && asSource != nil {
		asPath = nil
	}
	switch {
	case hasDocuments(asSource) && hasDocuments(asPath) && asSource.Source != asPath.Source:
		err := fault.New(fault.InvalidArgument, "%q fits two documents: the source %s, and %s in this folder",
			name, name, asPath.Source)
		return nil, fault.Fix(err, "Name one of them by its full path.", policy.Home.Path(name), path)
	case entry != nil && hasDocuments(asSource) && string(entry.Source) != name && asSource.DocID == "":
		others, err := backend.Entries(db, asSource)
		return nil, cmp.Or(err, Ambiguous(name, append(others, entry)))
	case entry != nil:
		return []*backend.Entry{entry}, nil
	case hasDocuments(asSource):
		return backend.Entries(db, asSource)
	case hasDocuments(asPath):
		return backend.Entries(db, asPath)
	case asSource != nil || asPath != nil:
		return nil, notIndexed(name, cmp.Or(asSource, asPath))
	}
	return respelt(db, name, pathSource)
}

// respelt finds the documents whose names are stored otherwise than they are typed.
func respelt(db backend.Reader, name, pathSource string) ([]*backend.Entry, error) {
	// Added text has a longer doc id than was asked for if a document that is out of sight has that one.
	added, err := db.File(source.TextID(name))
	if err != nil {
		return nil, err
	}
	if hasDocuments(added) {
		return backend.Entries(db, added)
	}
	typed := []string{userpath.AsTyped(name), userpath.AsTyped(pathSource)}
	if !slices.ContainsFunc(typed, userpath.MayBeRespelt) {
		return nil, nil
	}
	return scan(db, name, func(e *backend.Entry) bool {
		return userpath.AsTyped(string(e.DocID)) == typed[0] || slices.Contains(typed, userpath.AsTyped(string(e.Source)))
	})
}

// scan returns the documents that pass a test, which must all be of one source.
func scan(db backend.Reader, name string, fits func(*backend.Entry) bool) (found []*backend.Entry, _ error) {
	for entry, err := range db.Entries("") {
		if err != nil {
			return nil, err
		}
		if fits(entry) {
			found = append(found, entry)
		}
	}
	if slices.ContainsFunc(found, func(e *backend.Entry) bool { return e.Source != found[0].Source }) {
		return nil, Ambiguous(name, found)
	}
	return found, nil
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
	why, remedy := "it has yet to be read", "Run anole sync."
	switch f.Status {
	case backend.StatusEmpty:
		why, remedy = "the file is empty", "Ingest it again once it has text."
	case backend.StatusDeleted:
		why, remedy = "it was deleted from the database", "Ingest the file by name to bring it back."
	case backend.StatusSecret:
		why, remedy = "the file holds a private key", "Only the user can ingest it, by name."
	case backend.StatusFailed:
		why, remedy = f.Problem.Message, "Mend the file, and ingest it again."
	}
	return fault.Fix(fault.New(fault.NotFound, "the database has no document %q: %s", name, why), remedy)
}

// Ambiguous refuses a name that fits several documents.
func Ambiguous(name string, found []*backend.Entry) error {
	var ids []string
	for _, entry := range found[:min(len(found), 10)] {
		ids = append(ids, userpath.Printable(string(entry.DocID)))
	}
	return fault.Fix(fault.New(fault.InvalidArgument, "%q fits %d documents: %s", name, len(found), strings.Join(ids, ", ")),
		"Name one of them in full.", ids...)
}
