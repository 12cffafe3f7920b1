package ingest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/transform"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// transformStored takes the stored documents through the transformers that they have not been through yet, and asks for
// their earlier text to be erased. Reading the files again instead would miss added text, and disks that are away.
func (r *run) transformStored(ctx context.Context) error {
	if len(r.now.Config.Transformers) == 0 && r.now.Settings.Transformers == "" {
		return nil
	}
	l, err := r.newLoader()
	if err != nil || r.now.Settings.Transformers == l.transformers.Fingerprint() {
		return err
	}

	var ids []string
	for f, err := range backend.AllFiles(ctx, r.out) {
		if err != nil {
			return err
		}
		if len(f.Keys) > 0 && hasNew(l.transformersOf(f), f.Transformers) {
			ids = append(ids, f.Source)
		}
	}

	isComplete := true
	err = pipeline[enrich.Batch]{
		produce: storedFiles(r.out, ids, &batchSizer{limit: 1}),
		enrich:  l.transformBatch,
		commit: func(ctx context.Context, b *enrich.Batch) error {
			change := backend.Change{Erasure: backend.EraseNow}
			for _, f := range b.Files {
				change.Puts = append(change.Puts, backend.Put{File: f.Record, Documents: f.Documents})
				if f.Err != nil {
					isComplete = false
					r.reportUntransformed(f)
				}
			}
			return r.out.Commit(ctx, change)
		},
	}.run(ctx, time.Now())
	if err != nil {
		return err
	}
	if err := r.refresh(ctx); err != nil {
		return err
	}
	if !isComplete {
		return nil
	}

	change := backend.Change{Settings: new(r.now.Settings)}
	change.Settings.Transformers = l.transformers.Fingerprint()
	// Text that was replaced or removed long ago, and that no transformer has seen, may still lie in the database's
	// files.
	if len(l.transformers) > 0 && r.now.Counts.Documents > 0 {
		change.Erasure = backend.EraseNow
	}
	return r.commit(ctx, change)
}

func (r *run) reportUntransformed(f *enrich.File) {
	if r.report.visibility.Sees(&f.Record) {
		reason := fmt.Sprintf("%v. It has no file to be read from again, so its text stays until you delete it", f.Err)
		r.report.addProblem(&r.report.Errors, f.Record.Source, reason)
	}
}

// transformBatch applies the transformers to stored documents.
func (l *loader) transformBatch(ctx context.Context, b *enrich.Batch) error {
	for _, rule := range l.transformers {
		var docs []*corpus.Document
		var owners []*enrich.File
		var inputs []sdk.Document
		for _, f := range b.Files {
			for _, doc := range f.Documents {
				input := transform.AsLoaded(doc)
				matches := rule.Matches(input.Name, doc.Source, doc.Source+f.Record.ReadAs)
				if matches && !slices.Contains(f.Record.Transformers, rule.ID()) {
					docs = append(docs, doc)
					owners = append(owners, f)
					inputs = append(inputs, input)
				}
			}
		}
		results, err := l.callTransformer(ctx, rule, inputs)
		if err != nil {
			return err
		}
		for i, result := range results {
			switch {
			case result.Err != nil:
				owners[i].Err = result.Err
			case result.Drop:
				docs[i].Chunks = nil
			default:
				transform.ApplyToStored(docs[i], result.Change)
			}
		}
	}
	for _, f := range b.Files {
		l.concludeStored(f)
	}
	return nil
}

// concludeStored updates the record of a transformed file. If a transformer has failed, the file loses its documents
// and is read again later. Only what cannot be read again keeps them, with the failure in its Err.
func (l *loader) concludeStored(f *enrich.File) {
	f.Documents = slices.DeleteFunc(f.Documents, hasNoChunks)
	if f.Err != nil && isAdded(&f.Record) {
		return
	}
	f.Record.Transformers = l.transformersOf(&f.Record)
	isDeleted := f.Record.Status == backend.StatusDeleted
	switch {
	case f.Err != nil:
		f.Documents = nil
		if !isDeleted {
			f.Record.Status = backend.StatusFailed
			f.Record.Problem = problemOf(f.Err)
		}
		f.Err = nil
	case len(f.Documents) == 0 && !isDeleted:
		_, f.Record = plan.Loaded(f.Record, 0)
		f.Record.Problem = nil
		f.Record.Reason = droppedReason
	}
}
