package ingest

import (
	"context"
	"slices"
	"time"

	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// vanishedWithFallbacks finds the records that some actions remove and that have results of a fallback. It returns
// their IDs by the hash of their bytes, because their files may only have been renamed.
func vanishedWithFallbacks(actions []plan.Action) map[string]string {
	ids := map[string]string{}
	for _, action := range actions {
		if action.Kind == plan.Remove && len(action.Old.Fallbacks) > 0 {
			ids[action.Old.Hash] = action.ID()
		}
	}
	return ids
}

// lastFallback returns the stored result for the same bytes in the same place of an entry's file, or a zero one.
func (l *loader) lastFallback(ctx context.Context, e *entry, state backend.Fallback) storedResult {
	id := l.vanished[e.Record.Hash]
	old := e.Old
	if old != nil && len(old.Fallbacks) > 0 {
		id = old.Source
	}
	if e.storedResults == nil && id != "" {
		e.storedResults = map[resultID]storedResult{}
		err := l.stored.View(ctx, func(db backend.Reader) error { return e.readStoredResults(db, id) })
		if err != nil {
			e.fail(err)
		}
	}
	last := e.storedResults[resultID{state.Key, state.Hash}]
	last.Name = state.Name
	return last
}

func (e *entry) readStoredResults(db backend.Reader, id string) error {
	f, err := db.File(id)
	if f == nil || err != nil {
		return err
	}
	docs, err := backend.Documents(db, f)
	if err != nil {
		return err
	}
	byKey := map[string]*corpus.Document{}
	for _, doc := range docs {
		byKey[keyIn(f, doc)] = doc
	}
	for _, state := range f.Fallbacks {
		result := storedResult{Fallback: state}
		if state.Problem == nil {
			result.document = byKey[state.Key]
		}
		if state.Fingerprint != "" && (state.Problem != nil || result.document != nil) {
			e.storedResults[resultID{state.Key, state.Hash}] = result
		}
	}
	return nil
}

// reuse gives an entry a stored document. Its vectors are looked up again like any others, as the model may be new.
func (e *entry) reuse(last storedResult) {
	if e.hasFailed() {
		return
	}
	doc := *last.document
	doc.ID = 0
	doc.Source = e.Record.Source
	doc.DocID = docID(&e.Record, last.Key)
	doc.Modified = time.Unix(0, e.Record.Stamp.Modified).UTC()
	for i := range doc.Chunks {
		doc.Chunks[i].Embeddings = nil
	}
	e.Documents = append(e.Documents, &doc)
}

// predatesFallbacks reports whether the same bytes have documents whose record does not say if a fallback made them.
func (e *entry) predatesFallbacks() bool {
	old := e.Old
	return old != nil && old.Hash == e.Record.Hash && len(old.Keys) > 0 && len(old.Fallbacks) == 0
}

// keepOldFallbacks corrects the record of an entry that has failed. Any documents that stay are those of the last
// success, so the record must not claim a newer result. After a transient failure it keeps the old results.
func (e *entry) keepOldFallbacks() {
	old := e.Old
	if old != nil && len(old.Keys) > 0 && isTransient(e.Record.Problem) {
		e.Record.Fallbacks = old.Fallbacks
		return
	}
	hasDocument := func(state backend.Fallback) bool { return state.Fingerprint != "" && state.Problem == nil }
	e.Record.Fallbacks = slices.DeleteFunc(slices.Clone(e.Record.Fallbacks), hasDocument)
}
