package ingest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/transform"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// transform takes the entries' documents through each transformer in turn. One that is dropped or fails is emptied,
// and so is not stored.
func (l *loader) transform(ctx context.Context, files []*entry) error {
	for _, rule := range l.transformers {
		var docs []*sdk.Document
		var owners []*entry
		var inputs []sdk.Document
		for _, e := range files {
			for i := range e.loaded {
				doc := &e.loaded[i]
				hasContent := doc.Text != "" || doc.Image != nil
				if !e.hasFailed() && hasContent && rule.Matches(doc.Name, e.Record.Source) {
					docs = append(docs, doc)
					owners = append(owners, e)
					inputs = append(inputs, *doc)
				}
			}
		}
		results, err := l.callTransformer(ctx, rule, inputs)
		if err != nil {
			return err
		}
		for i, result := range results {
			owners[i].change(docs[i], result)
		}
	}
	return nil
}

func (e *entry) change(doc *sdk.Document, result wire.Transformed) {
	for _, warning := range result.Warnings {
		e.warnings = append(e.warnings, e.nameOf(doc.Key)+": "+warning)
	}
	if result.Err != nil {
		e.failDocument(doc.Key, result.Err)
	}
	if result.Err != nil || result.Drop {
		e.hasDropped = e.hasDropped || result.Drop
		*doc = sdk.Document{}
		return
	}
	*doc = transform.Apply(*doc, result.Change)
}

// droppedReason explains an empty record whose file is not empty.
const droppedReason = "left out by a transformer"

// callTransformer fails if the plugin cannot run at all. That stops the run, as nothing may be stored without it.
func (l *loader) callTransformer(
	ctx context.Context, rule stages.Rule, docs []sdk.Document,
) ([]wire.Transformed, error) {
	if len(docs) > 0 && rule.Refusal != nil {
		return nil, rule.Refusal
	}
	var all []wire.Transformed
	for call := range inCalls(docs, len(docs), func(doc sdk.Document) int { return len(doc.Text) }) {
		results, err := l.plugins.Transform(ctx, rule.Plugin, call)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			return nil, fault.Fix(fault.New(fault.PluginFailed, "%w", err),
				"Mend it or its settings, or choose the transformers anew: anole config set transformers=NAMES")
		}
		all = append(all, results...)
	}
	return all, nil
}

// transformStored takes the stored documents through the transformers that they have not met, and asks for their
// earlier text to be erased. Reading the files again would not reach added text, nor a disk that is away.
func (r *run) transformStored(ctx context.Context) error {
	if len(r.now.Config.Transformers) == 0 && r.now.Settings.Transformers == "" {
		return nil
	}
	l, err := newLoader(r.now, r.Access, r.report.warn)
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
		produce: storedFiles(r.out, ids),
		enrich:  l.transformBatch,
		commit: func(ctx context.Context, b *enrich.Batch) error {
			var change backend.Change
			for _, f := range b.Files {
				change.Puts = append(change.Puts, backend.Put{File: f.Record, Documents: f.Documents})
				if f.Err != nil {
					isComplete = false
					r.reportUntransformed(f)
				}
			}
			change.Erasure = backend.EraseNow
			return r.out.Commit(ctx, change)
		},
	}.run(ctx, time.Now())
	if err == nil {
		err = r.refresh(ctx)
	}
	if err != nil || !isComplete {
		return err
	}
	// Text that was replaced or removed long ago may still lie in the database's files.
	change := backend.Change{Settings: new(r.now.Settings)}
	change.Settings.Transformers = l.transformers.Fingerprint()
	if len(l.transformers) > 0 && r.now.Counts.Documents > 0 {
		change.Erasure = backend.EraseNow
	}
	return r.commit(ctx, change)
}

func (r *run) reportUntransformed(f *enrich.File) {
	if r.report.sight.Sees(&f.Record) {
		reason := fmt.Sprintf("%v. It has no file to be read from again, so its text stays until you delete it", f.Err)
		r.report.add(&r.report.Errors, f.Record.Source, reason)
	}
}

// hasNew reports whether any of the transformers is not among those that a record has met.
func hasNew(transformers, met []string) bool {
	return slices.ContainsFunc(transformers, func(id string) bool { return !slices.Contains(met, id) })
}

// transformBatch changes stored documents. A file that a transformer fails on loses them, and is read again later.
// Only what cannot be read again keeps them, with the failure in its Err.
func (l *loader) transformBatch(ctx context.Context, b *enrich.Batch) error {
	for _, rule := range l.transformers {
		var docs []*corpus.Document
		var owners []*enrich.File
		var inputs []sdk.Document
		for _, f := range b.Files {
			for _, doc := range f.Documents {
				input := transform.AsLoaded(doc)
				isFor := rule.Matches(input.Name, doc.Source, doc.Source+f.Record.ReadAs)
				if isFor && !slices.Contains(f.Record.Transformers, rule.ID()) {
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

func (l *loader) concludeStored(f *enrich.File) {
	f.Documents = slices.DeleteFunc(f.Documents, func(doc *corpus.Document) bool { return len(doc.Chunks) == 0 })
	isAdded := backend.IsURL(f.Record.Source) && f.Record.Item.Address == ""
	if f.Err != nil && isAdded {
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
