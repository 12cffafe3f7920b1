package access

import (
	"runtime"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/internal/backend"
)

// mask is what a caller sees of one version of a database.
//
// It is worked out from the side that is likely to be small, and is no more than the caller's own work: from the
// records in a scope, or else from those of the sites.
type mask struct {
	state backend.State
	// listed has some sources. If onlyListed is set they are all that is seen, and otherwise all that is hidden.
	listed     map[string]bool
	onlyListed bool
	// keys are those of the listed sources' documents, in order.
	keys    []uint64
	aliases aliases
}

func (m *mask) hides(source string) bool { return m.listed[source] != m.onlyListed }

func (p *Policy) newMask(db backend.Reader) (*mask, error) {
	sight := p.Sight(db.State().Settings)
	m := &mask{state: db.State(), listed: map[string]bool{}}
	m.state.Settings = sight.settings(m.state.Settings)

	var err error
	if m.onlyListed, err = p.hasAnyOutOfScope(db); err != nil {
		return nil, err
	}
	var prefixes []string
	for _, site := range sight.sites {
		prefixes = append(prefixes, p.Home.Prefix(site.docs), "site://")
	}
	sign := -1
	m.state.Counts = m.state.Counts.Clone()
	if m.onlyListed {
		sign = 1
		m.state.Counts = backend.Counts{}
		prefixes = append(prefixes, "text://", "http://", "https://")
		for path := range p.scope {
			prefixes = append(prefixes, p.Home.Prefix(path))
		}
	}

	// Of the two sides, those addresses are gone through that are on the listed one.
	for _, a := range db.State().Settings.Addresses {
		if p.SeesAddress(a) == m.onlyListed {
			prefixes = append(prefixes, crawl.Prefixes(a.Name)...)
		}
	}

	var files []*backend.File
	for f, err := range backend.FilesIn(db, prefixes) {
		if err != nil {
			return nil, err
		}
		if sight.Sees(f) == m.onlyListed {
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

// hasAnyOutOfScope reports whether some file lies outside the scope. Most servers are about all of their database,
// so it steps over the records that lie inside, and takes no time that grows with them.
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

// outerPrefixes returns what the sources that could be out of scope start with.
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

// after returns the least source past one that is in scope, and past all others in the same folder of the scope.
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
	return folder + string('/'+1)
}

func firstFile(db backend.Reader, from string) (*backend.File, error) {
	for f, err := range db.Files(from) {
		return f, err
	}
	return nil, nil
}
