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

// bulkOf yields, in order of key, the parts of documents that grow with their size.
func bulkOf(docs []*corpus.Document) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		going := true
		add := func(key, value []byte) { going = going && yield(key, value) }
		addJSON := func(key []byte, value any) {
			data, _ := json.Marshal(value) // they have only strings and integers
			add(key, data)
		}
		for _, doc := range docs {
			for n := range doc.Chunks {
				addJSON(partKey(doc.Key, partChunk, n), backend.PassageOf(&doc.Chunks[n]))
			}
			if p := doc.Picture; p != nil {
				addJSON(partKey(doc.Key, partPicture, 0), p)
				add(partKey(doc.Key, partPicture, 1), slices.Clip(p.Data))
			}
			for at := 0; at < len(doc.Text); at += textBlock {
				add(partKey(doc.Key, partText, at/textBlock), []byte(doc.Text[at:min(at+textBlock, len(doc.Text))]))
			}
			for n, c := range doc.Chunks {
				for _, e := range c.Embeddings {
					add(vectorsKey(doc.Key, n, e.Space), encodeEmbedding(e))
				}
			}
		}
	}
}

// writeBulk stores the bulk of new documents, and runs finish in the transaction that has the end of it. That is
// the only one, unless they are large. What comes before is unseen, as nothing leads to a key above LastKey.
func (d *db) writeBulk(ctx context.Context, before *state, docs []*corpus.Document, finish func(*txn) error) (err error) {
	next, stop := iter.Pull2(bulkOf(docs))
	defer stop()
	for first, done := true, false; !done && err == nil; first = false {
		err = d.write(ctx, func(t *txn) error {
			if t.state.head.ID != before.head.ID || t.state.LastKey != before.LastKey {
				return errors.New("the database was replaced during a write; run the command again")
			}
			parts := t.tx.Bucket(bucketParts)
			if parts.FillPercent = 1; first {
				if err := t.dropUnfinished(); err != nil {
					return err
				}
			}
			for size := 0; size < txnBytes; {
				key, value, ok := next()
				if done = !ok; done {
					return finish(t)
				} else if err := put(parts, key, value); err != nil {
					return err
				}
				size += len(key) + len(value)
			}
			return nil
		})
	}
	return err
}

// hasUnfinished reports whether the store holds the bulk of a commit that never ended.
func (t *txn) hasUnfinished() bool {
	key, _ := t.tx.Bucket(bucketParts).Cursor().Seek(docKey(t.state.LastKey + 1))
	return key != nil
}

// dropUnfinished removes the bulk of a commit that never ended, since its keys are about to be used again.
func (t *txn) dropUnfinished() (err error) {
	parts := t.tx.Bucket(bucketParts)
	var keys [][]byte
	c, from := parts.Cursor(), docKey(t.state.LastKey+1)
	for k, v := c.Seek(from); k != nil; k, v = c.Next() {
		if bytes.Compare(k, from) < 0 {
			return recordError(k) // only a damaged tree leads here
		}
		keys, t.state.Freed = append(keys, bytes.Clone(k)), t.state.Freed+int64(len(k)+len(v))
	}
	for i := 0; i < len(keys) && err == nil; i++ {
		err = parts.Delete(keys[i])
	}
	return err
}
