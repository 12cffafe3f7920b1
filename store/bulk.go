package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// txnBytes bounds a transaction's chunks, text and vectors, which bbolt holds twice until it commits.
const txnBytes = 8 << 20

// bulkOf yields the records that grow with a document's size, in the order of their keys: its chunks, links, picture,
// text and vectors. These are called its bulk. The entry comes with them if the document already has an ID.
func bulkOf(docs []*corpus.Document) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		going := true
		add := func(key, value []byte) { going = going && yield(key, value) }
		addJSON := func(key []byte, value any) {
			data, _ := json.Marshal(value) // Only an entry can fail, and PutDocument reports that.
			add(key, data)
		}
		for _, doc := range docs {
			for n := range doc.Chunks {
				addJSON(partKey(doc.Key, partChunk, n), backend.PassageOf(&doc.Chunks[n]))
			}
			if doc.ID != 0 {
				addJSON(partKey(doc.Key, partEntry, 0), backend.EntryOf(doc))
			}
			addJSON(partKey(doc.Key, partLinks, 0), doc.Links)
			if doc.Picture != nil {
				addJSON(partKey(doc.Key, partPicture, pictureRecord), doc.Picture)
				add(partKey(doc.Key, partPicture, pictureBytes), slices.Clip(doc.Picture.Data))
			}
			for at := 0; at < len(doc.Text); at += textBlock {
				block := doc.Text[at:min(at+textBlock, len(doc.Text))]
				add(partKey(doc.Key, partText, at/textBlock), []byte(block))
			}
			for n, c := range doc.Chunks {
				for _, e := range c.Embeddings {
					add(vectorsKey(doc.Key, n, e.Space), encodeEmbedding(e))
				}
			}
		}
	}
}

// writeBulk stores the bulk of new documents, and runs finish in the last transaction. Only large documents need more
// than one. Readers do not see the earlier ones, since no record refers to a key above LastKey.
func (d *db) writeBulk(ctx context.Context, before *state, docs []*corpus.Document, finish func(*txn) error) error {
	next, stop := iter.Pull2(bulkOf(docs))
	defer stop()

	isFirst := true
	isDone := false
	writeSome := func(t *txn) error {
		if t.state.head.ID != before.head.ID || t.state.LastKey != before.LastKey {
			return errors.New("the database was replaced during a write; run the command again")
		}
		parts := t.tx.Bucket(bucketParts)
		parts.FillPercent = 1 // Keys are only appended, so no page needs room for more.
		if isFirst {
			if err := t.dropUnfinished(); err != nil {
				return err
			}
		}
		for size := 0; size < txnBytes; {
			key, value, ok := next()
			if !ok {
				isDone = true
				return finish(t)
			}
			if err := put(parts, key, value); err != nil {
				return err
			}
			size += len(key) + len(value)
		}
		return nil
	}
	for !isDone {
		if err := d.write(ctx, writeSome); err != nil {
			return err
		}
		isFirst = false
	}
	return nil
}

// hasUnfinished reports whether the store holds the bulk of a commit that never ended.
func (t *txn) hasUnfinished() bool {
	key, _ := t.tx.Bucket(bucketParts).Cursor().Seek(docKey(t.state.LastKey + 1))
	return key != nil
}

// dropUnfinished removes the bulk of a commit that never ended, since its keys are about to be used again.
func (t *txn) dropUnfinished() error {
	parts := t.tx.Bucket(bucketParts)
	from := docKey(t.state.LastKey + 1)
	var keys [][]byte
	c := parts.Cursor()
	for k, v := c.Seek(from); k != nil; k, v = c.Next() {
		if bytes.Compare(k, from) < 0 {
			return recordError(k) // Only a damaged tree has its keys out of order.
		}
		keys = append(keys, bytes.Clone(k))
		t.state.Freed += int64(len(k) + len(v))
	}
	return deleteKeys(parts, keys)
}
