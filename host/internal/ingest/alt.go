package ingest

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

// A logo is on every page, and needs only a few of their words.
const mostAltTexts, longestAltText = 5, 500

// altTexts returns, for each of the pictures, what the pages that show it call it.
func (r *Run) altTexts(ctx context.Context, pictures []string) (alts map[string][]string, err error) {
	byName := map[string][]string{}
	for _, source := range pictures {
		byName[path.Base(source)] = append(byName[path.Base(source)], source)
	}
	err = r.out.View(ctx, func(db backend.Reader) error {
		alts = map[string][]string{}
		for page, err := range db.Entries("") {
			if err != nil {
				return err
			}
			links, err := db.Links(page.Key)
			if err != nil {
				return err
			}
			for _, link := range links {
				if link.Kind != sdk.LinkImage || strings.TrimSpace(link.Text) == "" {
					continue
				}
				source, text := shownAt(string(page.Source), link.Target, byName), shorten(link.Text, longestAltText)
				if source != "" && len(alts[source]) < mostAltTexts && !slices.Contains(alts[source], text) {
					alts[source] = append(alts[source], text)
				}
			}
		}
		return nil
	})
	return alts, err
}

// shownAt returns the picture that a page's link leads to, or "". A site or a wiki
// has a root that we do not know, so the end of a path will do if only one fits.
func shownAt(page, target string, byName map[string][]string) string {
	if u, err := url.Parse(target); err == nil && u.Host == "" {
		target = u.Path
	}
	var fits []string
	for _, source := range byName[path.Base(target)] {
		if source == target && backend.IsURL(source) || source == path.Join(path.Dir(page), target) {
			return source
		} else if strings.HasSuffix("/"+source, "/"+strings.TrimPrefix(target, "/")) {
			fits = append(fits, source)
		}
	}
	if len(fits) != 1 {
		return ""
	}
	return fits[0]
}
