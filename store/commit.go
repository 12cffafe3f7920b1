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

	if len(docs) > manyDocuments {
		if err := d.predictIDs(ctx, change); err != nil {
			return err
		}
	}

	language := before.Settings.Language
	if change.Settings != nil {
		language = change.Settings.Language
	}
	segments, err := d.indexNew(ctx, d.indexDir(before), language, docs)
	if err != nil {
		return d.writeError(err)
	}

	var after *state
	err = d.writeBulk(ctx, before, docs, func(t *txn) error {
		t.state.Segments = append(t.state.Segments, segments...)
		t.state.LastKey += uint64(len(docs))
		after = t.state
		return t.apply(change)
	})
	if err != nil {
		removeSegments(d.indexDir(before), segments)
		return err
	}

	added := 0
	for _, segment := range segments {
		added += segment.Chunks
	}
	removed := before.Counts.Chunks + added - after.Counts.Chunks
	d.changed.Add(int64(added + removed))
	if _, isCrowded := merge.Crowded(after.sizes()); isCrowded {
		return d.mergeWhile(ctx, withoutGraphs, merge.Crowded)
	}
	return nil
}

// manyDocuments is more than any batch of files has. Only a file such as a mailbox brings so many.
const manyDocuments = 4096

// predictIDs gives new documents the IDs that the commit is going to give them, so that their entries can be written
// ahead with their text. Adding the entries afterwards would rewrite every page of that text in one transaction.
func (d *db) predictIDs(ctx context.Context, change backend.Change) error {
	return d.read(ctx, func(t *txn) error {
		plan, err := backend.NewPlan(t, change)
		if err == nil {
			plan.PredictIDs(t.state.LastID)
		}
		return err
	})
}

// indexNew returns one segment with documents that have their keys, or none if there are no documents. It does not
// split even a very large commit, because merging the pieces would analyse all the text a second time.
func (d *db) indexNew(ctx context.Context, dir, language string, docs []*corpus.Document) ([]segmentInfo, error) {
	if len(docs) == 0 {
		return nil, nil
	}
	segment := segmentInfo{First: docs[0].Key, Last: docs[len(docs)-1].Key, Language: language}
	err := d.writeSegment(ctx, dir, &segment, func(add func(*corpus.Document) error) error {
		for _, doc := range docs {
			if err := add(doc); err != nil {
				return err
			}
		}
		return nil
	})
	return []segmentInfo{segment}, err
}

// removeSegments ignores failures. A file that stays, as one that Windows has mapped does, is swept later. And if a
// failed commit reached the disk after all, the next search rebuilds its segments.
func removeSegments(dir string, segments []segmentInfo) {
	for _, segment := range segments {
		_ = os.Remove(segment.path(dir))
	}
}
