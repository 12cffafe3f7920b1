package ingest

import (
	"slices"
	"strconv"

	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// A pendingRead is an action for an item that is to be opened, with the source to open it from.
type pendingRead struct {
	plan.Action
	from source.Source
}

// hasVectors reports whether the item's stored documents all have theirs.
func (r pendingRead) hasVectors() bool {
	return r.Old != nil && len(r.Old.Keys) > 0 && r.Old.Unembedded == 0
}

// An entry is one item on its way from its source into the database.
type entry struct {
	enrich.File
	// The action's Kind says what is to happen next. It starts as Read, and each step decides the one after it.
	pendingRead
	// data has the item's bytes until they are loaded, and size is their length.
	data []byte
	size int

	warnings []string

	// loaded has the documents as the loaders gave them, until Documents is built from them. textBytes is the size of
	// their text.
	loaded    []sdk.Document
	textBytes int
	// keys counts the uses of each key among the documents, so that repeated ones can be numbered.
	keys map[string]int
	// chunks and partBytes are the totals so far, which have limits.
	chunks    int
	partBytes int64
	// nameless has the indexes in Record.Parts of the parts without a name, such as the messages of a mailbox.
	nameless []int
	// partIndexes has the indexes in Record.Parts by key. It is nil until a document fails.
	partIndexes map[string]int
	// whySkipped applies the ignore rules to the names of parts. It is nil until the first one is found.
	whySkipped find.SkipFunc
	// needsRetry says that a part has failed for a reason that may pass, so the next run must read the file again.
	needsRetry bool
	// hasKeyInText says that the file's own text, as opposed to a part's, has a private key.
	hasKeyInText bool
	// hasDropped says that a transformer has left out a document.
	hasDropped bool

	// isPostponed says that the item must be read again at the end of the run, with a fallback loader.
	isPostponed bool
	// storedResults has what fallback loaders have made of the item before. It is nil until it is needed.
	storedResults map[resultID]storedResult
}

func (e *entry) hasFailed() bool { return e.Record.Problem != nil }

// nameOf returns the name of a document or a part with a key, as the user knows it.
func (e *entry) nameOf(key string) string { return backend.Part{Key: key}.In(&e.Record) }

// warn adds a plugin's warnings about the document or the part with a key.
func (e *entry) warn(key string, warnings []string) {
	for _, warning := range warnings {
		e.warnings = append(e.warnings, e.nameOf(key)+": "+warning)
	}
}

// mustErase reports whether the documents that an entry replaces have text that must not stay on the disk: they have
// not been through a new transformer, or one of their parts is now skipped.
func (e *entry) mustErase() bool {
	old := e.Old
	if old == nil || e.Kind != plan.Replace {
		return false
	}
	wasRead := map[string]bool{}
	for _, part := range old.Parts {
		wasRead[part.Key] = part.Skipped == ""
	}
	isWithdrawn := func(part backend.Part) bool {
		read, isListed := wasRead[part.Key]
		// A part without a name is not listed while it is read.
		return part.Skipped != "" && read || part.Skipped == find.Secret && !isListed
	}
	return hasNew(e.Record.Transformers, old.Transformers) || slices.ContainsFunc(e.Record.Parts, isWithdrawn)
}

// fail gives up on an entry. Its record then has the problem, and it brings no new documents.
func (e *entry) fail(err error) {
	e.Documents = nil
	e.Kind, e.Record = plan.Failed(e.Item, e.Old, e.Record, problemOf(err))
}

func problemOf(err error) *sdk.Error {
	return &sdk.Error{Code: stages.CodeOf(err), Message: err.Error()}
}

// A batch is the entries of one commit. Its Files are those of the entries that have new documents.
type batch struct {
	enrich.Batch
	all []*entry
	// loaded are the entries that went to a loader, and unchunked their documents that have yet to be chunked.
	loaded    []*entry
	unchunked []unchunked
}

// unchunked is a document that is waiting for its chunks, both as it was loaded and as it will be stored.
type unchunked struct {
	loaded *sdk.Document
	doc    *corpus.Document
	entry  *entry
}

// failDocument fails the part that a document comes from, or else its whole file.
func (e *entry) failDocument(key string, err error) {
	// Every message of a mailbox may fail, so the parts are not searched each time. They are all known by now.
	if e.partIndexes == nil {
		e.partIndexes = map[string]int{}
		for index, part := range e.Record.Parts {
			e.partIndexes[part.Key] = index
		}
	}
	index, found := enclosingPart(e.partIndexes, key)
	if found {
		e.failPart(index, err)
	} else {
		e.fail(err)
	}
}

// failPart records the problem of one part. The rest of the file is still indexed.
func (e *entry) failPart(index int, err error) {
	e.Record.Parts[index].Problem = err.Error()
	code := stages.CodeOf(err)
	if code == sdk.Failed || code == sdk.Unavailable {
		e.needsRetry = true
	}
}

// isTransient reports whether the cause of an error lies outside the file, so that another try may succeed.
func isTransient(err error) bool {
	transient := []sdk.Code{sdk.Failed, sdk.Unavailable, sdk.InvalidSettings}
	return err != nil && slices.Contains(transient, stages.CodeOf(err))
}

// A storedResult is what a fallback has made of some bytes before. When a mailbox grows, it spares the fallback from
// reading the old scans again. It also keeps their text while the fallback cannot run.
type storedResult struct {
	backend.Fallback
	// document is nil if the fallback gave a problem instead.
	document *corpus.Document
}

// resultID tells apart the inputs of one file, and the versions of each.
type resultID struct{ key, hash string }

// uniqueKey numbers a key that the file has already: a second attachment named "a.pdf" becomes "a.pdf (2)".
func (e *entry) uniqueKey(key string) string {
	if e.keys == nil {
		e.keys = map[string]int{}
	}
	e.keys[key]++
	if e.keys[key] == 1 {
		return key
	}
	return e.uniqueKey(key + " (" + strconv.Itoa(e.keys[key]) + ")")
}
