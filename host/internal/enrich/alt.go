package enrich

import (
	"context"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// A logo is on every page, and needs only a few of their words.
const mostAltTexts, longestAltText = 5, 500

// altTexts gives pictures the words by which pages show them. Any page may show any picture, so it runs after all
// files are in.
type altTexts struct {
	policy  *access.Policy
	vectors *vectors
	stores  *stores
	// bySource has what the survey found.
	bySource map[string][]string
}

func fingerprintOf(texts []string) string { return stages.Fingerprint(strings.Join(texts, "\n")) }

// An assignment is the alt texts that every picture should have.
type assignment struct {
	// boundaries identifies the scopes and sites whose borders the texts do not cross.
	boundaries string
	bySource   map[string][]string
	// fingerprints has that of each picture's texts, also if it has none.
	fingerprints map[string]string
}

// Survey implements [Enricher].
func (a *altTexts) Survey(ctx context.Context, now settings.Snapshot, db backend.Viewer) (*Work, error) {
	if now.Counts.Pictures == 0 {
		return nil, nil
	}
	wanted, err := a.stores.inventory.altTexts(ctx, db, a.policy, now.Settings)
	if err != nil {
		return nil, err
	}
	a.bySource = wanted.bySource
	isOutdated := func(f *backend.File) bool { return f.Described.AltTexts != wanted.fingerprints[f.Source] }
	work := pictureWork("describing", isOutdated)
	work.Everywhere = true
	return work, nil
}

// altTexts returns the present assignment. It is worked out again only if something that it follows from has changed.
func (v *Inventory) altTexts(ctx context.Context, db backend.Viewer, policy *access.Policy, s backend.Settings,
) (*assignment, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if err := v.update(ctx, db, true); err != nil {
		return nil, err
	}
	boundaries := stages.Fingerprint(s.Scopes, s.Sites)
	if v.alts == nil || v.alts.boundaries != boundaries {
		v.alts = assign(v.files, v.pages, policy.Boundaries(s))
		v.alts.boundaries = boundaries
	}
	return v.alts, nil
}

// assign gives each picture among some files the words of the first few pages that show it.
func assign(files map[string]*backend.File, pages map[string]page, mayCopy func(*backend.File, string) bool,
) *assignment {
	var pictures []string
	byName := map[string][]string{}
	for source, f := range files {
		if f.Pictures > 0 {
			pictures = append(pictures, source)
			byName[path.Base(source)] = append(byName[path.Base(source)], source)
		}
	}
	a := &assignment{bySource: map[string][]string{}, fingerprints: map[string]string{}}
	for _, id := range slices.Sorted(maps.Keys(pages)) {
		for _, link := range pages[id].shows {
			if source := shownAt(id, link.target, byName); source != "" && mayCopy(pages[id].record, source) {
				a.add(source, link.text)
			}
		}
	}
	for _, source := range pictures {
		a.fingerprints[source] = fingerprintOf(a.bySource[source])
	}
	return a
}

func (a *assignment) add(source, text string) {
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
