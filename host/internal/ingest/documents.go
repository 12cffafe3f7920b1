package ingest

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// maxOwnMetadata bounds what a file says of itself, which comes back with every hit.
const maxOwnMetadata = 1 << 20

// collect finishes what the loaders have made of an entry.
func (l *loader) collect(e *entry) {
	if e.hasFailed() {
		return
	}
	if shape := e.action.Item.Shape; shape != nil {
		e.loaded = shape(e.loaded)
	}
	for i := range e.loaded {
		doc := &e.loaded[i]
		doc.Name = cmp.Or(doc.Name, e.Record.Source+e.Record.ReadAs)
		if !doc.Date.IsZero() {
			doc.Metadata = withDate(doc.Metadata, doc.Date)
		}
	}
}

// withDate returns metadata with a date under the key that dates a document before any other.
func withDate(metadata map[string]any, date time.Time) map[string]any {
	dated := map[string]any{}
	maps.Copy(dated, metadata)
	dated["date"] = strings.TrimSuffix(date.Format(time.RFC3339), "T00:00:00Z")
	return dated
}

// unchunked is a document that has been loaded and not yet cut.
type unchunked struct {
	loaded *sdk.Document
	doc    *corpus.Document
	of     *entry
}

// accept gives entries the documents to store, and returns those that have yet to be cut.
func (l *loader) accept(files []*entry) (texts []unchunked) {
	for _, e := range files {
		for i := range e.loaded {
			loaded := &e.loaded[i]
			whole, leftOut := enrich.TakesWhole(loaded, l.config)
			if leftOut {
				e.Record.Mode = l.config.Mode
			}
			if e.hasFailed() || !whole && strings.TrimSpace(loaded.Text) == "" {
				continue
			}
			doc := l.newDocument(&e.Record, loaded)
			e.Documents = append(e.Documents, doc)
			if whole {
				enrich.Whole(doc, loaded)
			} else {
				texts = append(texts, unchunked{loaded, doc, e})
			}
		}
		e.loaded = nil
	}
	return texts
}

// metadataOf returns what is stored with a document. What the user says counts most, then what the content says,
// then the path.
func (l *loader) metadataOf(f *backend.File, loaded *sdk.Document) map[string]any {
	isCode := loaded.ContentType == "code"
	if !isCode && len(f.Metadata) == 0 && loaded.Metadata != nil {
		// A copy for each message would add much to the memory that a mailbox takes.
		return loaded.Metadata
	}
	metadata := map[string]any{}
	if isCode {
		metadata["role"] = l.roles.of(loaded.Name)
	}
	maps.Copy(metadata, loaded.Metadata)
	maps.Copy(metadata, f.Metadata)
	return metadata
}

func (l *loader) newDocument(f *backend.File, loaded *sdk.Document) *corpus.Document {
	title := loaded.Title
	docID := cmp.Or(string(f.DocID), f.Source)
	if loaded.Key != "" {
		docID += "#" + loaded.Key
	} else {
		title = cmp.Or(givenTitle(f), title)
	}
	return &corpus.Document{
		DocID:       docID,
		Source:      f.Source,
		Title:       corpus.Shorten(title, corpus.MaxHeading),
		ContentType: cmp.Or(loaded.ContentType, "text"),
		Modified:    time.Unix(0, f.Stamp.Modified).UTC(),
		Metadata:    l.metadataOf(f, loaded),
		Links:       loaded.Links,
		Text:        loaded.Text,
	}
}

// givenTitle returns the title in the metadata of a file or text that was added under an id of its own.
// Other metadata may be a whole folder's, and a site gives its pages their titles itself.
func givenTitle(f *backend.File) string {
	if f.DocID == "" || f.Page != nil {
		return ""
	}
	title, _ := f.Metadata["title"].(string)
	return strings.TrimSpace(title)
}

// chunk cuts documents. A chunker that cannot run at all stops the run, as all its files need it.
func (l *loader) chunk(ctx context.Context, texts []unchunked) error {
	chunkerOf := func(text unchunked) *stages.Stage { return l.chunkerFor(text.doc.Source, text.loaded.Name) }
	for chunker, group := range groupBy(texts, chunkerOf) {
		if chunker.Refusal != nil {
			return chunker.Refusal
		}
		for call := range inCalls(group, len(group), func(text unchunked) int { return len(text.doc.Text) }) {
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
		text.cut(chunker, results[i].Ranges, results[i].Err)
	}
	return nil
}

// cut gives a document its chunks, or fails it.
func (text unchunked) cut(chunker *stages.Stage, ranges []sdk.Range, err error) {
	e := text.of
	e.chunks += len(ranges)
	switch {
	case e.hasFailed():
		return
	case e.chunks > corpus.MaxChunks:
		e.fail(sdk.Errorf(sdk.TooLarge, "too large: over %d chunks; raise the chunker's size, or split the file",
			corpus.MaxChunks))
		return
	case err != nil:
	case len(ranges) == 0:
		err = sdk.Errorf(sdk.Failed, "the chunker %s returned no chunks", chunker.Name)
	case metadataSize(text.loaded.Metadata) > maxOwnMetadata:
		err = sdk.Errorf(sdk.TooLarge, "too large: its metadata takes over %d MB; move long values into the text",
			maxOwnMetadata>>20)
	default:
		text.doc.Chunks = cite(text.loaded, ranges)
		return
	}
	e.failDocument(text.loaded.Key, err)
}

// failDocument fails the part that a document comes from, or else its whole file.
func (e *entry) failDocument(key string, err error) {
	// A part is recorded after those that it lies in.
	for index, part := range slices.Backward(e.Record.Parts) {
		if part.Key != "" && (key == part.Key || strings.HasPrefix(key, part.Key+"#")) {
			(&input{of: e, key: part.Key, index: index}).fail(err)
			return
		}
	}
	e.fail(err)
}

// conclude settles an entry's record, once all plugins have seen it.
func (l *loader) conclude(e *entry) {
	e.pruneParts()
	if e.hasFailed() {
		e.keepOldFallbacks()
		// One part is enough to have the file tried again when any plugin changes.
		e.Record.Parts = e.Record.Parts[:min(len(e.Record.Parts), 1)]
		// Any documents that stay are those of the last success, and so are their parts.
		if old := e.action.Old; old != nil && len(old.Parts) > 0 {
			e.Record.Parts = old.Parts
		}
	}
	e.Record.Fingerprint = l.recipe(&e.Record)
	if e.hasFailed() {
		return
	}
	if e.mayDoBetter {
		e.Record.Fingerprint = ""
	}
	e.Documents = slices.DeleteFunc(e.Documents, func(doc *corpus.Document) bool { return len(doc.Chunks) == 0 })
	e.Record.Transformers = l.transformersOf(&e.Record)
	e.outcome, e.Record = plan.Loaded(e.Record, len(e.Documents))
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
	return fault.Fix(fault.New(fault.PluginFailed, "%w", err), "Choose another chunker with --chunker, or mend this one.")
}
