package site

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"strings"

	"github.com/anole/anole/sdk"
)

// visitPage is the step for one page. It returns the page as an item, if it is one, and its links as cursors.
func (c *crawler) visitPage(at target) (sdk.Listing, error) {
	asked := resolve(c.start, at.URL)
	if asked == nil || !c.wants(asked) {
		return sdk.Listing{}, nil
	}
	response, err := c.fetchPage(at)
	switch {
	case errors.Is(err, sdk.ErrPending):
		return sdk.Listing{}, err
	case leavesOrigin(err), err == nil && (isGone(response) || isRefused(response) && !at.Known):
		// The page may come to be there while those that link to it stay as they are.
		return sdk.Listing{Revisit: true}, nil
	case err != nil, response.Status != statusOK && response.Status != statusNotModified:
		// It is listed without a version. Reading it then fails for it alone, and its last good text stays.
		item := sdk.Item{ID: at.URL, Extension: cmp.Or(documentExtensions[path.Ext(asked.Path)], ".html")}
		return sdk.Listing{Items: []sdk.Item{item}}, nil
	}

	end := resolve(c.start, response.URL)
	switch {
	case end == nil || !c.wants(end):
		return sdk.Listing{Revisit: true}, nil
	case keyOf(end) != keyOf(asked):
		return c.leadTo(end), nil
	case response.Status == statusNotModified:
		item := sdk.Item{ID: at.URL, Version: at.Version, Extension: parseVersion(at.Version).extension}
		return sdk.Listing{Items: []sdk.Item{item}}, nil
	}
	return c.listPage(end, response)
}

// fetchPage asks for a page, only if it has changed where that is possible, and under another spelling if need be.
func (c *crawler) fetchPage(at target) (sdk.Response, error) {
	response, err := c.fetch(at.URL, c.conditions(parseVersion(at.Version)))
	// A bucket of files forbids what it does not have.
	if err != nil || !isGone(response) && response.Status != statusForbidden {
		return response, err
	}
	for _, spelling := range otherSpellings(resolve(c.start, at.URL)) {
		if !c.robots.allows(resolve(c.start, spelling)) {
			continue
		}
		other, err := c.fetch(spelling, nil)
		if errors.Is(err, sdk.ErrPending) || err == nil && other.Status == statusOK {
			return other, err
		}
	}
	return response, nil
}

// leadTo is the result for a URL that is another name of a page.
func (c *crawler) leadTo(page *url.URL) sdk.Listing {
	return sdk.Listing{Next: c.cursors([]*url.URL{page}), Revisit: true}
}

func (c *crawler) listPage(u *url.URL, response sdk.Response) (sdk.Listing, error) {
	version := c.versionOf(response)
	if version.extension == "" {
		return sdk.Listing{}, nil
	}
	p := scan(u, response)
	var out sdk.Listing
	if !p.noFollow {
		out.Next = c.cursors(p.links)
	}
	if p.noIndex || strings.HasSuffix(u.Path, "/llms.txt") {
		out.Revisit = true
		return out, nil
	}

	original, err := c.originalOf(u, p, version.extension)
	if err != nil {
		return out, err
	}
	if original != nil {
		out.Next = append(c.leadTo(original).Next, out.Next...)
		// A page may cease to be a copy, while its Markdown stays one.
		out.Revisit = version.extension != ".md"
		return out, nil
	}
	out.Items = []sdk.Item{{
		ID:        u.String(),
		Version:   version.String(),
		Extension: version.extension,
		Date:      timeOf(response, "last-modified"),
	}}
	return out, nil
}

// originalOf returns the page of which this one is a copy, or nil. That page has been looked at, so that no mistake in
// a site's markup can lose both.
func (c *crawler) originalOf(u *url.URL, copied page, extension string) (*url.URL, error) {
	candidates := []*url.URL{copied.canonical}
	if extension == ".md" {
		candidates = htmlTwins(u)
	}
	for _, candidate := range candidates {
		if candidate == nil || keyOf(candidate) == keyOf(u) || !c.wants(candidate) {
			continue
		}
		response, err := c.fetch(candidate.String(), nil)
		if errors.Is(err, sdk.ErrPending) {
			return nil, err
		}
		end := resolve(c.start, response.URL)
		if err != nil || response.Status != statusOK || extensionOf(response) != ".html" || end == nil {
			continue
		}
		original := scan(end, response)
		isCopyToo := original.canonical != nil && keyOf(original.canonical) != keyOf(end) && c.wants(original.canonical)
		if keyOf(end) != keyOf(candidate) || original.noIndex || isCopyToo {
			continue
		}
		// A page that a script writes has less text than its Markdown.
		isThinner := 3*original.textBytes < copied.textBytes
		// Some sites call their home page canonical everywhere.
		isHome := extension == ".html" && plainPath(end) == c.top() && plainPath(u) != c.top()
		isAlike := original.title == copied.title && original.textBytes == copied.textBytes
		if !isThinner && (!isHome || isAlike) {
			return end, nil
		}
	}
	return nil, nil
}

// htmlTwins returns the URLs that a page may have if this is its Markdown, as llms.txt links to: a/b.md or a/b.html.md.
// The page is to be preferred, as it has anchors to cite.
func htmlTwins(markdown *url.URL) []*url.URL {
	stem, isMarkdown := strings.CutSuffix(markdown.Path, ".md")
	if !isMarkdown {
		return nil
	}
	paths := []string{stem + ".html", strings.TrimSuffix(stem, "/index") + "/", stem}
	if strings.HasSuffix(stem, ".html") {
		paths = []string{stem, strings.TrimSuffix(stem, "index.html")}
	}
	var twins []*url.URL
	for _, twin := range paths {
		twins = append(twins, &url.URL{Scheme: markdown.Scheme, Host: markdown.Host, Path: twin})
	}
	return twins
}
