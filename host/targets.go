package host

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/host/internal/place"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// realPaths resolves the paths of a request and checks that they may be read.
func (e *Engine) realPaths(ctx context.Context, s backend.Settings, given []string) ([]string, error) {
	var paths []string
	for _, name := range given {
		if strings.TrimSpace(name) == "" || strings.ContainsRune(name, 0) {
			return nil, fault.Invalid("Give the path of a file or a folder.", "%q is not a path", name)
		}
		path := place.Real(name)
		if e.confined {
			roots := e.allowedRoots(s)
			// A model knows sources better than it knows the server's working folder.
			if source := place.Real(e.home.Path(name)); (!underAny(roots, path) || !exists(path)) && underAny(roots, source) && exists(source) {
				path = source
			}
			// This comes first, so that errors do not tell what exists outside.
			if !underAny(roots, path) {
				return nil, outsideRoots(name, roots)
			}
		}
		if _, err := os.Stat(path); err != nil && !e.wasFile(ctx, path) {
			code := fault.InvalidArgument
			if errors.Is(err, fs.ErrNotExist) {
				code = fault.NotFound
			}
			return nil, fault.Fix(fault.New(code, "cannot ingest %s: %w", name, errors.Unwrap(err)),
				"Check the path. To drop the documents of a folder that is gone, delete them.")
		}
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// wasFile reports whether a missing path is an indexed file that was deleted,
// and not one whose whole folder is out of reach.
func (e *Engine) wasFile(ctx context.Context, path string) bool {
	var f *backend.File
	err := e.db.View(ctx, func(db backend.Reader) (err error) {
		f, err = db.File(e.home.Source(path))
		return err
	})
	return err == nil && f != nil && !exists(path) && exists(filepath.Dir(path))
}

// nameTargets records the paths of a request among the roots.
func (e *Engine) nameTargets(run *ingest.Run, s *backend.Settings, paths []string, req IngestRequest) []ingest.Target {
	s.Roots = slices.Clone(s.Roots)
	var targets []ingest.Target
	for _, path := range paths {
		warnIf(run, e.trust.GrantRead(path))
		source := backend.Name(e.home.Source(path))
		at := slices.IndexFunc(s.Roots, func(r backend.Root) bool { return r.Source == source })
		if at < 0 {
			at = len(s.Roots)
			s.Roots = append(s.Roots, e.inherit(s.Roots, path))
		}
		root := &s.Roots[at]
		root.ByUser = root.ByUser || !e.confined
		if req.Include != nil || req.Exclude != nil {
			root.Include, root.Exclude = req.Include, req.Exclude
		}
		if req.Metadata != nil {
			root.Metadata = req.Metadata
		}
		targets = append(targets, ingest.Target{Path: path, Root: *root, Metadata: req.Metadata, Named: true})
	}
	return targets
}

// inherit makes the root for a new path. Inside another root it starts with
// that one's options, so that naming a subfolder brings in nothing excluded.
func (e *Engine) inherit(roots []backend.Root, path string) backend.Root {
	root := backend.Root{Source: backend.Name(e.home.Source(path))}
	nearest := ""
	for _, r := range roots {
		if above := e.home.Path(string(r.Source)); place.Within(above, path) && len(above) > len(nearest) {
			nearest = above
			rel, _ := filepath.Rel(above, path)
			root.Metadata = r.Metadata
			root.Include, root.Exclude = rebase(r.Include, filepath.ToSlash(rel)), rebase(r.Exclude, filepath.ToSlash(rel))
		}
	}
	return root
}

// rebase returns the globs that still mean something from a subfolder.
func rebase(globs []string, folder string) (kept []string) {
	for _, glob := range globs {
		if rest, below := strings.CutPrefix(glob, folder+"/"); below {
			kept = append(kept, rest)
		} else if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") || strings.HasPrefix(glob, "**/") {
			kept = append(kept, glob)
		}
	}
	return kept
}

// storedTargets returns the roots that can be visited now, other than those
// already among the targets, and warns of the rest. Their documents stay.
func (e *Engine) storedTargets(ctx context.Context, run *ingest.Run, already []ingest.Target) (targets []ingest.Target) {
	allowed := e.allowedRoots(run.State.Settings)
	for _, root := range run.State.Settings.Roots {
		path := e.rootPath(root)
		switch {
		case slices.ContainsFunc(already, func(t ingest.Target) bool { return t.Root.Source == root.Source }):
		case !e.trust.MayRead(path):
			run.Warn("%s was not read: the database names it, and you have not. If you want it read, run anole ingest on it", path)
		case e.confined && !underAny(allowed, path):
			run.Warn("%s was not read: it is outside the folders that this server may read", path)
		case !exists(path) && !e.wasFile(ctx, path):
			run.Warn("%s is missing, and its documents were kept. If it is gone for good: anole delete %[1]s", path)
		default:
			// Sources were made from the stored path, even if it has since become a link.
			targets = append(targets, ingest.Target{Path: e.home.Path(string(root.Source)), Root: root})
		}
	}
	return targets
}
