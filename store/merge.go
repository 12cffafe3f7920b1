package store

import (
	"context"
	"errors"
	"slices"

	"github.com/anole/anole/index"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/merge"
)

// errStale says that another process has changed the store since its state was read.
var errStale = errors.New("the segments have changed")

// A graphPolicy says whether a merged segment gets its HNSW graphs. In the middle of an ingest they would be wasted,
// since the segment is merged again at the end.
type graphPolicy int

const (
	withGraphs graphPolicy = iota
	withoutGraphs
)

// Tidy merges segments and compacts the store, as far as either is due.
func (d *db) Tidy(ctx context.Context) error {
	changed := int(d.changed.Swap(0))
	pick := func(segments []merge.Segment) (merge.Run, bool) { return merge.Tidy(segments, changed) }
	if err := d.mergeWhile(ctx, withGraphs, pick); err != nil {
		return err
	}
	return d.compact(ctx)
}

// mergeWhile rewrites runs of segments for as long as pick finds one.
func (d *db) mergeWhile(ctx context.Context, graphs graphPolicy, pick func([]merge.Segment) (merge.Run, bool)) error {
	release, err := d.merge.Try()
	if release == nil {
		return d.writeError(err) // There is no error if another process is merging.
	}
	defer release()
	for {
		s, err := d.current(ctx)
		if err != nil {
			return err
		}
		run, ok := pick(s.sizes())
		if !ok {
			return nil
		}
		err = d.replace(ctx, s, s.Segments[run.From:run.To], graphs)
		if fault.Is(err, fault.DiskFull) {
			return nil // The commit has succeeded, and without the merge searches are only slower.
		}
		if err != nil {
			return err
		}
	}
}

// sizes describes the segments to the merge policy.
func (s *state) sizes() []merge.Segment {
	sizes := make([]merge.Segment, len(s.Segments))
	for i, info := range s.Segments {
		isOutdated := info.Interim || info.Language != s.Settings.Language || info.Format < index.Format
		sizes[i] = merge.Segment{Live: info.Chunks - info.Dead, Dead: info.Dead, Outdated: isOutdated}
	}
	return sizes
}

// replace rewrites a run of segments as one. Commits go on meanwhile. The
// caller holds the merge lock.
func (d *db) replace(ctx context.Context, s *state, run []segmentInfo, graphs graphPolicy) error {
	dir := d.indexDir(s)
	merged := segmentInfo{
		First:    run[0].First,
		Last:     run[len(run)-1].Last,
		Language: s.Settings.Language,
		Interim:  graphs == withoutGraphs,
	}
	held, err := d.reindex(ctx, dir, &merged)
	if err != nil {
		return d.writeError(err)
	}

	err = d.write(ctx, func(t *txn) error {
		at := slices.IndexFunc(t.state.Segments, func(s segmentInfo) bool { return s.Name == run[0].Name })
		if at < 0 {
			return errStale
		}
		if err := t.forgetDead(&merged, held); err != nil {
			return err
		}
		t.state.Segments = slices.Delete(t.state.Segments, at, at+len(run))
		if merged.Chunks > 0 {
			t.state.Segments = slices.Insert(t.state.Segments, at, merged)
		}
		return nil
	})

	if err != nil || merged.Chunks == 0 {
		removeSegments(dir, []segmentInfo{merged})
	}
	if errors.Is(err, errStale) {
		return nil
	}
	if err != nil {
		return err
	}
	removeSegments(dir, run)
	return nil
}

// forgetDead drops the dead keys that a new segment no longer holds, and counts the chunks that died while it was
// being written. held has the number of chunks of each document in the segment.
func (t *txn) forgetDead(s *segmentInfo, held map[uint64]int) error {
	dead, err := t.deadKeysIn(s.First, s.Last)
	for _, key := range dead {
		if chunks, ok := held[key]; ok {
			s.Dead += chunks
		} else {
			err = errors.Join(err, t.tx.Bucket(bucketDead).Delete(docKey(key)))
		}
	}
	return err
}

// repair makes a lost or damaged segment again. Where the database cannot be
// written, the new segment is this process's own.
func (d *db) repair(ctx context.Context, bad segmentInfo) error {
	err := d.repairInPlace(ctx, bad)
	if err == nil || ctx.Err() != nil {
		return err
	}
	dir, err := d.segments.spareDir()
	if err != nil {
		return err
	}
	spare := bad
	if _, err := d.reindex(ctx, dir, &spare); err != nil {
		return err
	}
	d.segments.substitute(bad.Name, spare.path(dir))
	return nil
}

func (d *db) repairInPlace(ctx context.Context, bad segmentInfo) error {
	release, err := d.merge.Exclusive(ctx, nil)
	if err != nil {
		return err
	}
	defer release()
	s, err := d.current(ctx)
	if err != nil {
		return err
	}
	if !hasSegment(s.Segments, bad.Name) {
		return nil // Another process has repaired it.
	}
	return d.replace(ctx, s, []segmentInfo{bad}, withGraphs)
}
