package ingest

import (
	"context"

	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/host/internal/transform"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wire"
)

// transform takes the entries' loaded documents through each transformer in turn. A document that a transformer drops
// or fails on is emptied, and so is not stored.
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
			owners[i].applyChange(docs[i], result)
		}
	}
	return nil
}

func (e *entry) applyChange(doc *sdk.Document, result wire.Transformed) {
	e.warn(doc.Key, result.Warnings)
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

// callTransformer fails if the plugin cannot run at all. That stops the run, as nothing may be stored without it.
func (l *loader) callTransformer(
	ctx context.Context, rule stages.Rule, docs []sdk.Document,
) ([]wire.Transformed, error) {
	if len(docs) > 0 && rule.Refusal != nil {
		return nil, rule.Refusal
	}
	var all []wire.Transformed
	for _, call := range inCalls(docs, len(docs), func(doc sdk.Document) int { return len(doc.Text) }) {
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
