package enrich

import (
	"context"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
)

// altTexts gives each picture the alt texts of the pages that show it: "a red barn" for ![a red barn](barn.png). Any
// page may show any picture, so it runs after all files are stored.
type altTexts struct {
	policy  *access.Policy
	vectors *vectors
	stores  *stores
	// bySource has the alt texts that the last survey has found, by the picture's source.
	bySource map[string][]string
}

// Survey implements [Enricher].
func (a *altTexts) Survey(ctx context.Context, now settings.Snapshot) (*Work, error) {
	if now.Counts.Pictures == 0 {
		return nil, nil
	}
	wanted, err := a.stores.inventory.altTexts(ctx, a.stores.current, a.policy, now.Settings)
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
func (v *Inventory) altTexts(
	ctx context.Context, db backend.Viewer, policy *access.Policy, s backend.Settings,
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
