package host

import (
	"cmp"
	"context"
	"strings"

	"github.com/anole/anole/host/internal/browse"
	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/host/internal/lookup"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// ReadRequest asks for the document or the citation in Source. Chunk and Context narrow its text, Offset and MaxChars
// page through it, and Outline asks for its headings instead.
type ReadRequest = browse.ReadRequest

// ReadReply is a [Document] with its Text as the loader extracted it, its Metadata, and its Links and Backlinks.
type ReadReply = browse.ReadReply

// Section is a Heading of a document's outline, with its Level and Citation.
type Section = browse.Section

// Read returns stored text. The only file that it ever opens is the body of a site's page that
// [CatalogOptions.MetadataOnly] has kept out of the database.
func (e *Engine) Read(ctx context.Context, req ReadRequest) (*ReadReply, error) {
	if !e.access.Catalog.MetadataOnly || req.Outline || req.Offset < 0 {
		return e.readStored(ctx, req)
	}
	// The offset is meant for the body, and may lie past the end of the stored summary.
	fromStart := req
	fromStart.Offset = 0
	reply, err := e.readStored(ctx, fromStart)
	if err != nil {
		return nil, err
	}
	path := e.access.Catalog.BodyOf(reply.DocID)
	// The id alone does not prove that the document is the page: an assistant can add a text under any free id, such as
	// that of a page that the user has deleted.
	isPage := path != "" && reply.Source == e.access.Home.Source(path)
	if !isPage || req.Chunk != nil {
		return e.readStored(ctx, req)
	}
	return e.withBody(ctx, reply, path, req)
}

func (e *Engine) readStored(ctx context.Context, req ReadRequest) (reply *ReadReply, err error) {
	err = e.visible().View(ctx, func(db backend.Reader) (err error) {
		reply, err = browse.Read(db, e.access, e.offsets, req)
		return err
	})
	if err == nil {
		return reply, nil
	}
	// "Not found" helps little if the file exists and a rule has skipped it, so the error then names the rule.
	s, storedErr := e.stored(ctx)
	if fault.Is(err, fault.NotFound) && storedErr == nil {
		err = cmp.Or(lookup.Skipped(e.access, s, req.Source), err)
	}
	return nil, err
}

// ListRequest asks for documents. It has the filters of a [SearchRequest], a Sort, a Limit and a Cursor.
type ListRequest = browse.ListRequest

// ListReply is one page of Documents, and the NextCursor if there are more.
type ListReply = browse.ListReply

// Listing is a [Document] in a list, with its number of Chunks and its Metadata.
type Listing = browse.Listing

// List returns documents. A cursor stays valid while the database changes.
func (e *Engine) List(ctx context.Context, req ListRequest) (*ListReply, error) {
	return ListAll(ctx, []*Engine{e}, req)
}

// ListAll is [Engine.List] for several databases at once.
func ListAll(ctx context.Context, engines []*Engine, req ListRequest) (*ListReply, error) {
	var databases []browse.Database
	for _, e := range engines {
		databases = append(databases, browse.Database{DB: e.visible(), Access: e.access})
	}
	return browse.List(ctx, databases, req)
}

// Failures returns up to limit of the files that could not be read, in order of source.
func (e *Engine) Failures(ctx context.Context, limit int) (failures []Problem, err error) {
	err = e.visible().View(ctx, func(db backend.Reader) (err error) {
		failures, err = browse.Failures(db, limit)
		return err
	})
	return failures, err
}

// UnreadFile is the Source of a file that has failed or was skipped, with the Reason and the Remedy.
type UnreadFile = browse.Unread

// Unread returns every file that has failed or was skipped. It names ignored and secret files too, so an assistant may
// not call it.
func (e *Engine) Unread(ctx context.Context) ([]UnreadFile, error) {
	if err := e.access.UserOnly("list the files that are skipped"); err != nil {
		return nil, err
	}
	s, err := e.stored(ctx)
	if err != nil {
		return nil, err
	}
	return browse.AllUnread(ctx, browse.Database{DB: e.visible(), Access: e.access}, s)
}

// withBody gives a page the text of its file in place of the stored summary.
func (e *Engine) withBody(ctx context.Context, reply *ReadReply, path string, req ReadRequest) (*ReadReply, error) {
	reply.NextOffset = 0
	s, err := e.stored(ctx)
	if err != nil {
		return nil, err
	}
	if len(s.Config.Transformers) > 0 {
		// The file may hold exactly what a transformer is there to remove, such as a password.
		reply.Stale = "the body is left out, because it is not indexed and so has not passed the transformers"
		return reply, nil
	}
	data, _, err := source.ReadFile(path, s.Config.MaxFileSize())
	if err != nil {
		reply.Stale = "the body is left out: " + fault.Explain(err)
		return reply, nil
	}

	body := []rune(strings.TrimPrefix(string(data), "\uFEFF"))
	body = body[min(req.Offset, len(body)):]
	if req.MaxChars > 0 && len(body) > req.MaxChars {
		body = body[:req.MaxChars]
		reply.NextOffset = req.Offset + req.MaxChars
	}
	reply.Text = string(body)
	// The stored citation points into the summary, and would be wrong for the body.
	reply.Citation = ""
	reply.Location = citation.Location{}
	return reply, nil
}
