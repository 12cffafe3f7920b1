package ingest

import (
	"fmt"

	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/plan"
	"github.com/anole/anole/host/internal/stages"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/sdk"
)

// Private keys are looked for twice: in the bytes of a file or part before it is loaded, and in the text that comes
// back. The bytes alone would miss a key in a compressed or encoded format, such as Word, PDF or mail.

// isScreenedInside reports whether private keys are looked for only in what a loader returns, and not in its file.
// One key in one mail or member then keeps out only that, and not the whole mailbox or archive.
func isScreenedInside(stage *stages.Stage) bool {
	return stage != nil && (stage.Unpacks || stage.RecordStart != nil)
}

// hasSecret reports whether some bytes must be kept out because they hold a private key. Key is that of their part or
// document, and is "" for the file itself.
func (in *input) hasSecret(key string, data []byte) bool {
	// Naming a file lets it in whatever it holds, but does not let in the files inside it.
	isNamed := key == "" && in.entry.Item.Named
	return !isNamed && find.HoldsPrivateKey(data)
}

// screen looks for a private key in a loaded document, and reports whether the document may be kept for now. A key in
// a part keeps out that part. A key in the file's own text is left to [withoutSecrets].
func (in *input) screen(stage *stages.Stage, doc sdk.Document) (isKept bool) {
	if !find.HoldsPrivateKey([]byte(doc.Text)) && !find.HoldsPrivateKey(fmt.Append(nil, doc.Title, doc.Metadata)) {
		return true
	}
	e := in.entry
	isOwnText := doc.Key == "" || in.key == "" && !isScreenedInside(stage)
	if isOwnText {
		e.hasKeyInText = true
		return true
	}
	e.Record.Parts = append(e.Record.Parts, backend.Part{Key: doc.Key, Skipped: find.Secret})
	return false
}

// withoutSecrets withdraws the loaded files whose own text has a private key, and returns the others.
func withoutSecrets(files []*entry) (others []*entry) {
	for _, e := range files {
		if e.hasKeyInText && !e.hasFailed() {
			e.Kind, e.Record = plan.FoundKey(e.Item, e.Record)
			if e.Kind == plan.Withdraw {
				e.isPostponed = false
				e.Documents = nil
				continue
			}
		}
		others = append(others, e)
	}
	return others
}
