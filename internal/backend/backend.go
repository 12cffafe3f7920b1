// Package backend is the interface between the engine and whatever stores and searches its documents. Package store
// implements it for a folder, and opensearch for a cluster.
//
// Begin with [Backend], [Reader] and [Change]. plan.go has the rules of a commit, and file.go and records.go have the
// records that are stored. Package backendtest holds every implementation to the same behaviour.
package backend

import (
	"context"
	"errors"
	"iter"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// ErrNoDatabase says that nothing has been ingested yet.
var ErrNoDatabase = errors.New("no database")

// Backend is one database. Many goroutines and processes may use it at once.
type Backend interface {
	Viewer
	// Lease waits for the sole right to write, and creates the database if
	// there is none. If it has to wait, it calls waiting with a description of the holder.
	Lease(ctx context.Context, waiting func(holder string)) (Lease, error)
	// Check verifies what ordinary reading would not touch, and rebuilds derived data that is damaged.
	// The notes are for the user.
	Check(context.Context) (notes []string, err error)
	// Salvage replaces a damaged database by a new one with its undamaged documents.
	Salvage(context.Context) (Salvaged, error)
	Close() error
}

// Salvaged is the outcome of [Backend.Salvage].
type Salvaged struct {
	// Settings is false if the settings were lost, in which case nothing could be saved.
	Settings bool
	// Documents counts the documents that were saved, and Lost those that were not.
	Documents, Lost int
	// Sources are those of the lost documents, as far as they are known.
	Sources []string
	// DamagedCopy is where the damaged original is now.
	DamagedCopy string
}

// Viewer reads a database.
type Viewer interface {
	// View calls fn with a consistent state. Writers wait meanwhile, so fn must
	// be brief and must not call a plugin. It may be called more than once.
	View(ctx context.Context, fn func(Reader) error) error
}

// Writer changes a database.
type Writer interface {
	Viewer
	// Commit applies all of a change or none of it, and sets the Key and ID of its documents.
	Commit(context.Context, Change) error
	// Tidy makes searches fast again after commits. It changes no content.
	Tidy(context.Context) error
}

// Lease is the right to write. It has one holder at a time, so that three servers on one folder do not embed a file
// three times.
type Lease interface {
	Writer
	// Wanted reports whether somebody is waiting for the lease.
	Wanted() bool
	// Draft starts an empty database that is to replace this one. If purpose is not empty and an unpublished draft has
	// the same purpose, that draft is resumed. The database may have changed since it was started.
	Draft(ctx context.Context, purpose string) (Draft, error)
	// Purge erases what removed documents have left behind, and then resets [State.Erasure].
	// In a folder, no file then holds their text, terms, titles, metadata or vectors, apart from
	// a damaged store that a repair has set aside. A draft that was not published is dropped.
	// A cluster only deletes their records, and frees the bytes when it merges.
	Purge(context.Context) error
	Release()
}

// Draft is a database that readers do not see until Publish.
type Draft interface {
	Writer
	Publish(context.Context) error
}

// Reader is a consistent state of a database. What it returns stays valid
// after the view, and must not be modified if it is part of State.
type Reader interface {
	State() State
	// Prefetch says what is about to be read, so that a remote backend can get it in one request.
	Prefetch(Wanted) error

	// File returns nil for a source that has no record.
	File(source string) (*File, error)
	// Files lists records in order of source, starting at from.
	Files(from string) iter.Seq2[*File, error]

	// Find returns nil if no document has this id.
	Find(docID string) (*Entry, error)
	// Entries lists documents in order of doc id, starting at from.
	Entries(from string) iter.Seq2[*Entry, error]
	Entry(key uint64) (*Entry, error)
	// Chunk returns a chunk without its embeddings.
	Chunk(key uint64, n int) (corpus.Chunk, error)
	Text(key uint64, part sdk.Range) (string, error)
	// Document returns everything that is stored for a key.
	Document(key uint64) (*corpus.Document, error)
	Links(key uint64) ([]sdk.Link, error)
	// Labelled returns up to limit documents that have one of [corpus.Document.Labels], and perhaps a few that do not.
	Labelled(label string, limit int) ([]*Entry, error)
	// Picture is for a document whose entry says that it has one.
	Picture(key uint64) (*corpus.Picture, error)
	// Vectors returns what some chunk already has for this input, or nil.
	Vectors(corpus.InputHash) ([][]float32, error)
	// Wasm returns the module stored under a SHA-256, unchecked, or nil.
	Wasm(sum string) ([]byte, error)

	Search(context.Context, corpus.Query) ([]corpus.Hit, error)
}

// Wanted has the arguments of the coming calls to File, Find, Vectors, Entry and Document.
type Wanted struct {
	Sources, DocIDs    []string
	Inputs             []corpus.InputHash
	Entries, Documents []uint64
}

// Change is one atomic write. [Plan] has the rules by which it is applied.
type Change struct {
	// Settings, if not nil, replace the stored ones.
	Settings *Settings
	// Wasm adds modules by their SHA-256. Each stays until Settings leave it out.
	Wasm map[string][]byte
	// Puts name each source at most once.
	Puts []Put
	// Removes are sources whose record and documents go.
	Removes []string
	// Restore keeps the ID that each document has.
	Restore bool
	// Erasure says how soon the text that this change removes must leave the disk.
	Erasure Erasure
}

// Put replaces a file's record and, unless Keep is set, its documents.
type Put struct {
	File      File
	Documents []*corpus.Document
	Keep      bool
}
