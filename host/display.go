package host

import (
	"context"

	"github.com/anole/anole/host/internal/browse"
	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/host/internal/links"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/sdk"
)

// This file has what a program needs to display a database to a person, as package web does.

// ExcerptRequest asks for a run of chunks of the document in Source. Its function Choose picks them.
type ExcerptRequest = browse.ExcerptRequest

// Excerpt is a run of a document's Chunks, with enough Text around them to parse it.
type Excerpt = browse.Excerpt

// Excerpt returns a part of a document with its lines, rows and pages.
func (e *Engine) Excerpt(ctx context.Context, req ExcerptRequest) (excerpt *Excerpt, err error) {
	err = e.visible().View(ctx, func(db backend.Reader) (err error) {
		excerpt, err = browse.ReadExcerpt(db, e.access, req)
		return err
	})
	return excerpt, err
}

// LinkTargets returns the document that each of some links in a document leads to, if it leads to one.
func (e *Engine) LinkTargets(ctx context.Context, docID string, inDoc []sdk.Link) (map[sdk.Link]Document, error) {
	documents := map[sdk.Link]Document{}
	err := e.visible().View(ctx, func(db backend.Reader) error {
		page, _, err := citation.Resolve(db, e.access, docID)
		if err != nil {
			return err
		}
		targets, err := links.In(db).Targets(page, inDoc)
		for link, target := range targets {
			documents[link] = citation.DocumentOf(target)
		}
		return err
	})
	return documents, err
}

// Facets are the Folders and the Conditions on metadata that some document fits.
type Facets = browse.Facets

// Facets returns the values that filters can have. It takes as long as listing all documents does.
func (e *Engine) Facets(ctx context.Context) (*Facets, error) {
	return browse.CountFacets(ctx, e.visible())
}

// Revision returns a value that differs after every change to the database, whichever process made it.
func (e *Engine) Revision(ctx context.Context) (revision string, err error) {
	err = e.visible().View(ctx, func(db backend.Reader) error {
		revision = db.State().Version
		return nil
	})
	return revision, err
}

// Original returns the bytes that the file of an indexed document has now.
func (e *Engine) Original(ctx context.Context, docID string) ([]byte, error) {
	var entry *backend.Entry
	err := e.visible().View(ctx, func(db backend.Reader) (err error) {
		entry, _, err = citation.Resolve(db, e.access, docID)
		return err
	})
	if err != nil {
		return nil, err
	}
	stored, err := e.stored(ctx)
	if err != nil {
		return nil, err
	}
	if entry.DocID != entry.Source {
		return nil, fault.Fix(fault.New(fault.NotFound, "%s has no file of its own", docID), "Read its text.")
	}
	if len(stored.Config.Transformers) > 0 {
		refusal := fault.New(fault.Forbidden, "the file may hold what this database's transformers take out")
		return nil, fault.Fix(refusal, "Open it from its folder.")
	}
	// A database may be a stranger's, so its sources are checked like any other path that a caller names.
	grants, err := e.access.Resolve(stored.Settings, []string{e.access.Home.Path(string(entry.Source))})
	if err != nil {
		return nil, err
	}
	data, _, err := source.ReadFile(grants[0].Path, stored.Config.MaxFileSize())
	if err != nil {
		missing := fault.New(fault.NotFound, "%s cannot be opened: %w", docID, err)
		return nil, fault.Fix(missing, "If it has moved, run anole sync.")
	}
	return data, nil
}
