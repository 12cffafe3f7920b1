package ingest

import (
	"context"
	"time"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// Addition is bytes that have no file. Nothing prunes their document, and a rebuild carries it over.
type Addition struct {
	// Source is a URL, and Extension chooses the loader.
	Source, Extension string
	Choice            *Choice
	Data              []byte
	Metadata          map[string]any
}

// Add indexes an addition.
func (r *Run) Add(ctx context.Context, a Addition) error {
	var failure error
	err := r.pump(ctx, "indexing", 1, func() (source, error) {
		rd, err := r.readerOf(0, nil)
		return func(ctx context.Context, _ int) ([]*item, error) {
			stamp := backend.Stamp{Size: int64(len(a.Data)), Modified: time.Now().UnixNano()}
			it := &item{outcome: indexed, file: backend.File{Source: a.Source, ReadAs: a.Extension, Metadata: a.Metadata, Stamp: stamp}}
			if a.Choice != nil {
				it.file.DocID, it.replaces = backend.Name(a.Choice.DocID), a.Choice.replaces
			}
			err := rd.extract(ctx, []unread{{it, rd.loaders.For("file" + a.Extension), a.Data}})
			if it.file.Problem != nil { // no later run would try again, so it leaves no record
				failure, it = it.file.Problem, new(item)
			}
			return []*item{it}, err
		}, err
	})
	if failure != nil {
		return fault.Invalid("Give text, or the address of the file itself and not of a page that shows it.", "%s: %w", a.Source, failure)
	} else if err != nil {
		return err
	}
	return r.Sync(ctx, nil)
}

// Choice is a doc id that a caller chose for a source.
type Choice struct {
	DocID    string
	replaces *backend.File
}

// Choose checks that a source may have an id. A document that was given that
// id before makes way; one whose id is its own name or its site's does not.
func (r *Run) Choose(ctx context.Context, source, docID string) (*Choice, error) {
	choice := &Choice{DocID: docID}
	return choice, r.out.View(ctx, func(db backend.Reader) error {
		holder, err := db.Find(docID)
		if err != nil || holder == nil || string(holder.Source) == source {
			return err
		}
		if choice.replaces, err = db.File(string(holder.Source)); err == nil && (choice.replaces.DocID == "" || choice.replaces.Page != nil) {
			return fault.Invalid("Choose another doc_id, or delete that document first.", "the doc_id %q is that of an indexed file", docID)
		}
		return err
	})
}

// displace removes a record's documents. Those of a file stay out until it changes, and then have its own name.
func displace(change *backend.Change, f backend.File) {
	if backend.IsURL(f.Source) {
		change.Removes = append(change.Removes, f.Source)
		return
	}
	f.Deleted, f.DocID, f.Problem = true, "", nil
	change.Puts = append(change.Puts, backend.Put{File: f})
}
