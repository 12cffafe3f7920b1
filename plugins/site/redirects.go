package site

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/anole/anole/sdk"
)

// redirectSample is how many stored pages are tried before concluding that all of them redirect.
const redirectSample = 5

// checkNotAllRedirected fails if the start and the stored pages all redirect to one page, as they do when a login
// has expired or during maintenance. Each would otherwise be removed as another name of that page.
func (c *crawler) checkNotAllRedirected(first target, known map[string]target) error {
	final, err := c.redirectOf(first)
	if final == nil {
		return err
	}
	redirected := 0
	for _, key := range slices.Sorted(maps.Keys(known)) {
		if redirected == redirectSample {
			break
		}
		// A login page may be stored too, and one that robots.txt now forbids is not to be asked for.
		page := resolve(c.start, known[key].URL)
		if normalPath(page) == normalPath(final) || !c.wants(page) {
			continue
		}
		other, err := c.redirectOf(known[key])
		// The query of a login page often has the page to return to.
		if other == nil || normalPath(other) != normalPath(final) {
			return err
		}
		redirected++
	}
	if redirected < 2 {
		return nil
	}
	return fmt.Errorf("its pages all redirect to %s, as in an outage or without a login; "+
		"if they have gone for good, delete the address and ingest it again", final.Path)
}

// redirectOf returns the other page that one redirects to, or nil. Its only error is [sdk.ErrPending].
func (c *crawler) redirectOf(at target) (*url.URL, error) {
	response, err := c.fetchPage(at)
	if errors.Is(err, sdk.ErrPending) {
		return nil, err
	}
	final := resolve(c.start, response.URL)
	if response.URL == "" || final == nil || keyOf(final) == keyOf(resolve(c.start, at.URL)) {
		return nil, nil
	}
	return final, nil
}
