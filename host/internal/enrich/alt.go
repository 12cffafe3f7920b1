package enrich

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// A logo is on every page, and needs only a few of their words.
const mostAltTexts, longestAltText = 5, 500

// altTexts gives pictures the words by which pages show them. Any page may show any picture, so it runs after all
// files are in.
type altTexts struct {
	policy  *access.Policy
	vectors *vectors
	// bySource has what the survey found.
	bySource map[string][]string
}

func fingerprintOf(texts []string) string { return stages.Fingerprint(strings.Join(texts, "\n")) }

// Survey implements [Enricher].
func (a *altTexts) Survey(ctx context.Context, now settings.Snapshot, db backend.Viewer) (*Work, error) {
	if now.Counts.Pictures == 0 {
		return nil, nil
	}
	byName := map[string][]string{}
	for f, err := range backend.AllFiles(ctx, db) {
		if err != nil {
			return nil, err
		}
		if f.Pictures > 0 {
			byName[path.Base(f.Source)] = append(byName[path.Base(f.Source)], f.Source)
		}
	}

	a.bySource = map[string][]string{}
	mayCopy := a.policy.Boundaries(now.Settings)
	hasText := func(f *backend.File) bool { return len(f.Keys) > f.Pictures }
	err := eachEntry(ctx, db, hasText, func(db backend.Reader, page *backend.File, e *backend.Entry) error {
		links, err := db.Links(e.Key)
		for _, link := range links {
			if link.Kind != sdk.LinkImage || strings.TrimSpace(link.Text) == "" {
				continue
			}
			if source := shownAt(page.Source, link.Target, byName); source != "" && mayCopy(page, source) {
				a.add(source, corpus.Shorten(link.Text, longestAltText))
			}
		}
		return err
	})
	isOutdated := func(f *backend.File) bool { return f.Described.AltTexts != fingerprintOf(a.bySource[f.Source]) }
	work := pictureWork("describing", isOutdated)
	work.Everywhere = true
	return work, err
}

func (a *altTexts) add(source, text string) {
	if texts := a.bySource[source]; len(texts) < mostAltTexts && !slices.Contains(texts, text) {
		a.bySource[source] = append(texts, text)
	}
}

// Prepare implements [Enricher].
func (*altTexts) Prepare(context.Context, bool) (ready bool, err error) { return true, nil }

// Enrich implements [Enricher].
func (a *altTexts) Enrich(ctx context.Context, b *Batch) error {
	for _, p := range b.pictures() {
		p.Picture.AltTexts = a.bySource[p.Source]
		compose(p.Document)
		p.file.Record.Described.AltTexts = fingerprintOf(p.Picture.AltTexts)
		p.file.Changed = true
	}
	b.summarise()
	_, err := a.vectors.reuse(ctx, b)
	return err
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
