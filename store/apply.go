package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// apply writes the small records of a change. [db.writeBulk] has stored the chunks, text and vectors by then.
func (t *txn) apply(change backend.Change) error {
	plan, err := backend.NewPlan(t, change)
	if err != nil {
		return err
	}
	t.state.Erasure = max(t.state.Erasure, change.Erasure)
	if err := t.putWasm(change); err != nil {
		return err
	}
	for _, e := range plan.OldEntries {
		if err := t.removeDocument(e); err != nil {
			return err
		}
	}
	// A file that is stored again needs no deletion, because its record is overwritten.
	files := t.tx.Bucket(bucketFiles)
	for _, source := range change.Removes {
		t.state.Freed += int64(len(files.Get([]byte(source))))
		if err := files.Delete([]byte(source)); err != nil {
			return err
		}
	}
	w := &recordWriter{tx: t.tx, names: map[string]uint64{}}
	if err := plan.Apply(&t.state.State, &t.state.LastID, w); err != nil {
		return err
	}
	return w.flush()
}

// recordWriter is the store's [backend.RecordWriter].
type recordWriter struct {
	tx *bolt.Tx
	// inputs and labels are the keys for bucketInputs and bucketLabels, which flush writes in order.
	inputs, labels [][]byte
	// names has the documents' keys by doc id, which flush writes in order too.
	names map[string]uint64
}

func (w *recordWriter) PutFile(f *backend.File) error {
	return putJSON(w.tx.Bucket(bucketFiles), []byte(f.Source), f)
}

func (w *recordWriter) PutDocument(doc *corpus.Document) (*backend.Entry, error) {
	for n, c := range doc.Chunks {
		for _, embedding := range c.Embeddings {
			key := slices.Concat(embedding.Input[:], vectorsKey(doc.Key, n, embedding.Space))
			w.inputs = append(w.inputs, key)
		}
	}
	for _, label := range doc.Labels() {
		w.labels = append(w.labels, labelledKey(label, doc.Key))
	}
	w.names[doc.DocID] = doc.Key

	e := backend.EntryOf(doc)
	data, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	parts := w.tx.Bucket(bucketParts)
	key := partKey(doc.Key, partEntry, 0)
	sealed := seal(key, data)
	// If the right entry was written ahead with the bulk, its page need not be written again.
	if bytes.Equal(parts.Get(key), sealed) {
		return e, nil
	}
	return e, parts.Put(key, sealed)
}

func (w *recordWriter) flush() error {
	for _, docID := range slices.Sorted(maps.Keys(w.names)) {
		if err := putJSON(w.tx.Bucket(bucketNames), []byte(docID), w.names[docID]); err != nil {
			return fmt.Errorf("store %s: %w", docID, err)
		}
	}
	if err := putSorted(w.tx.Bucket(bucketInputs), w.inputs); err != nil {
		return err
	}
	return putSorted(w.tx.Bucket(bucketLabels), w.labels)
}

// putSorted stores keys without values. It sorts them first, because bbolt splits pages only at commit, so unsorted
// keys would cost quadratic time.
func putSorted(b *bolt.Bucket, keys [][]byte) error {
	slices.SortFunc(keys, bytes.Compare)
	for _, key := range keys {
		if err := put(b, key, nil); err != nil {
			return err
		}
	}
	return nil
}

// deleteKeys deletes keys that were gathered beforehand. A cursor skips some keys if they are deleted under it.
func deleteKeys(b *bolt.Bucket, keys [][]byte) error {
	for _, key := range keys {
		if err := b.Delete(key); err != nil {
			return err
		}
	}
	return nil
}

// removeDocument deletes a document's records, and marks it as dead in its segment.
func (t *txn) removeDocument(e *backend.Entry) error {
	if err := t.removeLabels(e); err != nil {
		return err
	}
	if err := t.removeParts(e.Key); err != nil {
		return err
	}
	if err := t.tx.Bucket(bucketNames).Delete([]byte(e.DocID)); err != nil {
		return err
	}
	if e.Chunks == 0 {
		return nil // No segment holds it.
	}
	for i, segment := range t.state.Segments {
		if segment.First <= e.Key && e.Key <= segment.Last {
			t.state.Segments[i].Dead += e.Chunks
		}
	}
	return put(t.tx.Bucket(bucketDead), docKey(e.Key), nil)
}

func (t *txn) removeLabels(e *backend.Entry) error {
	links, err := t.Links(e.Key)
	if err != nil {
		return err
	}
	// A document may have been stored without the labels of its aliases. Deleting those does nothing.
	doc := corpus.Document{
		DocID: string(e.DocID), Source: string(e.Source), Title: e.Title, Metadata: e.Metadata, Links: links,
	}
	for _, label := range doc.Labels() {
		if err := t.tx.Bucket(bucketLabels).Delete(labelledKey(label, e.Key)); err != nil {
			return err
		}
	}
	return nil
}

// removeParts deletes a document's parts, and the inputs that lead to its vectors.
func (t *txn) removeParts(key uint64) error {
	var keys [][]byte
	for k, v := range t.withPrefix(bucketParts, docKey(key)) {
		keys = append(keys, bytes.Clone(k))
		t.state.Freed += int64(len(k) + len(v))
		if k[docKeySize] != partVectors {
			continue
		}
		input := v[:len(corpus.InputHash{})]
		if err := t.tx.Bucket(bucketInputs).Delete(slices.Concat(input, k)); err != nil {
			return err
		}
	}
	return deleteKeys(t.tx.Bucket(bucketParts), keys)
}
