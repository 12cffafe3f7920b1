// Package lookup finds the documents that a caller means by a name or by a filter. It reads no file.
// Begin with [Exactly] for reading, [ToDelete] for deleting, and [Narrow] for filters.
package lookup

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// Exactly finds the documents that a name stands for as a doc id, a source or a path.
// It returns nil if the database knows nothing by that name.
func Exactly(db backend.Reader, policy *access.Policy, name string) ([]*backend.Entry, error) {
	return exactly(db, policy, name, userpath.Real(name))
}

// ByEnding finds the documents of the one source that ends in a name, or nil.
func ByEnding(db backend.Reader, policy *access.Policy, name string) ([]*backend.Entry, error) {
	// If the user has a file of that name, that file is meant, even though it is not in the database.
	if !policy.IsAssistant() && userpath.Exists(userpath.Real(name)) {
		return nil, nil
	}
	ending := "/" + strings.TrimPrefix(filepath.ToSlash(userpath.AsTyped(name)), "./")
	return scan(db, name, func(e *backend.Entry) bool {
		return strings.HasSuffix("/"+userpath.AsTyped(string(e.Source)), ending)
	})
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
	// An assistant means a source, since it has no working folder as the user has.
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

// respelt finds the documents whose names are stored in another form than they are typed in, such as another normal
// form of Unicode.
func respelt(db backend.Reader, name, pathSource string) ([]*backend.Entry, error) {
	// Added text gets a longer doc id than was asked for if a document that the caller cannot see has that one.
	added, err := db.File(source.TextID(name))
	if err != nil {
		return nil, err
	}
	if hasDocuments(added) {
		return backend.Entries(db, added)
	}

	typedName := userpath.AsTyped(name)
	typedPath := userpath.AsTyped(pathSource)
	if !userpath.MayBeRespelt(typedName) && !userpath.MayBeRespelt(typedPath) {
		return nil, nil
	}
	return scan(db, name, func(e *backend.Entry) bool {
		typedSource := userpath.AsTyped(string(e.Source))
		return typedSource == typedName || typedSource == typedPath || userpath.AsTyped(string(e.DocID)) == typedName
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

// NoDocument is the error for a name that fits nothing.
func NoDocument(name string) error {
	remedy := "List the documents, or search, to find its source."
	if strings.Trim(name, "0123456789") == "" {
		remedy = "Give the document's doc_id or source. The number in its id field is not a name."
	}
	return fault.Fix(fault.New(fault.NotFound, "the database has no document %q", name), remedy)
}

// notIndexed is the error for a file that the database knows, and has no document of.
func notIndexed(name string, f *backend.File) error {
	reason, remedy := WhyNotIndexed(f)
	return fault.Fix(fault.New(fault.NotFound, "the database has no document %q: %s", name, reason), remedy)
}

// WhyNotIndexed says why the database lacks a file's present text, and what to do. Both are "" if nothing is known
// to be wrong.
func WhyNotIndexed(f *backend.File) (reason, remedy string) {
	switch f.Status {
	case backend.StatusUnread:
		return "it has yet to be read", "Run anole sync."
	case backend.StatusEmpty:
		if f.Reason != "" {
			return f.Reason, "Change the transformers, and run anole sync."
		}
		if len(f.UnreadParts()) > 0 {
			return "none of its parts could be read", "See them with anole list --unread."
		}
		return "the file is empty", "Ingest it again once it has text."
	case backend.StatusDeleted:
		return "it was deleted from the database", "Ingest the file by name to bring it back."
	case backend.StatusSecret:
		return find.Secret, Remedy(find.Secret)
	case backend.StatusNoLoader:
		return f.Reason, Remedy(f.Reason)
	case backend.StatusFailed:
		return f.Problem.Message, "Mend the file, and ingest it again."
	}
	return "", ""
}

// WhyNotRead is [WhyNotIndexed] for a part that has failed or was skipped.
func WhyNotRead(part backend.Part) (reason, remedy string) {
	if part.Problem != "" {
		return part.Problem, "Mend it, and ingest its file again."
	}
	return part.Skipped, "If you want it, change that rule, or save it as a file of its own."
}

// Ambiguous refuses a name that fits several documents.
func Ambiguous(name string, found []*backend.Entry) error {
	var ids []string
	for _, entry := range found[:min(len(found), maxExamples)] {
		ids = append(ids, userpath.Printable(string(entry.DocID)))
	}
	err := fault.New(fault.InvalidArgument, "%q fits %d documents: %s", name, len(found), strings.Join(ids, ", "))
	return fault.Fix(err, "Name one of them in full.", ids...)
}
