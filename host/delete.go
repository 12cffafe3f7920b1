package host

import (
	"cmp"
	"context"
	"slices"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// DeleteReply says what a deletion removed.
type DeleteReply struct {
	Success bool `json:"success"`
	// Deleted lists the doc ids.
	Deleted          []string `json:"deleted"`
	DocumentsRemoved int      `json:"documents_removed"`
	ChunksRemoved    int      `json:"chunks_removed"`
}

// Delete removes the named documents from the database: all of them, or none if
// a name fits nothing. Files are not touched, and stay out until they change or
// are ingested by name. The user, but not a model, may also name a folder, and
// the ingested paths at or below it are then forgotten.
func (e *Engine) Delete(ctx context.Context, names ...string) (*DeleteReply, error) {
	// The first look spares a mistaken request the wait, and creates no database.
	if _, _, err := e.doomed(ctx, names); err != nil {
		return nil, err
	}
	run, err := e.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer run.End()
	entries, folders, err := e.doomed(ctx, names)
	if err != nil {
		return nil, err
	}
	if err := run.Delete(ctx, entries, folders); err != nil {
		return nil, err
	}
	reply := &DeleteReply{Success: true, Deleted: []string{}, DocumentsRemoved: len(entries)}
	for _, entry := range entries {
		reply.Deleted = append(reply.Deleted, string(entry.DocID))
		reply.ChunksRemoved += entry.Chunks
	}
	return reply, nil
}

func (e *Engine) doomed(ctx context.Context, names []string) (entries []*backend.Entry, folders []string, err error) {
	if len(names) == 0 {
		return nil, nil, fault.Invalid("Give a document's source or doc_id.", "no document was named")
	}
	err = e.view(ctx, func(db backend.Reader) error {
		entries, folders = nil, nil
		seen := map[uint64]bool{}
		for _, name := range names {
			found, err := e.lookup(db, name)
			if fault.Is(err, fault.NotFound) && !e.confined {
				var folder string
				folder, found, err = e.inFolder(db, name, err)
				folders = append(folders, folder)
			} else if err == nil {
				err = checkNotAPage(db, found[0])
			}
			if err != nil {
				return err
			}
			for _, entry := range found {
				if !seen[entry.Key] {
					seen[entry.Key], entries = true, append(entries, entry)
				}
			}
		}
		return nil
	})
	return entries, folders, err
}

// inFolder reads a name as a folder, by its path or else as sources spell it. It
// returns notFound if neither a document nor an ingested path lies there.
func (e *Engine) inFolder(db backend.Reader, name string, notFound error) (string, []*backend.Entry, error) {
	for _, folder := range []string{userpath.Real(name), e.home.Path(name)} {
		if f, err := db.File(e.home.Source(folder)); f != nil && exists(folder) || err != nil {
			return "", nil, cmp.Or(err, notFound)
		}
		files, err := e.home.FilesUnder(db, folder)
		if err != nil {
			return "", nil, err
		}
		within := func(root backend.Root) bool { return userpath.Within(folder, e.home.Path(string(root.Source))) }
		// Other machines may have a folder of that name. Theirs is meant only if this one has none.
		if e.home.Shared() && (slices.ContainsFunc(files, e.home.Has) || slices.ContainsFunc(e.home.Roots(db.State().Settings), within)) {
			files = slices.DeleteFunc(files, func(f *backend.File) bool { return !e.home.Has(f) })
		}
		entries, err := entriesOf(db, files...)
		if err != nil || len(entries) > 0 || slices.ContainsFunc(db.State().Settings.Roots, within) {
			return folder, entries, err
		}
		if exists(folder) {
			break
		}
	}
	return "", nil, notFound
}

// checkNotAPage refuses a page of a site, for which its index alone speaks.
func checkNotAPage(db backend.Reader, entry *backend.Entry) error {
	f, err := db.File(string(entry.Source))
	if err == nil && f != nil && f.Page != nil {
		return fault.Invalid("Hide it or take it out in the site's _index.json, or delete the site's whole folder.", "%s is a page of the site %s", entry.DocID, f.Page.Site)
	}
	return err
}
