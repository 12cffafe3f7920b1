package enrich

import (
	"maps"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// A page is a file that shows pictures.
type page struct {
	record *backend.File
	shows  []pictureLink
}

// A pictureLink is a link to a picture, with its alt text.
type pictureLink struct{ target, text string }

// isEquivalent reports whether two versions of a page give the same alt texts to the same pictures, and are visible to
// the same callers.
func (p page) isEquivalent(other page) bool {
	if !slices.Equal(p.shows, other.shows) {
		return false
	}
	return len(p.shows) == 0 || reflect.DeepEqual(p.record.Page, other.record.Page)
}

// shownBy returns a file's links to pictures that have an alt text.
func shownBy(db backend.Reader, f *backend.File) (shows []pictureLink, _ error) {
	if len(f.Keys) == f.Pictures {
		return nil, nil
	}
	for _, key := range f.Keys {
		links, err := db.Links(key)
		if err != nil {
			return nil, err
		}
		for _, link := range links {
			if link.Kind == sdk.LinkImage && strings.TrimSpace(link.Text) != "" {
				shows = append(shows, pictureLink{link.Target, corpus.Shorten(link.Text, maxAltTextBytes)})
			}
		}
	}
	return shows, nil
}

// A picture gets at most maxAltTexts, of at most maxAltTextBytes each. A logo may be on every page of a site.
const (
	maxAltTexts     = 5
	maxAltTextBytes = 500
)

// An assignment is the alt texts that every picture should have.
type assignment struct {
	// boundaries identifies the scopes and sites. A text is not copied across their borders, as it might then be shown
	// to a caller who cannot see its page.
	boundaries string
	bySource   map[string][]string
	// fingerprints has the fingerprint of each picture's texts, even if it has none.
	fingerprints map[string]string
}

// assign gives each picture among some files the words of the first few pages that show it.
func assign(
	files map[string]*backend.File, pages map[string]page, mayCopy func(*backend.File, string) bool,
) *assignment {
	a := &assignment{bySource: map[string][]string{}, fingerprints: map[string]string{}}
	byName := map[string][]string{}
	for source, f := range files {
		if f.Pictures > 0 {
			a.bySource[source] = nil
			byName[path.Base(source)] = append(byName[path.Base(source)], source)
		}
	}

	for _, id := range slices.Sorted(maps.Keys(pages)) {
		for _, link := range pages[id].shows {
			source := shownAt(id, link.target, byName)
			if source != "" && mayCopy(pages[id].record, source) {
				a.add(source, link.text)
			}
		}
	}
	for source, texts := range a.bySource {
		a.fingerprints[source] = fingerprintOf(texts)
	}
	return a
}

func (a *assignment) add(source, text string) {
	texts := a.bySource[source]
	if len(texts) < maxAltTexts && !slices.Contains(texts, text) {
		a.bySource[source] = append(texts, text)
	}
}

// shownAt returns the source of the picture that a page's link leads to, or "". A link such as /img/barn.png starts at
// a site's root, which is not known here, so it may also match the end of a source if only one source fits.
func shownAt(page, target string, byName map[string][]string) string {
	u, err := url.Parse(target)
	if err == nil && u.Host == "" {
		target = u.Path
	}
	var fits []string
	for _, source := range byName[path.Base(target)] {
		if source == target && backend.IsURL(source) || source == path.Join(path.Dir(page), target) {
			return source
		}
		if strings.HasSuffix("/"+source, "/"+strings.TrimPrefix(target, "/")) {
			fits = append(fits, source)
		}
	}
	if len(fits) != 1 {
		return ""
	}
	return fits[0]
}

func fingerprintOf(texts []string) string { return stages.Fingerprint(strings.Join(texts, "\n")) }
