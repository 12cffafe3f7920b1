package host

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/find"
	"github.com/anole/anole/host/internal/ingest"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/userpath"
)

// realPaths resolves the paths of a request and checks that they may be read.
func (e *Engine) realPaths(ctx context.Context, s backend.Settings, given []string) ([]string, error) {
	var paths, roots []string
	if e.confined {
		roots = e.allowedRoots(s)
	}
	seen := map[string]bool{}
	for _, name := range given {
		if strings.TrimSpace(name) == "" || strings.ContainsRune(name, 0) {
			return nil, fault.Invalid("Give the path of a file or a folder.", "%q is not a path", name)
		}
		path := userpath.Real(name)
		if e.confined {
			// A model knows sources better than it knows the server's working folder.
			if source := userpath.Real(e.home.Path(name)); (!userpath.WithinAny(roots, path) || !exists(path)) && userpath.WithinAny(roots, source) && exists(source) {
				path = source
			}
			// This comes first, so that errors do not tell what exists outside.
			if !userpath.WithinAny(roots, path) {
				return nil, outsideRoots(name, roots)
			} else if err := e.checkNotOfSite(s, name, path); err != nil {
				return nil, err
			}
		}
		if _, err := os.Stat(path); err != nil && !e.wasFile(ctx, path) {
			code := fault.InvalidArgument
			if errors.Is(err, fs.ErrNotExist) {
				code = fault.NotFound
			}
			remedy := "Check the path."
			if slices.ContainsFunc(e.home.Roots(s), func(root backend.Root) bool { return userpath.Within(e.rootPath(root), path) }) {
				remedy += " To drop the documents of a folder that is gone, delete them."
			}
			return nil, fault.Fix(fault.New(code, "cannot ingest %s: %w", name, errors.Unwrap(err)), remedy)
		}
		if !seen[path] {
			seen[path], paths = true, append(paths, path)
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
	// A shell's wildcard can name thousands of files.
	index := map[string]int{}
	for i, root := range s.Roots {
		if root.Origin == e.home.Origin {
			index[e.home.Path(string(root.Source))] = i
		}
	}
	var targets []ingest.Target
	for _, path := range paths {
		warnIf(run, e.trust.GrantRead(path))
		at, known := index[path]
		if !known {
			at = len(s.Roots)
			s.Roots = append(s.Roots, e.inherit(s.Roots, index, path))
			index[path] = at
		}
		root := &s.Roots[at]
		root.ByUser = root.ByUser || !e.confined
		if req.Include != nil {
			root.Include = req.Include
		}
		if req.Exclude != nil {
			root.Exclude = req.Exclude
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
func (e *Engine) inherit(roots []backend.Root, index map[string]int, path string) backend.Root {
	root := backend.Root{Source: backend.Name(e.home.Source(path)), Origin: e.home.Origin}
	for above := path; above != filepath.Dir(above); {
		above = filepath.Dir(above)
		if at, found := index[above]; found {
			rel, _ := filepath.Rel(above, path)
			opts := find.Options{Include: roots[at].Include, Exclude: roots[at].Exclude}.Below(filepath.ToSlash(rel))
			root.Metadata, root.Include, root.Exclude = roots[at].Metadata, opts.Include, opts.Exclude
			break
		}
	}
	return root
}

func everyRoot(string) bool { return true }

// storedTargets returns those of the wanted roots that can be visited now, and
// warns of the rest. Their documents stay.
func (e *Engine) storedTargets(ctx context.Context, run *ingest.Run, wanted func(path string) bool) (targets []ingest.Target) {
	var allowed []string
	if e.confined {
		allowed = e.allowedRoots(run.State.Settings)
	}
	for _, root := range e.home.Roots(run.State.Settings) {
		path := e.rootPath(root)
		switch {
		case !wanted(path):
		case !e.trust.MayRead(path):
			run.Warn("%s was not read: the database names it, and you have not. If you want it read, run anole ingest on it", path)
		case e.confined && !userpath.WithinAny(allowed, path):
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
