// Package enrich adds to stored documents what takes a model, or other documents, to make: vectors, captions and alt
// texts.
//
// Each [Enricher] can tell from a file's record whether the file lacks what the enricher gives. Those files are its
// backlog, so a first ingest, a model that comes late, a new captioner and a rebuild are all the same work. An old
// vector or caption stays until its replacement exists.
//
// Begin with the types in this file, and [Set] in set.go. The enrichers are in vectors.go, captions.go, pixels.go and
// alt_texts.go.
package enrich

import (
	"context"

	"github.com/anole/anole/host/internal/settings"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// An Enricher gives stored documents one thing that they lack.
type Enricher interface {
	// Survey describes the work in the database that [Set.Use] was given. It returns nil if there can be none.
	Survey(ctx context.Context, now settings.Snapshot) (*Work, error)
	// Prepare loads the model, if there is one, and reports whether the work can be done. Unless it may wait,
	// it fails with [stages.ErrDownloading] while the model is on its way.
	Prepare(ctx context.Context, wait bool) (ready bool, err error)
	// Enrich changes the files of a batch. A file's own failure goes into its Err, and an error stops the whole run.
	Enrich(ctx context.Context, b *Batch) error
}

// Work describes an enricher's part of the backlog.
type Work struct {
	// Task and Unit are the words for its progress.
	Task, Unit string
	// Left returns how many units a file lacks.
	Left func(*backend.File) int
	// Everywhere says that the work covers even files that the caller cannot see. When a page is removed, its alt texts
	// must leave every picture at once, and cannot wait for a caller who sees that picture.
	Everywhere bool
}

// A Batch is some files on their way to one commit.
type Batch struct {
	Files []*File
	// Models has, by vector space, the models that made its vectors. They are stored in the same commit.
	Models map[string]sdk.Model
}

// A File is a record with its documents.
type File struct {
	Record    backend.File
	Documents []*corpus.Document
	// HadVectors says that the documents are to replace stored ones that have vectors.
	HadVectors bool
	// Changed says that an enricher has changed the record or the documents.
	Changed bool
	// Embedded counts the texts that the embedding model has embedded for the file.
	Embedded int
	// Err is why some of it could not be enriched. A later run tries again.
	Err error
}

func (b *Batch) madeBy(space string, model sdk.Model) {
	if b.Models == nil {
		b.Models = map[string]sdk.Model{}
	}
	b.Models[space] = model
}

func isOfText(e corpus.Embedding) bool { return e.Space != corpus.ImageSpace }
