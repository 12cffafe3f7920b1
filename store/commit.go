package store

import (
	"context"
	"os"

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
