package store

import (
	"testing"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

func TestDocumentWithoutAliasLabelsIsRemovedCleanly(t *testing.T) {
	f := newFixture(t)
	note := file("bread.md", "oak")
	note.Documents[0].Metadata = map[string]any{"aliases": []string{"Loaf"}}
	f.put(note)

	// Take the alias's label away, as a database that predates such labels lacks it.
	label := labelledKey(corpus.NamedLabel("loaf"), note.Documents[0].Key)
	must(t, f.write(t.Context(), func(tx *txn) error {
		labels := tx.tx.Bucket(bucketLabels)
		if labels.Get(label) == nil {
			t.Error("the alias has no label")
		}
		return labels.Delete(label)
	}))

	must(t, f.lease.Commit(t.Context(), backend.Change{Removes: []string{"bread.md"}}))
	must(t, f.read(t.Context(), func(tx *txn) error {
		if left, _ := tx.tx.Bucket(bucketLabels).Cursor().First(); left != nil {
			t.Errorf("the label %x is left", left)
		}
		return nil
	}))
}
