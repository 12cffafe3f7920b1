package site

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/anole/anole/sdk"
)

// divertedSample is how many stored pages are tried before a whole site is taken to be diverted.
const divertedSample = 5

// checkNotDiverted fails if the start and the stored pages all redirect to one page, which is what a site does when a
// login has expired or while it is being worked on. Each would otherwise be removed as another name of that page.
func (c *crawler) checkNotDiverted(first target, known map[string]target) error {
	end, err := c.redirectOf(first)
	if end == nil {
		return err
	}
	diverted := 0
	for _, key := range slices.Sorted(maps.Keys(known)) {
		if diverted == divertedSample {
			break
		}
		// A login page may be stored too, and one that robots.txt now forbids is not to be asked for.
		page := resolve(c.start, known[key].URL)
		if plainPath(page) == plainPath(end) || !c.wants(page) {
			continue
		}
		other, err := c.redirectOf(known[key])
		// The query of a login page often has the page to return to.
		if other == nil || plainPath(other) != plainPath(end) {
			return err
		}
		diverted++
	}
	if diverted < 2 {
		return nil
	}
	return fmt.Errorf("its pages all redirect to %s, as in an outage or without a login; "+
		"if they have gone for good, delete the address and ingest it again", end.Path)
}

// redirectOf returns the other page that one redirects to, or nil. Its only error is [sdk.ErrPending].
func (c *crawler) redirectOf(at target) (*url.URL, error) {
	response, err := c.fetchPage(at)
	if errors.Is(err, sdk.ErrPending) {
		return nil, err
	}
	end := resolve(c.start, response.URL)
	if response.URL == "" || end == nil || keyOf(end) == keyOf(resolve(c.start, at.URL)) {
		return nil, nil
	}
	return end, nil
}
