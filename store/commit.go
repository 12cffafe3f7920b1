package store

import (
	"context"
	"os"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/merge"
)

// Commit writes the segments for a change first, while readers go on, and then
// names the documents and the segments in one transaction. The caller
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

	language := before.Settings.Language
	if change.Settings != nil {
		language = change.Settings.Language
	}
	segments, err := d.writeSegments(ctx, d.indexDir(before), language, docs)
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

// commitChunks is the number of chunks after which a commit starts another segment. It bounds memory, since postings
// are built beside all of the commit's documents, and a mailbox has very many.
const commitChunks = 1 << 16

// writeSegments indexes documents that have their keys. Nearly every commit needs only one segment.
func (d *db) writeSegments(ctx context.Context, dir, language string, docs []*corpus.Document) ([]segmentInfo, error) {
	var segments []segmentInfo
	for len(docs) > 0 {
		count := 0
		for chunks := 0; count < len(docs) && chunks < commitChunks; count++ {
			chunks += len(docs[count].Chunks)
		}
		segment := segmentInfo{First: docs[0].Key, Last: docs[count-1].Key, Language: language}
		err := d.writeSegment(ctx, dir, &segment, func(add func(*corpus.Document) error) error {
			for _, doc := range docs[:count] {
				if err := add(doc); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			removeSegments(dir, segments)
			return nil, err
		}
		segments = append(segments, segment)
		docs = docs[count:]
	}
	return segments, nil
}

// removeSegments ignores failures. A file that stays, as one that Windows has mapped does, is swept later. And if a
// failed commit reached the disk after all, the next search rebuilds its segments.
func removeSegments(dir string, segments []segmentInfo) {
	for _, segment := range segments {
		_ = os.Remove(segment.path(dir))
	}
}
