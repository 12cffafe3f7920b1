package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/host/internal/annotate"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// maxOwnMetadata bounds the metadata that a file has in itself, such as front matter. It comes back with every hit.
const maxOwnMetadata = 1 << 20

// complete gives each of an entry's loaded documents a name and its date. The entry's source may first change them, as
// a site catalog does to give a page the title from its index.
func (l *loader) complete(e *entry) {
	if e.hasFailed() {
		return
	}
	if e.Item.Shape != nil {
		e.loaded = e.Item.Shape(e.loaded)
	}
	for i := range e.loaded {
		doc := &e.loaded[i]
		doc.Name = cmp.Or(doc.Name, e.Record.Source+e.Record.ReadAs)
		if !doc.Date.IsZero() {
			// Of the keys that a document's date may be taken from, "date" is the first.
			date := strings.TrimSuffix(doc.Date.Format(time.RFC3339), "T00:00:00Z")
			doc.Metadata = merged(doc.Metadata, map[string]any{"date": date})
		}
	}
}

// buildDocuments turns the entries' loaded documents into those to store, and returns the ones that need a chunker. A
// picture needs none.
func (l *loader) buildDocuments(files []*entry) (texts []unchunked) {
	for _, e := range files {
		for i := range e.loaded {
			loaded := &e.loaded[i]
			isPicture := loaded.Image != nil
			if isPicture && l.config.Mode != config.Multimodal {
				// Only its text is stored. The record names the mode, so that another mode has the file read again.
				e.Record.Mode = l.config.Mode
				isPicture = false
			}
			if e.hasFailed() || !isPicture && strings.TrimSpace(loaded.Text) == "" {
				continue
			}

			doc := l.newDocument(&e.Record, loaded)
			e.Documents = append(e.Documents, doc)
			if isPicture {
				enrich.MakePicture(doc, loaded)
			} else {
				texts = append(texts, unchunked{loaded, doc, e})
			}
		}
		e.loaded = nil
	}
	return texts
}

// metadataOf returns the metadata to store with a document. What the user has attached overrides what the file says of
// itself, and that overrides the role that its path suggests.
func (l *loader) metadataOf(f *backend.File, loaded *sdk.Document) map[string]any {
	own := loaded.Metadata
	if loaded.ContentType == "code" {
		own = merged(map[string]any{"role": l.roleOf(loaded.Name)}, own)
	}
	if len(f.Metadata) == 0 && own != nil {
		// A copy for each message would add much to the memory that a mailbox takes.
		return own
	}
	return merged(own, f.Metadata)
}

func (l *loader) newDocument(f *backend.File, loaded *sdk.Document) *corpus.Document {
	title := loaded.Title
	if loaded.Key == "" {
		title = cmp.Or(givenTitle(f), title)
	}
	return &corpus.Document{
		DocID:       docID(f, loaded.Key),
		Source:      f.Source,
		Title:       corpus.Shorten(title, corpus.MaxHeading),
		ContentType: cmp.Or(loaded.ContentType, "text"),
		Modified:    time.Unix(0, f.Stamp.Modified).UTC(),
		Metadata:    l.metadataOf(f, loaded),
		Links:       loaded.Links,
		Text:        loaded.Text,
	}
}

// chunk sends each document to its chunker. A chunker that cannot run at all stops the run, as all its files need it.
func (l *loader) chunk(ctx context.Context, texts []unchunked) error {
	chunkerOf := func(text unchunked) *stages.Stage { return l.chunkerFor(text.doc.Source, text.loaded.Name) }
	for _, group := range groupBy(texts, chunkerOf) {
		chunker := chunkerOf(group[0])
		if chunker.Refusal != nil {
			return chunker.Refusal
		}
		for _, call := range inCalls(group, len(group), func(text unchunked) int { return len(text.doc.Text) }) {
			if err := l.chunkTogether(ctx, chunker, call); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) chunkTogether(ctx context.Context, chunker *stages.Stage, texts []unchunked) error {
	inputs := make([]sdk.Document, len(texts))
	for i, text := range texts {
		inputs[i] = *text.loaded
	}
	results, err := l.plugins.Chunk(ctx, chunker.Plugin, inputs)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return chunkerFailed(err)
	}
	for i, text := range texts {
		text.setChunks(chunker, results[i].Ranges, results[i].Err)
	}
	return nil
}

// setChunks gives a document the chunks at the ranges that its chunker has returned, or fails it.
func (text unchunked) setChunks(chunker *stages.Stage, ranges []sdk.Range, err error) {
	e := text.entry
	e.chunks += len(ranges)
	if e.hasFailed() {
		return
	}

	key := text.loaded.Key
	switch {
	case e.chunks > corpus.MaxChunks:
		e.fail(sdk.Errorf(sdk.TooLarge, "too large: over %d chunks; raise the chunker's size, or split the file",
			corpus.MaxChunks))
	case err != nil:
		e.failDocument(key, err)
	case len(ranges) == 0:
		e.failDocument(key, sdk.Errorf(sdk.Failed, "the chunker %s returned no chunks", chunker.Name))
	case metadataSize(text.loaded.Metadata) > maxOwnMetadata:
		e.failDocument(key, sdk.Errorf(sdk.TooLarge,
			"too large: its metadata takes over %d MB; move long values into the text", maxOwnMetadata>>20))
	default:
		text.doc.Chunks = annotate.Chunks(text.loaded, ranges)
	}
}

// conclude completes an entry's record, once all plugins have seen the entry.
func (l *loader) conclude(e *entry) {
	e.pruneParts()
	if e.hasFailed() {
		e.keepOldFallbacks()
		// The fingerprint of a record with parts covers all plugins, so one part is enough to have the file tried again
		// when any of them changes.
		e.Record.Parts = e.Record.Parts[:min(len(e.Record.Parts), 1)]
		// Any documents that stay are those of the last success, and so are their parts.
		old := e.Old
		if old != nil && len(old.Parts) > 0 {
			e.Record.Parts = old.Parts
		}
		e.Record.Fingerprint = l.fingerprint(&e.Record)
		return
	}

	// If a part must be tried again, the record gets no fingerprint, so that the next run finds it out of date.
	e.Record.Fingerprint = ""
	if !e.needsRetry {
		e.Record.Fingerprint = l.fingerprint(&e.Record)
	}
	e.Documents = slices.DeleteFunc(e.Documents, hasNoChunks)
	e.Record.Transformers = l.transformersOf(&e.Record)
	e.Kind, e.Record = plan.Loaded(e.Record, len(e.Documents))
	if len(e.Documents) == 0 && e.hasDropped {
		e.Record.Reason = droppedReason
	}
}

func metadataSize(metadata map[string]any) int {
	data, _ := json.Marshal(metadata) // It came as JSON.
	return len(data)
}

func chunkerFailed(err error) error {
	if stages.CodeOf(err) == sdk.InvalidSettings {
		return fault.Invalid("Correct the chunker's settings with anole config set.", "%w", err)
	}
	return fault.Fix(fault.New(fault.PluginFailed, "%w", err),
		"Choose another chunker with --chunker, or mend this one.")
}
