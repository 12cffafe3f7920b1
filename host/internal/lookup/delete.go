package lookup

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// Selection is what some names stand for in a deletion.
type Selection struct {
	Documents []*backend.Entry
	// Folders are the real paths of those names that are folders.
	Folders []string
	// Addresses are those names that are ingested addresses, and Items has the records of all their items.
	Addresses []backend.Address
	Items     []*backend.File
}

// ToDelete finds what the names stand for, and refuses what the caller may not delete. It never guesses from the end
// of a name, or a deletion that is repeated would take another document.
func ToDelete(db backend.Reader, policy *access.Policy, names []string) (Selection, error) {
	if len(names) == 0 {
		return Selection{}, fault.Invalid("Give a document's source or doc_id.", "no document was named")
	}
	var selection Selection
	seen := map[uint64]bool{}
	for _, name := range names {
		entries, err := selection.add(db, policy, name)
		if err != nil {
			return Selection{}, err
		}
		for _, entry := range entries {
			if !seen[entry.Key] {
				seen[entry.Key] = true
				selection.Documents = append(selection.Documents, entry)
			}
		}
	}
	return selection, nil
}

// add notes a name that is an address or a folder, and returns the documents that it stands for.
func (s *Selection) add(db backend.Reader, policy *access.Policy, name string) ([]*backend.Entry, error) {
	// A site's address is often that of its home page too. The user then means the site, and an assistant the page.
	settings := db.State().Settings
	address, isAddress := settings.Address(crawl.Clean(name))
	// The citation of a passage in that page differs from the address only by its fragment.
	isCitation := strings.Contains(name, "#") && !address.Is(name)
	if isAddress && !isCitation && !policy.IsAssistant() {
		entries, err := s.addAddress(db, address)
		if err != nil || len(entries) > 0 {
			return entries, err
		}
		// An address has no items of its own if its page was already part of another site. It then means that page.
		entries, err = document(db, policy, name)
		if fault.Is(err, fault.NotFound) {
			return nil, nil
		}
		return entries, err
	}

	entries, err := document(db, policy, name)
	if fault.Is(err, fault.NotFound) && !policy.IsAssistant() {
		var path string
		path, entries, err = folder(db, policy, name, err)
		s.Folders = append(s.Folders, path)
	}
	return entries, err
}

func (s *Selection) addAddress(db backend.Reader, address backend.Address) ([]*backend.Entry, error) {
	var items []*backend.File
	for f, err := range backend.FilesIn(db, crawl.Prefixes(address.Name)) {
		if err != nil {
			return nil, err
		}
		if f.Item.Address == address.Name {
			items = append(items, f)
		}
	}
	s.Addresses = append(s.Addresses, address)
	s.Items = append(s.Items, items...)
	return backend.Entries(db, items...)
}

// document returns the documents that a name of a file or a part stands for, if the caller may delete them.
func document(db backend.Reader, policy *access.Policy, name string) ([]*backend.Entry, error) {
	path := userpath.Real(name)
	// An assistant does not know the server's working folder, so a relative name from it can only be a source.
	if policy.IsAssistant() && !filepath.IsAbs(userpath.Expand(name)) {
		path = policy.Home.Path(name)
	}
	entries, err := exactly(db, policy, name, path)
	if entries == nil || err != nil {
		return nil, cmp.Or(err, NoDocument(name))
	}
	f, err := db.File(string(entries[0].Source))
	if err != nil {
		return nil, err
	}
	if len(entries) > 1 {
		return entries, policy.MayDelete(f)
	}

	// A mail's own text has the name of its file or part, but whoever deletes that means the attachments too.
	named := entries[0].DocID
	entries, err = backend.Entries(db, f)
	if err != nil {
		return nil, err
	}
	isOutside := func(e *backend.Entry) bool { return !strings.HasPrefix(string(e.DocID+"#"), string(named+"#")) }
	return slices.DeleteFunc(entries, isOutside), policy.MayDelete(f)
}

// folder reads a name as a folder, by its path or else as sources spell it. It
// returns notFound if no document, ingested path or site lies there.
func folder(db backend.Reader, policy *access.Policy, name string, notFound error) (string, []*backend.Entry, error) {
	home := policy.Home
	resolved := userpath.Real(name)
	asSource := home.Path(name)
	// Some disks store "é" as two characters, whichever way it was typed.
	decomposed := func(path string) string { return home.Path(norm.NFD.String(home.Source(path))) }
	for _, path := range []string{resolved, asSource, decomposed(resolved), decomposed(asSource)} {
		f, err := db.File(home.Source(path))
		if err != nil {
			return "", nil, err
		}
		isFile := userpath.Exists(path) && !userpath.IsFolder(path)
		if f != nil && isFile {
			break
		}
		entries, isKnown, err := documentsUnder(db, policy, path)
		if err != nil {
			return "", nil, err
		}
		if len(entries) > 0 || isKnown {
			return path, entries, nil
		}
		if userpath.Exists(path) {
			break
		}
	}
	return "", nil, notFound
}

// documentsUnder returns the documents in a folder, and reports whether a root or a site lies in it.
func documentsUnder(db backend.Reader, policy *access.Policy, path string) ([]*backend.Entry, bool, error) {
	home := policy.Home
	files, err := home.FilesUnder(db, path)
	if err != nil {
		return nil, false, err
	}
	s := db.State().Settings
	isInside := func(root backend.Root) bool { return userpath.Within(path, home.RootPath(root)) }
	// Other machines may have a folder of that name. Theirs is meant only if this one has none.
	if home.Shared() && (slices.ContainsFunc(files, home.Has) || slices.ContainsFunc(home.Roots(s), isInside)) {
		files = slices.DeleteFunc(files, func(f *backend.File) bool { return !home.Has(f) })
	}
	// A site may have no page that the caller sees.
	isSiteInside := func(site backend.Site) bool { return userpath.Within(path, policy.Catalog.Of(site).Docs()) }
	isKnown := slices.ContainsFunc(s.Roots, isInside) || slices.ContainsFunc(s.Sites, isSiteInside)
	entries, err := backend.Entries(db, files...)
	return entries, isKnown, err
}
