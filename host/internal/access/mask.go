package access

import (
	"runtime"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/internal/backend"
)

// A mask records what a caller sees of one version of a database.
//
// It lists whichever side is likely to be small, so that building it does not take time in proportion to the whole
// database. If a scope leaves files out, it lists what is visible. Otherwise it lists what the sites hide.
type mask struct {
	state backend.State
	// listed is a set of sources: all that are visible if listsVisible is set, and otherwise all that are hidden.
	listed       map[string]bool
	listsVisible bool
	// keys are the sorted keys of the listed sources' documents.
	keys    []uint64
	aliases aliases
}

func (m *mask) hides(source string) bool { return m.listed[source] != m.listsVisible }

func (p *Policy) newMask(db backend.Reader) (*mask, error) {
	listsVisible, err := p.hasAnyOutOfScope(db)
	if err != nil {
		return nil, err
	}
	whole := db.State()
	visibility := p.Visibility(whole.Settings)
	m := &mask{state: whole, listed: map[string]bool{}, listsVisible: listsVisible}
	m.state.Settings = visibility.settings(whole.Settings)

	// Visible documents are counted up from zero, and hidden ones are subtracted from the database's counts.
	sign := -1
	m.state.Counts = whole.Counts.Clone()
	if listsVisible {
		sign = 1
		m.state.Counts = backend.Counts{}
	}

	var files []*backend.File
	for f, err := range backend.FilesIn(db, p.listedPrefixes(visibility, whole.Settings, listsVisible)) {
		if err != nil {
			return nil, err
		}
		if visibility.Sees(f) == listsVisible {
			m.listed[f.Source] = true
			m.state.Counts.AddFile(f, sign)
			files = append(files, &backend.File{Keys: f.Keys})
		}
	}

	entries, err := backend.Entries(db, files...)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		m.keys = append(m.keys, entry.Key)
		m.state.Counts.AddEntry(entry, sign)
	}
	slices.Sort(m.keys)
	m.aliases, err = newAliases(db, m, entries)
	return m, err
}

// listedPrefixes returns prefixes that cover every source which a mask may have to list.
func (p *Policy) listedPrefixes(visibility *Visibility, whole backend.Settings, listsVisible bool) (prefixes []string) {
	for _, site := range visibility.sites {
		prefixes = append(prefixes, p.Home.Prefix(site.docs), "site://")
	}
	if listsVisible {
		prefixes = append(prefixes, "text://", "http://", "https://")
		for path := range p.scope {
			prefixes = append(prefixes, p.Home.Prefix(path))
		}
	}
	for _, a := range whole.Addresses {
		if p.SeesAddress(a) == listsVisible {
			prefixes = append(prefixes, crawl.Prefixes(a.Name)...)
		}
	}
	return prefixes
}

// hasAnyOutOfScope reports whether some file lies outside the scope. Most servers see all of their database, so it
// skips each folder of the scope in one step, and its time does not grow with the number of files in them.
func (p *Policy) hasAnyOutOfScope(db backend.Reader) (bool, error) {
	if p.scope == nil {
		return false, nil
	}
	for _, prefix := range p.outerPrefixes() {
		for from := prefix; ; {
			f, err := firstFile(db, from)
			if err != nil {
				return false, err
			}
			if f == nil || !strings.HasPrefix(f.Source, prefix) {
				break
			}
			if !p.isIn(p.scope, f.Source) {
				return true, nil
			}
			from = p.after(f.Source)
		}
	}
	return false, nil
}

// outerPrefixes returns prefixes that cover every source which could be out of scope.
func (p *Policy) outerPrefixes() []string {
	if !p.scope.Holds(p.Home.Base()) {
		return []string{""}
	}
	// Every relative source is in scope, which leaves the absolute ones.
	prefixes := []string{"/"}
	for drive := 'A'; drive <= 'Z' && runtime.GOOS == "windows"; drive++ {
		prefixes = append(prefixes, string(drive)+":/", strings.ToLower(string(drive))+":/")
	}
	return prefixes
}

// after takes a source that is in scope, and returns where a scan should go on in order to skip it and all other
// sources in the same folder of the scope.
func (p *Policy) after(source string) string {
	folder, _, isURL := strings.Cut(source, "://")
	if isURL {
		folder += ":/"
	} else {
		folder = p.Home.Source(p.scope.Nearest(p.Home.Path(source)))
	}
	if !strings.HasPrefix(source, folder+"/") {
		return source + "\x00"
	}
	// The character after "/" is "0", so "docs0" sorts behind every path that starts with "docs/".
	return folder + string('/'+1)
}

func firstFile(db backend.Reader, from string) (*backend.File, error) {
	for f, err := range db.Files(from) {
		return f, err
	}
	return nil, nil
}
