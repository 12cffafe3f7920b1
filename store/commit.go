package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	bolt "go.etcd.io/bbolt"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/merge"
)

// Commit writes the segment for a change first, while readers go on, and then
// names the documents and the segment in one transaction. The caller
// holds the lease, so nobody else takes the keys in between.
func (d *db) Commit(ctx context.Context, change backend.Change) error {
	before, err := d.current(ctx)
	if err != nil {
		return err
	}
	var docs []*corpus.Document
	for _, p := range change.Puts {
		for _, doc := range p.Documents {
			docs = append(docs, doc)
			doc.Key = before.LastKey + uint64(len(docs))
		}
	}
	segment := segmentInfo{First: before.LastKey + 1, Last: before.LastKey + uint64(len(docs)), Language: before.Settings.Language}
	if change.Settings != nil {
		segment.Language = change.Settings.Language
	}
	if len(docs) > 0 {
		err := d.writeSegment(ctx, d.indexDir(before), &segment, func(add func(*corpus.Document) error) error {
			for _, doc := range docs {
				if err := add(doc); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return d.writeError(err)
		}
	}
	var after *state
	err = d.writeBulk(ctx, before, docs, func(t *txn) error {
		if len(docs) > 0 {
			t.state.Segments, t.state.LastKey = append(t.state.Segments, segment), segment.Last
		}
		after = t.state
		return t.apply(change)
	})
	if err != nil {
		if len(docs) > 0 {
			_ = os.Remove(segment.path(d.indexDir(before))) // if the store names it after all, it is rebuilt
		}
		return err
	}
	removed := before.Counts.Chunks + segment.Chunks - after.Counts.Chunks
	d.changed.Add(int64(segment.Chunks + removed))
	if _, ok := merge.Crowded(after.sizes()); ok {
		return d.mergeWhile(ctx, true, merge.Crowded)
	}
	return nil
}

// current returns the stored state.
func (d *db) current(ctx context.Context) (s *state, err error) {
	err = d.read(ctx, func(t *txn) error {
		s = t.state
		return nil
	})
	return s, err
}

func (t *txn) apply(change backend.Change) error {
	if change.Settings != nil {
		t.state.Settings = *change.Settings
	}
	t.state.Erasure = max(t.state.Erasure, change.Erasure)
	if err := t.putWasm(change); err != nil {
		return err
	}
	for _, source := range change.Removes {
		if _, err := t.clear(source, false); err != nil {
			return err
		}
		files := t.tx.Bucket(bucketFiles)
		t.state.Freed += int64(len(files.Get([]byte(source))))
		if err := files.Delete([]byte(source)); err != nil {
			return err
		}
	}
	var later lookups
	for _, p := range change.Puts {
		if err := t.putFile(p, change.Restore, &later); err != nil {
			return err
		}
	}
	return errors.Join(putSorted(t.tx.Bucket(bucketInputs), later.inputs), putSorted(t.tx.Bucket(bucketLabels), later.labels))
}

// lookups are the keys that a change adds to bucketInputs and bucketLabels.
type lookups struct{ inputs, labels [][]byte }

// putSorted is needed because bbolt splits pages only at commit, so unsorted keys would cost quadratic time.
func putSorted(b *bolt.Bucket, keys [][]byte) error {
	slices.SortFunc(keys, bytes.Compare)
	for _, key := range keys {
		if err := put(b, key, nil); err != nil {
			return err
		}
	}
	return nil
}

// former is what a file's new record inherits.
type former struct {
	file backend.File
	ids  map[string]uint64
}

// clear takes a file out of the counts and, unless told to keep them, removes its documents.
func (t *txn) clear(source string, keep bool) (former, error) {
	old, err := t.File(source)
	if old == nil || err != nil {
		return former{}, err
	}
	t.state.Counts.AddFile(old, -1)
	if keep {
		return former{file: *old}, nil
	}
	ids := map[string]uint64{}
	for _, key := range old.Keys {
		e, err := t.removeDocument(key)
		if err != nil {
			return former{}, err
		}
		ids[string(e.DocID)] = e.ID
	}
	return former{ids: ids}, nil
}

func (t *txn) putFile(p backend.Put, restore bool, later *lookups) error {
	f := p.File
	old, err := t.clear(f.Source, p.Keep)
	if err != nil {
		return err
	}
	f.Keys, f.Unembedded, f.Pictures = old.file.Keys, old.file.Unembedded, old.file.Pictures
	for _, doc := range p.Documents {
		if !restore {
			doc.ID = cmp.Or(old.ids[doc.DocID], t.state.LastID+1)
		}
		t.state.LastID = max(t.state.LastID, doc.ID)
		e, err := t.putDocument(doc, later)
		if err != nil {
			return fmt.Errorf("store %s: %w", doc.DocID, err)
		}
		f.Add(e)
	}
	t.state.Counts.AddFile(&f, 1)
	return putJSON(t.tx.Bucket(bucketFiles), []byte(f.Source), f)
}

func (t *txn) putDocument(doc *corpus.Document, later *lookups) (*backend.Entry, error) {
	names, parts := t.tx.Bucket(bucketNames), t.tx.Bucket(bucketParts)
	// Part "b" of the file "a" and a file called "a#b" both deserve a place.
	for names.Get([]byte(doc.DocID)) != nil {
		doc.DocID += "~"
	}
	e := backend.EntryOf(doc)
	err := errors.Join(putJSON(names, []byte(doc.DocID), doc.Key),
		putJSON(parts, partKey(doc.Key, partEntry, 0), e),
		putJSON(parts, partKey(doc.Key, partLinks, 0), doc.Links))
	for n, c := range doc.Chunks {
		for _, embedding := range c.Embeddings {
			later.inputs = append(later.inputs, slices.Concat(embedding.Input[:], vectorsKey(doc.Key, n, embedding.Space)))
		}
	}
	for _, label := range doc.Labels() {
		later.labels = append(later.labels, append(labelKey(label), docKey(doc.Key)...))
	}
	t.state.Counts.AddEntry(e, 1)
	return e, err
}

func (t *txn) removeDocument(key uint64) (*backend.Entry, error) {
	e, err := t.Entry(key)
	if err != nil {
		return nil, err
	}
	links, err := t.Links(key)
	for _, label := range (&corpus.Document{DocID: string(e.DocID), Source: string(e.Source), Title: e.Title, Links: links}).Labels() {
		err = errors.Join(err, t.tx.Bucket(bucketLabels).Delete(append(labelKey(label), docKey(key)...)))
	}
	// A cursor skips keys if they are deleted under it.
	var keys [][]byte
	for k, v := range t.withPrefix(bucketParts, docKey(key)) {
		keys, t.state.Freed = append(keys, bytes.Clone(k)), t.state.Freed+int64(len(k)+len(v))
		if k[8] == partVectors {
			input := v[:len(corpus.InputHash{})]
			err = errors.Join(err, t.tx.Bucket(bucketInputs).Delete(slices.Concat(input, k)))
		}
	}
	for _, k := range keys {
		err = errors.Join(err, t.tx.Bucket(bucketParts).Delete(k))
	}
	for i := range t.state.Segments {
		if s := &t.state.Segments[i]; s.First <= key && key <= s.Last {
			s.Dead += e.Chunks
		}
	}
	t.state.Counts.AddEntry(e, -1)
	if e.Chunks > 0 {
		err = errors.Join(err, put(t.tx.Bucket(bucketDead), docKey(key), nil))
	}
	return e, errors.Join(err, t.tx.Bucket(bucketNames).Delete([]byte(e.DocID)))
}
