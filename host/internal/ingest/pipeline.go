package ingest

import (
	"context"
	"maps"

	"golang.org/x/sync/errgroup"

	"github.com/anole/anole/host/internal/progress"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// A batch is one commit: the most work that a kill can lose, and that another
// writer has to wait for. This many bytes take a small model a few seconds.
const (
	batchFiles    = 256
	batchBytes    = 128 << 10
	batchPictures = 16
)

// outcome is what the commit stage is to do with a file.
type outcome int

const (
	unchanged outcome = iota // keep its documents
	indexed                  // replace its documents with newly read ones
	restored                 // write its stored documents again, with more vectors
)

// item is one file on its way through the pipeline.
type item struct {
	outcome outcome
	file    backend.File
	// dirty says that the record of an unchanged file has to be written.
	dirty bool
	docs  []*corpus.Document
	// unembedded is why some chunk of a restored file has no vector.
	unembedded error
	// replaces is the record whose document has the id that this file's is to take.
	replaces *backend.File
}

// fail leaves a file with the documents that it had.
func (it *item) fail(problem *sdk.Error) {
	it.outcome, it.dirty, it.docs, it.file.Problem = unchanged, true, nil, problem
}

type batch struct {
	items []*item
	// model made the batch's vectors, if it has any.
	model    *sdk.Model
	embedded int
}

// A source is the first stage. It returns the items for the next few of the
// files that remain, from the given one on: always one item for each.
type source func(ctx context.Context, from int) ([]*item, error)

// pump sends count files through the pipeline. Whenever it has let another
// process have the lease, it calls open again, as the settings may have changed.
func (r *Run) pump(ctx context.Context, task string, count int, open func() (source, error)) error {
	done := 0
	advance := func(files int) {
		done += files
		progress.Report(ctx, progress.Progress{Task: task, Done: int64(done), Total: int64(count)})
	}
	for done < count {
		next, err := open()
		if err != nil {
			return err
		}
		advance(0)
		if err := r.turn(ctx, next, done, count, advance); err != nil {
			return err
		}
		if done < count {
			if err := r.aside(ctx, func() {}); err != nil {
				return err
			}
		}
	}
	return nil
}

// turn runs the three stages over the files from one on, until they are all
// committed or somebody else wants the lease.
func (r *Run) turn(ctx context.Context, next source, from, count int, committed func(files int)) error {
	vectors := r.newVectorizer()
	read, embedded := make(chan *batch), make(chan *batch)
	g, ctx := errgroup.WithContext(ctx)
	yielded := make(chan struct{})
	g.Go(func() error {
		defer close(read)
		for at := from; at < count; {
			items, err := next(ctx, at)
			if err != nil {
				return err
			}
			at += len(items)
			select {
			case read <- &batch{items: items}:
			case <-yielded:
				return nil // reading this batch again costs less than keeping another process waiting
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	})
	g.Go(func() error {
		defer close(embedded)
		defer close(yielded)
		for b := range read {
			if err := vectors.add(ctx, b); err != nil {
				return err
			}
			select {
			case embedded <- b:
			case <-ctx.Done():
				return ctx.Err()
			}
			if r.shouldYield() {
				break
			}
		}
		return nil
	})
	g.Go(func() error {
		for b := range embedded {
			if err := r.commit(ctx, b); err != nil {
				return err
			}
			committed(len(b.items))
		}
		return nil
	})
	return g.Wait()
}

// commit is the last stage, and the only one that touches the report's counts.
func (r *Run) commit(ctx context.Context, b *batch) error {
	var change backend.Change
	for _, it := range b.items {
		if it.replaces != nil && len(it.docs) > 0 {
			displace(&change, *it.replaces)
		}
		if it.outcome != unchanged || it.dirty {
			change.Puts = append(change.Puts, backend.Put{File: it.file, Documents: it.docs, Keep: it.outcome == unchanged})
		}
	}
	// The model is recorded in the same transaction as its first vectors.
	if settings := &r.State.Settings; b.model != nil && *b.model != settings.Models[corpus.TextSpace] {
		models := map[string]sdk.Model{}
		maps.Copy(models, settings.Models)
		models[corpus.TextSpace] = *b.model
		settings.Models, change.Settings = models, settings
	}
	if len(change.Puts) > 0 || change.Settings != nil {
		if err := r.out.Commit(ctx, change); err != nil {
			return err
		}
	}
	r.Report.Embeddings += b.embedded
	for _, it := range b.items {
		r.count(it)
	}
	return nil
}

func (r *Run) count(it *item) {
	report, source := &r.Report, it.file.Source
	switch {
	case source == "": // somebody else dealt with it meanwhile
	case it.file.Page != nil && !r.Catalog.Shows(it.file.Page.Hide):
	case it.outcome == restored:
		if it.unembedded != nil {
			report.Errors = append(report.Errors, Problem{source, it.unembedded.Error()})
		}
	case it.file.Problem != nil:
		reason := it.file.Problem.Message
		if len(it.file.Keys) > 0 {
			reason += " (its last good version stays in the database)"
		}
		report.Errors = append(report.Errors, Problem{source, reason})
	case it.file.Deleted:
		report.Skipped = append(report.Skipped, Problem{source, "deleted from the database; ingest it by name to bring it back"})
	case it.outcome == unchanged && len(it.file.Keys) > 0:
		report.Unchanged += len(it.file.Keys)
	case len(it.docs) == 0:
		report.Removed += len(it.file.Keys)
		report.Skipped = append(report.Skipped, Problem{source, reasonEmpty})
	default:
		report.Processed += len(it.docs)
		report.Removed += max(0, len(it.file.Keys)-len(it.docs))
		for _, doc := range it.docs {
			report.Chunks += len(doc.Chunks)
		}
	}
}

const reasonEmpty = "empty"
