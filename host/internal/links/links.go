// Package links follows the links between a database's documents, both ways.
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
	// most is the length of either list. A home page may be linked from everywhere.
	most = 200
	// mostExamined bounds the work for a name that many documents share.
	mostExamined = 2000
)

// Graph resolves links within one view of a database.
type Graph struct {
	db    backend.Reader
	filed map[string][]*backend.Entry
}

// In returns the graph of a view.
func In(db backend.Reader) *Graph { return &Graph{db, map[string][]*backend.Entry{}} }

// From returns the ids of the documents that one links to, in the order of its text.
func (g *Graph) From(page *backend.Entry) ([]string, error) {
	links, err := g.db.Links(page.Key)
	ids := []string{}
	for i := 0; i < min(len(links), mostExamined) && len(ids) < most && err == nil; i++ {
		var to *backend.Entry
		if to, err = g.resolve(page, links[i]); to != nil && to.Key != page.Key && !slices.Contains(ids, printableID(to)) {
			ids = append(ids, printableID(to))
		}
	}
	return ids, err
}

// To returns the ids of the documents that link to one, in order.
func (g *Graph) To(page *backend.Entry) ([]string, error) {
	ids := []string{}
	for _, name := range corpus.Names(string(page.Source), string(page.DocID), page.Title, page.Metadata) {
		others, err := g.labelled(corpus.LinkingLabel(name))
		for i := 0; i < len(others) && len(ids) < most && err == nil; i++ {
			var leads bool
			if leads, err = g.leads(others[i], name, page); leads && !slices.Contains(ids, printableID(others[i])) {
				ids = append(ids, printableID(others[i]))
			}
		}
		if err != nil {
			return nil, err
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

func printableID(e *backend.Entry) string { return userpath.Printable(string(e.DocID)) }

// leads reports whether one of a document's links to a name means the page.
func (g *Graph) leads(from *backend.Entry, name string, page *backend.Entry) (bool, error) {
	if from.Key == page.Key {
		return false, nil
	}
	links, err := g.db.Links(from.Key)
	for _, link := range links {
		if corpus.LinkedName(string(from.Source), link) == name {
			if to, err := g.resolve(from, link); err != nil || to != nil && to.Key == page.Key {
				return err == nil, err
			}
		}
	}
	return false, err
}

func (g *Graph) labelled(label string) (entries []*backend.Entry, err error) {
	entries, known := g.filed[label]
	if !known {
		entries, err = g.db.Labelled(label, mostExamined)
		g.filed[label] = entries
	}
	return entries, err
}

// resolve returns the document that fits a link best and, of equals, lies nearest. It may be nil.
func (g *Graph) resolve(from *backend.Entry, link sdk.Link) (best *backend.Entry, err error) {
	name := corpus.LinkedName(string(from.Source), link)
	if name == "" {
		return nil, nil
	}
	candidates, err := g.labelled(corpus.NamedLabel(name))
	r := readingOf(from, link)
	bestFit, bestShared := 0, 0
	for _, c := range candidates {
		if fit := r.fit(c); fit > fitsNot {
			shared := sharedFolders(string(from.Source), string(c.Source))
			if best == nil || cmp.Or(fit-bestFit, shared-bestShared, len(best.DocID)-len(c.DocID), cmp.Compare(best.DocID, c.DocID)) > 0 {
				best, bestFit, bestShared = c, fit, shared
			}
		}
	}
	return best, err
}

// reading is all that a link could mean. What it cannot mean is empty.
type reading struct {
	// file is a source, and page the id of a page of the same site.
	file, page string
	// ending is the end of a source, folded. A wiki or a site has a root that we do not know.
	ending string
	// title is a title or an alias, folded.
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

// These are the ways in which a document can fit a link, from the worst to the best.
const (
	fitsNot = iota
	fitsTitle
	fitsAlias
	fitsFolder
	fitsEnding
	fitsPage
	fitsStem
	fitsPath
)

func (r reading) fit(c *backend.Entry) int {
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

func sharedFolders(a, b string) (n int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n++
		}
	}
	return n
}
