// Package links follows the links between a database's documents, both ways. Links are stored as they were written,
// and are resolved when they are read, so a page that is added later is found by the links that came before it.
package links

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/userpath"
	"github.com/anole/anole/sdk"
)

const (
	// maxLinks bounds the links and the backlinks of a document. A home page may be linked from everywhere.
	maxLinks = 200
	// maxExamined bounds the work for a name that many documents share.
	maxExamined = 2000
)

// Graph resolves links within one view of a database.
type Graph struct {
	db backend.Reader
	// byLabel has the documents of each label that has been looked up.
	byLabel map[string][]*backend.Entry
}

// In returns the graph of a view.
func In(db backend.Reader) *Graph { return &Graph{db: db, byLabel: map[string][]*backend.Entry{}} }

// From returns the ids of the documents that one links to, in the order of its text.
func (g *Graph) From(page *backend.Entry) ([]string, error) {
	links, err := g.db.Links(page.Key)
	if err != nil {
		return nil, err
	}
	ids := []string{}
	for _, link := range links[:min(len(links), maxExamined)] {
		if len(ids) == maxLinks {
			break
		}
		to, err := g.resolve(page, link)
		if err != nil {
			return nil, err
		}
		if to != nil && to.Key != page.Key {
			ids = appendID(ids, to)
		}
	}
	return ids, nil
}

// To returns the ids of the documents that link to one, in order.
func (g *Graph) To(page *backend.Entry) ([]string, error) {
	ids := []string{}
	for _, name := range corpus.Names(string(page.Source), string(page.DocID), page.Title, page.Metadata) {
		others, err := g.labelled(corpus.LinkingLabel(name))
		if err != nil {
			return nil, err
		}
		for _, other := range others {
			if len(ids) == maxLinks {
				break
			}
			leads, err := g.leads(other, name, page)
			if err != nil {
				return nil, err
			}
			if leads {
				ids = appendID(ids, other)
			}
		}
	}
	slices.Sort(ids)
	return ids, nil
}

