package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"path/filepath"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/corpus"
)

// indexDir returns the folder of a store's segments. Like them it is named by a random number, and never by a stored
// string, so that a database from elsewhere cannot point outside its own folder.
func (d *db) indexDir(s *state) string {
	return filepath.Join(d.dir, fmt.Sprintf("%s%016x", indexPrefix, s.head.ID))
}

func (s segmentInfo) path(dir string) string {
	return filepath.Join(dir, fmt.Sprintf("%016x.seg", s.Name))
}

// writeSegment indexes the documents that feed gives it into a new file in
// dir, and fills in the name and size of info.
func (d *db) writeSegment(
	ctx context.Context, dir string, info *segmentInfo, feed func(add func(*corpus.Document) error) error,
) error {
	mode := d.mode()
	if err := mode.Mkdir(dir); err != nil {
		return err
	}
	*info = segmentInfo{
		Name: rand.Uint64(), Format: index.Format,
		First: info.First, Last: info.Last, Language: info.Language, Interim: info.Interim,
	}
	w, err := index.Create(info.path(dir), index.Options{Language: info.Language, Interim: info.Interim, Mode: mode})
	if err != nil {
		return err
	}
	err = feed(func(doc *corpus.Document) error {
		info.Chunks += len(doc.Chunks)
		return w.Add(doc)
	})
	if err != nil {
		w.Abort()
		return err
	}
	info.Interim = info.Interim && info.Chunks >= index.MinGraphChunks
	return w.Finish(ctx)
}

// reindex writes a segment from the documents that the store has in its range
// of keys, and returns the number of chunks of each. It is how segments are
// merged, purged and repaired, and it never embeds anything.
func (d *db) reindex(ctx context.Context, dir string, info *segmentInfo) (map[uint64]int, error) {
	held := map[uint64]int{}
	return held, d.writeSegment(ctx, dir, info, func(add func(*corpus.Document) error) error {
		for next := info.First; ; {
			docs, err := d.documents(ctx, next, info.Last)
			if err != nil || len(docs) == 0 {
				return err
			}
			for _, doc := range docs {
				if err := add(doc); err != nil {
					return err
				}
				held[doc.Key] = len(doc.Chunks)
				next = doc.Key + 1
			}
		}
	})
}

// chunksPerRead bounds what a merge reads in one transaction, so that a writer does not wait long.
const chunksPerRead = 512

// documents reads the first few documents of a range of keys.
func (d *db) documents(ctx context.Context, first, last uint64) (docs []*corpus.Document, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	err = d.read(ctx, func(t *txn) error {
		c := t.tx.Bucket(bucketParts).Cursor()
		for chunks := 0; chunks < chunksPerRead; {
			k, _ := c.Seek(docKey(first))
			if k == nil || binary.BigEndian.Uint64(k) > last {
				return nil
			}
			doc, err := t.Document(binary.BigEndian.Uint64(k))
			if err != nil {
				return err
			}
			docs = append(docs, doc)
			first = doc.Key + 1
			chunks += 1 + len(doc.Chunks)
		}
		return nil
	})
	return docs, err
}
