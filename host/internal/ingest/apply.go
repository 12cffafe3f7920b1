package ingest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/internal/backend"
)

// applyReads opens, loads, chunks and commits items. It reports false if it has stopped to let another process write.
func (c *reconciler) applyReads(
	ctx context.Context, reads []pendingRead, l *loader, planned time.Time,
) (finished bool, err error) {
	if len(reads) == 0 {
		return true, nil
	}
	rules := c.rules(l)
	c.enrichers.Begin(c.now, c.out)
	total := c.read + len(reads)
	showProgress := func() {
		progress.Report(ctx, progress.Progress{Task: "indexing", Done: int64(c.read), Total: int64(total)})
	}
	showProgress()
	maxFiles := batchFiles
	// A rebuild embeds each batch before its commit, so larger batches would only keep the model busy for longer.
	if !c.isRebuilding() {
		maxFiles *= growthFor(total)
	}

	err = pipeline[batch]{
		produce: func(ctx context.Context) (*batch, error) {
			if len(reads) == 0 {
				return nil, nil
			}
			b, err := c.open(ctx, reads[:min(len(reads), maxFiles)], l, rules)
			if err != nil {
				return nil, err
			}
			reads = reads[len(b.all):]
			return b, l.load(ctx, b)
		},
		enrich: func(ctx context.Context, b *batch) error {
			if err := l.chunkBatch(ctx, b); err != nil {
				return err
			}
			return c.enrichers.Fresh(ctx, &b.Batch)
		},
		commit: func(ctx context.Context, b *batch) error {
			if err := c.commitEntries(ctx, b); err != nil {
				return err
			}
			showProgress()
			return nil
		},
		interrupted: func() bool { return c.shouldPause(c.job) },
	}.run(ctx, planned)
	if err != nil {
		return false, err
	}
	return c.read == total, c.refresh(ctx)
}

// open reads as many items as fit in a batch, and asks the plan what follows from their bytes.
func (c *reconciler) open(ctx context.Context, reads []pendingRead, l *loader, rules plan.Settings) (*batch, error) {
	inDraft, err := c.alreadyDrafted(ctx, reads, rules)
	if err != nil {
		return nil, err
	}

	b := new(batch)
	size := 0
	for _, read := range reads {
		if size >= batchBytes {
			break
		}
		e := &entry{pendingRead: read}
		e.HadVectors = read.hasVectors()
		b.all = append(b.all, e)
		if record, ok := inDraft[read.ID()]; ok {
			e.Record = *record
			e.Kind = plan.Keep
			continue
		}

		data, version, err := read.from.Open(ctx, read.Item, rules.MaxSize)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if errors.Is(err, fs.ErrNotExist) {
			// It has gone since it was listed. The next run will find it missing.
			e.Kind = plan.Keep
			continue
		}

		content := plan.Content{Version: version}
		if err != nil {
			content.Problem = problemOf(err)
		} else {
			content.Hash = fmt.Sprintf("%x", sha256.Sum256(data))
		}
		stage := l.stageFor(read.Item.ID, read.Item.Extension)
		if !isScreenedInside(stage) {
			content.HasPrivateKey = find.HoldsPrivateKey(data)
		}
		e.Kind, e.Record = plan.DecideOpened(read.Action, content, rules)
		if e.Kind == plan.Load {
			e.data = data
			size += c.workIn(e)
		}
	}
	return b, nil
}

// workIn returns how much an entry's bytes count towards the size of a batch. Most of a batch's time goes to the
// embedding model, so a new file, whose vectors are made later, counts for less.
func (c *reconciler) workIn(e *entry) int {
	const speedupWithoutModel = 8
	if e.HadVectors || c.isRebuilding() {
		return len(e.data)
	}
	return len(e.data) / speedupWithoutModel
}

// commitEntries stores a batch, and reports it.
func (c *reconciler) commitEntries(ctx context.Context, b *batch) error {
	var change backend.Change
	for _, e := range b.all {
		old := e.Old
		switch {
		case e.Kind == plan.Keep, e.Kind == plan.Refuse:
			continue
		case e.Kind == plan.UpdateRecord && old != nil && reflect.DeepEqual(e.Record, *old):
			continue
		case e.Kind == plan.Withdraw, e.mustErase():
			c.drop(&change, old, backend.EraseNow)
		case e.Record.Status == backend.StatusEmpty:
			c.drop(&change, old, backend.EraseAtSync)
		}
		displaced := e.Item.Displaces
		if displaced != nil && len(e.Documents) > 0 {
			c.drop(&change, displaced, backend.EraseAtSync)
			displace(&change, *displaced)
		}
		keep := e.Kind == plan.UpdateRecord
		change.Puts = append(change.Puts, backend.Put{File: e.Record, Documents: e.Documents, Keep: keep})
	}
	if err := c.commitBatch(ctx, change, b.Models); err != nil {
		return err
	}

	for _, e := range b.all {
		c.done[e.ID()] = true
		c.read++
		if e.isPostponed {
			c.postponed[e.ID()] = e.pendingRead
		} else {
			c.report.addEntry(e)
		}
	}
	return nil
}

// displace removes the documents of a record whose doc id goes to another item. If the record is of a file, that file
// stays out until it changes, and then goes by its own name.
func displace(change *backend.Change, f backend.File) {
	if backend.IsURL(f.Source) {
		change.Removes = append(change.Removes, f.Source)
		return
	}
	change.Puts = append(change.Puts, backend.Put{File: plan.Deleted(f, false)})
}

// applyToRecords applies the actions that open no item.
func (c *reconciler) applyToRecords(ctx context.Context, actions []plan.Action) error {
	// These actions are cheap, so a commit takes more of them than of files that are read.
	const actionsPerCommit = 4 * batchFiles
	for group := range slices.Chunk(actions, actionsPerCommit) {
		var change backend.Change
		for _, action := range group {
			if action.Kind == plan.UpdateRecord {
				change.Puts = append(change.Puts, backend.Put{File: *action.New, Keep: true})
				continue
			}
			// What a rule withdraws may be a secret, so its text is erased at once.
			erasure := backend.EraseAtSync
			if action.Reason != "" {
				erasure = backend.EraseNow
			}
			if action.New != nil {
				change.Puts = append(change.Puts, backend.Put{File: *action.New})
			} else {
				change.Removes = append(change.Removes, action.ID())
			}
			c.drop(&change, action.Old, erasure)
		}
		if err := c.commit(ctx, change); err != nil {
			return err
		}
		for _, action := range group {
			c.report.addAction(action)
		}
	}
	return nil
}

// alreadyDrafted lets a rebuild that was stopped go on where it was. It returns, by ID, the up-to-date records that the
// draft, the unfinished new database, already has for some of the items.
func (r *run) alreadyDrafted(
	ctx context.Context, reads []pendingRead, rules plan.Settings,
) (map[string]*backend.File, error) {
	if !r.isRebuilding() {
		return nil, nil
	}
	rules.Reread = false
	records := map[string]*backend.File{}
	err := r.out.View(ctx, func(db backend.Reader) error {
		var wanted backend.Wanted
		for _, read := range reads {
			wanted.Sources = append(wanted.Sources, read.ID())
		}
		if err := db.Prefetch(wanted); err != nil {
			return err
		}
		for _, read := range reads {
			f, err := db.File(read.ID())
			if err != nil {
				return err
			}
			if f != nil && f.Status == backend.StatusIndexed && plan.IsCurrent(read.Item, f, rules) {
				records[f.Source] = f
			}
		}
		return nil
	})
	return records, err
}
