package catalog

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/userpath"
)

// Bodies returns the real path of each page's Markdown file, or "".
//
// A page's URL is not always its file's path, so the surest matches are made first. No file is given to two pages: one
// whose own body is missing must not show that of a hidden page with the same name.
func (byName Markdown) Bodies(pages []Page) []string {
	bodies := make([]string, len(pages))
	taken := map[string]bool{}
	for _, matches := range matchers {
		// A page claims a file if that is the only one to match.
		claims := map[string][]int{}
		for i := range pages {
			p := &pages[i]
			if bodies[i] != "" {
				continue
			}
			var found []string
			for _, file := range slices.Concat(byName[path.Base(p.Filename)], byName[path.Base(urlPath(p))]) {
				if matches(p, file.name) && !taken[file.path] && !slices.Contains(found, file.path) {
					found = append(found, file.path)
				}
			}
			if len(found) == 1 {
				claims[found[0]] = append(claims[found[0]], i)
			}
		}

		// A file that several pages claim goes to the most hidden one, so that a mistake reveals nothing.
		for body, claimants := range claims {
			owner := slices.MaxFunc(claimants, func(a, b int) int { return pages[a].Hide - pages[b].Hide })
			bodies[owner] = body
			taken[body] = true
		}
	}
	return bodies
}

// urlPath returns the name that a page's file would have by its URL: "/a/b" for /a/b.html, and "/a/index" for /a/.
func urlPath(p *Page) string {
	if strings.HasSuffix(p.URL, "/") {
		return path.Join("/", p.URL, "index")
	}
	return strings.TrimSuffix(strings.TrimSuffix(path.Join("/", p.URL), ".html"), ".md")
}

// A body is a Markdown file, with its real path. Its name is "/a/b" for docs/a/b.md.
type body struct{ name, path string }

// Markdown is a site's files by the last element of their names.
type Markdown map[string][]body

// Markdown lists the files, without links that lead out of the site. It calls enter, if that is not nil, before
// it lists a folder. It does not list a folder that is only in the cloud, and reports whether there is one.
func (s Site) Markdown(enter func(dir string)) (_ Markdown, hasFolderInCloud bool) {
	docs := s.Docs()
	byName := Markdown{}
	// What cannot be listed shows as missing bodies.
	_ = filepath.WalkDir(docs, func(file string, e fs.DirEntry, err error) error {
		original, isStub := placeholder.StandsFor(filepath.Base(file))
		if isStub && file != docs {
			file = filepath.Join(filepath.Dir(file), original)
		}
		name, isMarkdown := strings.CutSuffix(filepath.ToSlash(file[len(docs):]), ".md")
		switch {
		case err != nil:
		case e.IsDir() && file != docs && (e.Name()[0] == '.' || e.Name() == "node_modules"):
			return fs.SkipDir
		case e.IsDir() && placeholder.IsAt(file):
			hasFolderInCloud = true
			return fs.SkipDir
		case e.IsDir():
			if enter != nil {
				enter(file)
			}
		case isMarkdown:
			if !e.Type().IsRegular() {
				file = userpath.Real(file)
			}
			if userpath.Within(docs, file) {
				byName[path.Base(name)] = append(byName[path.Base(name)], body{name, file})
			}
		}
		return nil
	})
	return byName, hasFolderInCloud
}

// matchers say whether the Markdown file with a name, such as "/guide/setup", could be a page's body. They are in order
// from the surest to the weakest, which relies on the last element of the name alone.
var matchers = []func(p *Page, name string) bool{
	func(p *Page, name string) bool { return name == urlPath(p) },
	func(p *Page, name string) bool { return strings.HasSuffix(name, urlPath(p)) },
	func(p *Page, name string) bool {
		isInCategory := p.Category != nil && strings.Contains(name, "/"+*p.Category+"/")
		isInLanguage := p.Language == nil || strings.Contains(name, "/"+*p.Language+"/")
		return isInCategory && isInLanguage
	},
	func(*Page, string) bool { return true },
}
