package site

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

const (
	// maxSitemapBytes is the protocol's own limit, once unpacked.
	maxSitemapBytes = 50 << 20
	// maxSitemaps bounds how many are taken from one index, which may cover a vast site around the user's folder.
	maxSitemaps = 100
)

// wellKnownURLs returns where a file that describes the site may be: in the user's folder, and at the top.
func (c *crawler) wellKnownURLs(name string) (links []string) {
	for _, folder := range slices.Compact([]string{c.rootPath(), ""}) {
		u := &url.URL{Scheme: c.start.Scheme, Host: c.start.Host, Path: folder + "/" + name}
		if c.robots.allows(u) {
			links = append(links, u.String())
		}
	}
	return links
}

// llmsLinks returns the links in the site's llms.txt, except those to the Markdown versions of stored pages.
func (c *crawler) llmsLinks(known map[string]target) (links []*url.URL, _ error) {
	for _, address := range c.wellKnownURLs("llms.txt") {
		response, err := c.fetch(address, nil)
		if errors.Is(err, sdk.ErrPending) {
			return nil, err
		}
		// Some servers answer with their home page for whatever they do not have.
		if err == nil && response.Status == statusOK && extensionOf(response) != ".html" {
			links = append(links, scan(resolve(c.start, address), response).links...)
		}
	}
	isKnown := func(candidate *url.URL) bool { return known[keyOf(candidate)].Known }
	isCopyOfKnown := func(link *url.URL) bool { return slices.ContainsFunc(htmlVersionsOf(link), isKnown) }
	return slices.DeleteFunc(links, isCopyOfKnown), nil
}

// sitemapCursors returns cursors for the sitemaps that robots.txt names, and for the usual places.
func (c *crawler) sitemapCursors() []sdk.Cursor {
	cursors := c.namedSitemaps(c.robots.sitemaps)
	for _, address := range c.wellKnownURLs("sitemap.xml") {
		cursors = append(cursors, target{URL: address, Sitemap: true, Guessed: true}.cursor("sitemap "+address))
	}
	return cursors
}

// namedSitemaps returns cursors for the sitemaps at the site's origin. Those in the user's folder come first.
func (c *crawler) namedSitemaps(links []string) []sdk.Cursor {
	var below, others []sdk.Cursor
	for _, link := range links {
		u := resolve(c.start, link)
		if u == nil || u.Host != c.start.Host || u.Scheme != c.start.Scheme || !c.robots.allows(u) {
			continue
		}
		cursor := target{URL: u.String(), Sitemap: true}.cursor("sitemap " + u.String())
		if c.isBelow(u) {
			below = append(below, cursor)
		} else {
			others = append(others, cursor)
		}
	}
	return append(below, others...)
}

// visitSitemap is the step for a sitemap, or for an index of them. One that cannot be read is only worth a warning.
func (c *crawler) visitSitemap(at target) (sdk.Listing, error) {
	response, err := c.fetch(at.URL, nil)
	switch {
	case errors.Is(err, sdk.ErrPending):
		return sdk.Listing{}, err
	case at.Guessed && (leavesOrigin(err) || isClientError(response) || extensionOf(response) == ".html"):
		return sdk.Listing{}, nil
	case err == nil && response.Status != statusOK:
		err = statusError(response)
	}
	var entries sitemap
	if err == nil {
		entries, err = parseSitemap(response.Body)
	}

	var out sdk.Listing
	if err != nil {
		warning := fmt.Sprintf("pages may be missing, as the sitemap %s cannot be read: %v", at.URL, err)
		out.Warnings = append(out.Warnings, warning)
	}
	out.Next = c.namedSitemaps(entries.Sitemaps)
	if len(out.Next) > maxSitemaps {
		out.Next = out.Next[:maxSitemaps]
		out.Warnings = append(out.Warnings, fmt.Sprintf("only %d of the sitemaps in %s were read", maxSitemaps, at.URL))
	}
	var p page
	for _, link := range entries.Pages {
		p.addLink(resolve(c.start, at.URL), link)
	}
	out.Next = append(out.Next, c.cursors(p.links)...)
	return out, nil
}

// sitemap has the URLs in a sitemap or in an index of them.
type sitemap struct {
	Pages    []string `xml:"url>loc"`
	Sitemaps []string `xml:"sitemap>loc"`
}

// parseSitemap reads XML or a URL on each line, either of which may be gzipped.
// After an error it still returns the entries that it has read.
func parseSitemap(data []byte) (entries sitemap, err error) {
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		unpacked, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return entries, err
		}
		data, err = io.ReadAll(io.LimitReader(unpacked, maxSitemapBytes))
		if err != nil {
			return entries, err
		}
	}
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	if bytes.HasPrefix(data, []byte("http")) {
		return sitemap{Pages: strings.Fields(string(data))}, nil
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	// Sitemaps often have a bare & in a URL. URLs are ASCII, so the declared encoding does not matter.
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	err = decoder.Decode(&entries)
	return entries, err
}
