package ingest

import (
	"cmp"
	"context"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// withdrawParts removes the stored parts that a rule now keeps out. Most files are simply loaded again for that, so
// this is for those that cannot be: files that have failed, and files of which a part was deleted. A rebuild leaves it
// to the next sync.
func (r *run) withdrawParts(ctx context.Context, l *loader, ids []string) error {
	if r.isRebuilding() {
		return nil
	}
	for group := range slices.Chunk(ids, batchFiles) {
		change := backend.Change{Erasure: backend.EraseNow}
		err := r.lease.View(ctx, func(db backend.Reader) (err error) {
			change.Puts, err = l.withoutSkippedParts(db, group)
			return err
		})
		if err != nil {
			return err
		}
		if len(change.Puts) == 0 {
			continue
		}
		if err := r.commit(ctx, change); err != nil {
			return err
		}
	}
	return nil
}

// withoutSkippedParts returns what to store for those of some files that lose parts.
func (l *loader) withoutSkippedParts(db backend.Reader, ids []string) (puts []backend.Put, _ error) {
	if err := db.Prefetch(backend.Wanted{Sources: ids}); err != nil {
		return nil, err
	}
	for _, id := range ids {
		f, err := db.File(id)
		if err != nil {
			return nil, err
		}
		if f == nil || len(f.Keys) == 0 || f.Status != backend.StatusFailed && f.Status != backend.StatusDeleted {
			continue
		}
		record, skipped := l.markSkippedParts(*f)
		if len(skipped) == 0 {
			continue
		}
		docs, err := backend.Documents(db, f)
		if err != nil {
			return nil, err
		}
		isSkipped := func(doc *corpus.Document) bool {
			_, found := enclosingPart(skipped, keyIn(f, doc))
			return found
		}
		puts = append(puts, backend.Put{File: record, Documents: slices.DeleteFunc(docs, isSkipped)})
	}
	return puts, nil
}

// markSkippedParts returns a record whose parts are marked by the present rules, and the keys that are newly skipped.
func (l *loader) markSkippedParts(f backend.File) (_ backend.File, skipped map[string]bool) {
	whySkipped := l.rulesInside(f.Source)
	skipped = map[string]bool{}
	f.Parts = slices.Clone(f.Parts)
	for i, part := range f.Parts {
		if part.Key == "" || part.Skipped != "" {
			continue
		}
		f.Parts[i].Skipped = whySkipped(cmp.Or(part.Path, part.Key))
		if f.Parts[i].Skipped != "" {
			skipped[part.Key] = true
		}
	}
	return f, skipped
}
