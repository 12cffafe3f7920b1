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
	case leavesOrigin(err), err == nil && (isGone(response) || isClientError(response) && !at.Known):
		// The page may appear later without any change to the pages that link to it, so it must be tried again.
		return sdk.Listing{Revisit: true}, nil
	case err != nil, response.Status != statusOK && response.Status != statusNotModified:
		// It is listed without a version. Reading it then fails for it alone, and its last good text stays.
		item := sdk.Item{ID: at.URL, Extension: cmp.Or(documentExtensions[path.Ext(asked.Path)], ".html")}
		return sdk.Listing{Items: []sdk.Item{item}}, nil
	}

	final := resolve(c.start, response.URL)
	switch {
	case final == nil || !c.wants(final):
		return sdk.Listing{Revisit: true}, nil
	case keyOf(final) != keyOf(asked):
		return c.aliasOf(final), nil
	case response.Status == statusNotModified:
		item := sdk.Item{ID: at.URL, Version: at.Version, Extension: parseVersion(at.Version).extension}
		return sdk.Listing{Items: []sdk.Item{item}}, nil
	}
	return c.listPage(final, response)
}

// fetchPage requests a page, conditionally if its version allows that. If the server does not have the URL, it tries
// the other spellings, such as /docs/ and /docs/index.html for /docs.
func (c *crawler) fetchPage(at target) (sdk.Response, error) {
	response, err := c.fetch(at.URL, c.conditions(parseVersion(at.Version)))
	// Storage services such as S3 answer 403 for a file that they do not have.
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

// aliasOf returns the listing for a URL that is only another name of a page.
func (c *crawler) aliasOf(page *url.URL) sdk.Listing {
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
		out.Next = append(c.aliasOf(original).Next, out.Next...)
		// An HTML page may stop being a copy, but the Markdown version of a page never does.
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

// originalOf returns the page of which this one is a copy, or nil. It fetches that page to be sure, so that a
// mistake in a site's markup cannot lose both.
func (c *crawler) originalOf(u *url.URL, copied page, extension string) (*url.URL, error) {
	candidates := []*url.URL{copied.canonical}
	if extension == ".md" {
		candidates = htmlVersionsOf(u)
	}
	for _, candidate := range candidates {
		if candidate == nil || keyOf(candidate) == keyOf(u) || !c.wants(candidate) {
			continue
		}
		response, err := c.fetch(candidate.String(), nil)
		if errors.Is(err, sdk.ErrPending) {
			return nil, err
		}
		final := resolve(c.start, response.URL)
		if err != nil || response.Status != statusOK || extensionOf(response) != ".html" || final == nil {
			continue
		}
		original := scan(final, response)
		canonical := original.canonical
		isCopyToo := canonical != nil && keyOf(canonical) != keyOf(final) && c.wants(canonical)
		if keyOf(final) != keyOf(candidate) || original.noIndex || isCopyToo {
			continue
		}
		// A page that a script writes has less text than its Markdown.
		isThinner := 3*original.textBytes < copied.textBytes
		// Some sites call their home page canonical everywhere.
		isHome := extension == ".html" && normalPath(final) == c.rootPath() && normalPath(u) != c.rootPath()
		isAlike := original.title == copied.title && original.textBytes == copied.textBytes
		if !isThinner && (!isHome || isAlike) {
			return final, nil
		}
	}
	return nil, nil
}

// htmlVersionsOf returns the URLs that a page may have, given that of its Markdown, such as the a/b.md or a/b.html.md
// that llms.txt links to. The HTML is preferred because it has anchors to cite.
func htmlVersionsOf(markdown *url.URL) []*url.URL {
	stem, isMarkdown := strings.CutSuffix(markdown.Path, ".md")
	if !isMarkdown {
		return nil
	}
	paths := []string{stem + ".html", strings.TrimSuffix(stem, "/index") + "/", stem}
	if strings.HasSuffix(stem, ".html") {
		paths = []string{stem, strings.TrimSuffix(stem, "index.html")}
	}
	var urls []*url.URL
	for _, candidate := range paths {
		urls = append(urls, &url.URL{Scheme: markdown.Scheme, Host: markdown.Host, Path: candidate})
	}
	return urls
}