// Named returns the document that a wikilink such as [[Sourdough#Starter|text]] means when there is no page
// to start from. It returns nil if no document fits, or if the name is not in double brackets.
func (g *Graph) Named(wikilink string) (*backend.Entry, error) {
	// An exclamation mark embeds the page, which is still the same page.
	inside := strings.TrimPrefix(strings.TrimSpace(wikilink), "!")
	inside, opened := strings.CutPrefix(inside, "[[")
	inside, closed := strings.CutSuffix(inside, "]]")
	if !opened || !closed {
		return nil, nil
	}
	target, _, _ := strings.Cut(inside, "|")
	// In a table, the bar is escaped.
	target = strings.TrimSuffix(target, `\`)
	return g.resolve(&backend.Entry{}, sdk.Link{Kind: sdk.LinkWiki, Target: target})
}

// appendID appends a document's id, unless the list has it.
func appendID(ids []string, e *backend.Entry) []string {
	id := userpath.Printable(string(e.DocID))
	if slices.Contains(ids, id) {
		return ids
	}
	return append(ids, id)
}

// leads reports whether one of a document's links to a name means the page.
func (g *Graph) leads(from *backend.Entry, name string, page *backend.Entry) (bool, error) {
	if from.Key == page.Key {
		return false, nil
	}
	links, err := g.db.Links(from.Key)
	if err != nil {
		return false, err
	}
	for _, link := range links {
		if corpus.LinkedName(string(from.Source), link) != name {
			continue
		}
		to, err := g.resolve(from, link)
		if err != nil {
			return false, err
		}
		if to != nil && to.Key == page.Key {
			return true, nil
		}
	}
	return false, nil
}

func (g *Graph) labelled(label string) (entries []*backend.Entry, err error) {
	entries, known := g.byLabel[label]
	if !known {
		entries, err = g.db.Labelled(label, maxExamined)
		g.byLabel[label] = entries
	}
	return entries, err
}

// resolve returns the document that a link leads to, or nil.
func (g *Graph) resolve(from *backend.Entry, link sdk.Link) (*backend.Entry, error) {
	name := corpus.LinkedName(string(from.Source), link)
	if name == "" {
		return nil, nil
	}
	entries, err := g.labelled(corpus.NamedLabel(name))
	if err != nil {
		return nil, err
	}
	r := readingOf(from, link)
	var best candidate
	for _, e := range entries {
		c := candidate{entry: e, fit: r.fit(e), shared: sharedFolders(string(from.Source), string(e.Source))}
		if c.fit != fitsNot && (best.entry == nil || c.beats(best)) {
			best = c
		}
	}
	return best.entry, nil
}

// A candidate is a document that a link may lead to.
type candidate struct {
	entry *backend.Entry
	fit   fit
	// shared is the number of folders that it shares with the linking page.
	shared int
}

// beats prefers the better fit, then the nearer document, then the shorter doc id, and then the first in order.
func (c candidate) beats(other candidate) bool {
	return cmp.Or(
		cmp.Compare(c.fit, other.fit),
		cmp.Compare(c.shared, other.shared),
		cmp.Compare(len(other.entry.DocID), len(c.entry.DocID)),
		cmp.Compare(other.entry.DocID, c.entry.DocID),
	) > 0
}

// reading is all that a link could mean. A field is empty if the link cannot be read in that way.
type reading struct {
	// file is a source, and page the id of a page of the same site.
	file, page string
	// ending is what a source must end in, after [corpus.FoldName]. A wikilink or a link such as "/api/keys" starts at
	// a root folder that we do not know, so only the end of the path can be compared.
	ending string
	// title is a title or an alias, after [corpus.FoldName].
	title string
}

func readingOf(from *backend.Entry, link sdk.Link) (r reading) {
	target := corpus.LinkTarget(link)
	rooted := strings.HasPrefix(target, "/")
	if link.Kind == sdk.LinkWiki {
		r.title = corpus.FoldName(target)
	} else if !rooted {
		r.file = path.Join(path.Dir(string(from.Source)), target)
	}
	site, url, isPage := strings.Cut(string(from.DocID), ":/")
	switch {
	case isPage && rooted:
		r.page = site + ":" + corpus.Stem(path.Clean(target))
	case isPage:
		r.page = site + ":" + corpus.Stem(path.Join("/", path.Dir(url), target))
	}
	if rooted || link.Kind == sdk.LinkWiki {
		r.ending = corpus.FoldName(corpus.Stem(path.Join("/", target)))
	}
	return r
}

// A fit is a way in which a document can fit a link. They are listed from the worst to the best.
type fit int

const (
	fitsNot fit = iota
	fitsTitle
	fitsAlias
	fitsFolder
	fitsEnding
	fitsPage
	fitsStem
	fitsPath
)

func (r reading) fit(c *backend.Entry) fit {
	source := path.Clean(string(c.Source))
	site, url, _ := strings.Cut(string(c.DocID), ":/")
	page := path.Join("/", url)
	isIndex := corpus.IsIndex(source)
	switch {
	case source == r.file:
		return fitsPath
	case r.file != "" && (corpus.Stem(source) == corpus.Stem(r.file) || isIndex && path.Dir(source) == r.file):
		return fitsStem
	case site+":"+page == r.page, isIndex && site+":"+path.Dir(page) == r.page:
		return fitsPage
	case r.ending == "":
		return fitsNot
	case strings.HasSuffix("/"+corpus.FoldName(corpus.Stem(source)), r.ending):
		return fitsEnding
	case isIndex && strings.HasSuffix("/"+corpus.FoldName(path.Dir(source)), r.ending):
		return fitsFolder
	case r.title == "":
		return fitsNot
	case hasAlias(c, r.title):
		return fitsAlias
	case r.title == corpus.FoldName(c.Title):
		return fitsTitle
	}
	return fitsNot
}

func hasAlias(e *backend.Entry, folded string) bool {
	return slices.ContainsFunc(corpus.Aliases(e.Metadata), func(alias string) bool {
		return corpus.FoldName(alias) == folded
	})
}

// sharedFolders counts the folders at the start of two paths that are the same.
func sharedFolders(a, b string) (n int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n++
		}
	}
	return n
}

// Targets returns the document that each of a page's links leads to. Links that lead to none are left out.
func (g *Graph) Targets(page *backend.Entry, links []sdk.Link) (map[sdk.Link]*backend.Entry, error) {
	targets := map[sdk.Link]*backend.Entry{}
	for _, link := range links[:min(len(links), maxExamined)] {
		target, err := g.resolve(page, link)
		if err != nil {
			return nil, err
		}
		if target != nil {
			targets[link] = target
		}
	}
	return targets, nil
}
