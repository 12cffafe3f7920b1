package ingest

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

const maxDocID = 1024

// CheckDocID refuses what cannot be the id of a document.
func CheckDocID(id string) error {
	if strings.TrimSpace(id) == "" || len(id) > maxDocID || strings.ContainsFunc(id, unicode.IsControl) {
		return fault.Invalid("Give a name of up to 1,024 bytes on one line.", "%.80q cannot be a doc_id", id)
	}
	return nil
}

// checkPaths resolves the paths of a request, and refuses it unless the caller may read them and they exist.
//
// A missing path is allowed in three cases. It was an indexed file, whose documents the run will remove. It was
// ingested before, and the request is unattended. Or the run is a watch, which has other paths to go on with.
func (in *Ingester) checkPaths(
	ctx context.Context, s backend.Settings, req Request, watching bool,
) ([]access.Grant, error) {
	if req.Include != nil || req.Exclude != nil {
		if err := in.Access.UserOnly("say which files are included and excluded"); err != nil {
			return nil, err
		}
	}
	grants, err := in.Access.Resolve(s, req.Paths)
	if err != nil {
		return nil, err
	}

	tree := in.Access.Tree(s)
	var missing error
	anyUsable := req.Sites && len(in.Access.Catalog.Sites) > 0
	for _, grant := range grants {
		_, err := os.Stat(grant.Path)
		_, isRoot := tree.Root(grant.Path)
		anyUsable = anyUsable || err == nil || isRoot
		if err == nil || missing != nil || in.wasFile(ctx, grant.Path) {
			continue
		}
		isExcused := req.Unattended && (isRoot || in.Access.Home.HasDocumentsAt(ctx, in.DB, grant.Path))
		if !isExcused {
			missing = cannotIngest(grant, err, tree.Nearest(grant.Path) != "")
		}
	}
	if missing != nil && (!watching || !anyUsable) {
		return nil, missing
	}
	if req.DocID != "" {
		return grants, checkOneFile(grants, req)
	}
	return grants, nil
}

func cannotIngest(grant access.Grant, cause error, wasIngested bool) error {
	code := fault.InvalidArgument
	remedy := "Check the path."
	if errors.Is(cause, fs.ErrNotExist) {
		code = fault.NotFound
	}
	if crawl.IsAddress(grant.Name) {
		remedy += " If it is an address, install a source for its scheme with anole plugin install."
	}
	if wasIngested {
		remedy += " To drop the documents of a folder that is gone, delete them."
	}
	return fault.Fix(fault.New(code, "cannot ingest %s: %w", grant.Name, errors.Unwrap(cause)), remedy)
}

// wasFile reports whether a missing path is an indexed file that was deleted,
// and not one whose whole folder is out of reach.
func (in *Ingester) wasFile(ctx context.Context, path string) bool {
	f, err := readRecord(ctx, in.DB, in.Access.Home.Source(path))
	// The record of a deletion outlasts its file, and leaves nothing to remove.
	if err != nil || f == nil || f.Status == backend.StatusDeleted && len(f.Keys) == 0 {
		return false
	}
	return !userpath.Exists(path) && userpath.Exists(filepath.Dir(path))
}

// checkOneFile refuses a chosen id for anything but one file.
func checkOneFile(grants []access.Grant, req Request) error {
	if len(grants) == 1 {
		info, err := os.Stat(grants[0].Path)
		if err == nil && userpath.IsFile(info) {
			return CheckDocID(req.DocID)
		}
	}
	return fault.Invalid("Name one file, or use ingest for a folder.",
		"a doc_id is for one file, and %s is not one", strings.Join(req.Paths, ", "))
}

// chooseDocID gives an item a doc id, unless that is "".
//
// If an earlier request gave the id to another document, the item displaces that one. An id that is a file's own name,
// or that of a site's page, is refused. A document that the caller cannot see is left alone: the item is then stored
// under a longer id, which the caller's view does not show.
func (r *run) chooseDocID(ctx context.Context, itemID, docID string, details *source.Details) error {
	if docID == "" {
		return nil
	}
	details.DocID = docID
	return r.Access.Viewer(r.lease).View(ctx, func(db backend.Reader) error {
		holder, err := db.Find(docID)
		if err != nil || holder == nil || string(holder.Source) == itemID {
			return err
		}
		f, err := db.File(string(holder.Source))
		if err != nil {
			return err
		}
		if f.DocID == "" || f.Page != nil {
			return fault.Invalid("Choose another doc_id, or delete that document first.",
				"the doc_id %q is that of an indexed file", docID)
		}
		details.Displaces = f
		return nil
	})
}

// Request says what to index, and how. Its fields are those of host.IngestRequest, which explains them and is
// converted to it.
type Request struct {
	Paths            []string
	MaxPages         int
	TokenEnv         *string
	AllowPrivateURLs bool
	Sites            bool
	DocID            string
	Settings         map[string]any
	Metadata         map[string]any
	Include, Exclude []string
	ForceRebuild     bool
	Unattended       bool
}
