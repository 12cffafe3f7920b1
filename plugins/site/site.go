// Package site is the stock source "web", which lists the pages of a site below a URL.
//
// The host drives the crawl. It calls list once to begin, and then once for each cursor that an earlier call returned.
// A cursor is a page (page.go) or a sitemap (sitemap.go). Links are always followed, and every stored page is requested
// again, so llms.txt and sitemaps can only add pages: no page is lost if one of those is incomplete or down.
package site

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/anole/anole/sdk"
)

// Source returns the "web" source.
func Source() sdk.Source {
	return sdk.Source{
		Info: sdk.Info{
			Name:        "web",
			Version:     "1",
			Description: "The pages of a site below a URL, found by llms.txt, sitemaps and links.",
			Settings: []sdk.Setting{{
				Name:        "exclude",
				Type:        sdk.Strings,
				Description: "Leave out the URLs whose paths start with one of these, such as /docs/old/.",
			}},
		},
		Schemes: []string{"http", "https"},
		List:    list,
		Read:    read,
	}
}

// A crawler does one step of a crawl. It keeps nothing from one step to the next.
type crawler struct {
	web *sdk.Web
	// start is the user's address.
	start   *url.URL
	robots  robots
	exclude []string
}

func newCrawler(settings sdk.Settings, address string, web *sdk.Web) (*crawler, error) {
	start := resolve(new(url.URL), address)
	if start == nil {
		return nil, fmt.Errorf("%s is not a URL", address)
	}
	c := &crawler{web: web, start: start, exclude: settings.Strings("exclude")}
	var err error
	c.robots, err = fetchRobots(web, start)
	return c, err
}

func (c *crawler) fetch(link string, headers map[string]string) (sdk.Response, error) {
	return c.web.Fetch(sdk.Request{URL: link, Headers: headers, Delay: c.robots.delay()})
}

func list(settings sdk.Settings, req sdk.ListRequest) (sdk.Listing, error) {
	c, err := newCrawler(settings, req.Address, req.Web)
	if err != nil {
		return sdk.Listing{}, err
	}
	if req.Cursor.Name == "" {
		return c.begin(req)
	}
	at, err := targetOf(req.Cursor)
	if err != nil {
		return sdk.Listing{}, err
	}
	if at.Sitemap {
		return c.visitSitemap(at)
	}
	return c.visitPage(at)
}

func read(settings sdk.Settings, req sdk.ReadRequest) ([]byte, error) {
	c, err := newCrawler(settings, req.Address, req.Web)
	if err != nil {
		return nil, err
	}
	response, err := c.fetch(req.Item.ID, nil)
	if err == nil && response.Status != statusOK {
		err = statusError(response)
	}
	return response.Body, err
}

// begin is the first step. It makes sure that the site is up, and returns the cursors to start from.
func (c *crawler) begin(req sdk.ListRequest) (sdk.Listing, error) {
	known := map[string]target{}
	for _, id := range slices.Sorted(maps.Keys(req.Known)) {
		link := resolve(c.start, id)
		if link == nil {
			continue
		}
		at := target{URL: id, Known: true}
		// Unless the last listing was complete, the links of an unchanged page are needed too.
		if req.Complete {
			at.Version = req.Known[id]
		}
		known[keyOf(link)] = at
	}
	first, isKnown := known[keyOf(c.start)]
	if !isKnown {
		first = target{URL: c.start.String()}
	}

	var out sdk.Listing
	if err := c.checkStart(first, &out); err != nil {
		return out, err
	}
	if err := c.checkNotAllRedirected(first, known); err != nil {
		return out, err
	}
	out.Next = append(out.Next, first.cursor(keyOf(c.start)))
	for _, key := range slices.Sorted(maps.Keys(known)) {
		out.Next = append(out.Next, known[key].cursor(key))
	}
	if c.isOneFile() {
		return out, nil
	}
	links, err := c.llmsLinks(known)
	out.Next = append(out.Next, c.cursors(links)...)
	out.Next = append(out.Next, c.sitemapCursors()...)
	return out, err
}

// checkStart fetches the user's own URL, and fails unless the response shows that the site exists and is up.
func (c *crawler) checkStart(first target, out *sdk.Listing) error {
	if !c.robots.allows(c.start) {
		return fmt.Errorf("its robots.txt does not allow %s to be fetched", c.start)
	}
	response, err := c.fetchPage(first)
	final := resolve(c.start, response.URL)
	switch {
	case errors.Is(err, sdk.ErrPending):
		return err
	case final != nil && response.URL != "" && !c.isBelow(final):
		return fmt.Errorf("it redirects to %s; if that is the site, run anole ingest %s", final, folderOf(final))
	case err != nil:
		return err
	case isGone(response) && !first.Known:
		// A folder need not have a page of its own.
		out.Warnings = append(out.Warnings, statusError(response).Error())
	case response.Status != statusOK && response.Status != statusNotModified:
		return statusError(response)
	case c.isOneFile() && extensionOf(response) == ".html":
		out.Warnings = append(out.Warnings, "this is one page; for those beside it too, ingest "+folderOf(c.start))
	}
	return nil
}
