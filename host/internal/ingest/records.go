package ingest

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// readRecord returns the stored record with an ID, or nil.
func readRecord(ctx context.Context, db backend.Viewer, id string) (f *backend.File, err error) {
	err = db.View(ctx, func(db backend.Reader) error {
		f, err = db.File(id)
		return err
	})
	return f, err
}

// isAdded reports whether a record is of bytes that were handed in and have no file, so that they cannot be read again.
func isAdded(f *backend.File) bool { return backend.IsURL(f.Source) && f.Item.Address == "" }

// docID returns the id of the document with a key in a file, such as "mail.mbox#3". The file's own text has no key.
func docID(f *backend.File, key string) string {
	id := cmp.Or(string(f.DocID), f.Source)
	if key == "" {
		return id
	}
	return id + "#" + key
}

// keyIn is the inverse of [docID].
func keyIn(f *backend.File, doc *corpus.Document) string {
	return corpus.KeyInFile(doc.DocID, docID(f, ""))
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

func hasNoChunks(doc *corpus.Document) bool { return len(doc.Chunks) == 0 }

// pairFiles visits each record of one database, together with the record of the same ID in another database, or nil.
func pairFiles(ctx context.Context, one, another backend.Viewer, visit func(f, other *backend.File)) error {
	nextOther, stop := iter.Pull2(backend.AllFiles(ctx, another))
	defer stop()
	other, otherErr, _ := nextOther()
	for f, err := range backend.AllFiles(ctx, one) {
		for err == nil && other != nil && other.Source < f.Source {
			other, otherErr, _ = nextOther()
		}
		if err != nil || otherErr != nil {
			return cmp.Or(err, otherErr)
		}
		if other != nil && other.Source == f.Source {
			visit(f, other)
		} else {
			visit(f, nil)
		}
	}
	return nil
}

// hasNew reports whether any of the transformers is not among those that were applied to a record.
func hasNew(transformers, applied []string) bool {
	return slices.ContainsFunc(transformers, func(id string) bool { return !slices.Contains(applied, id) })
}

// merged returns a new map with the entries of two others, either of which may be nil. Those of over win.
func merged[V any](base, over map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

// droppedReason explains a record without documents whose file is not empty.
const droppedReason = "left out by a transformer"
