// Package find lists the files under a folder that are worth indexing, and says why it passes over the others.
//
// Begin with [Walk]. The rules for one path are applied, in order, by walker.whySkipped in walk.go: the user's
// globs (glob.go), ignore files (ignore.go, pattern.go) and what is skipped by default (unwanted.go, secret.go).
package find

import (
	"context"
	"io/fs"
	"os"

	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/userpath"
)

// These are the reasons in [Entry.Skip].
const (
	GitIgnored     = "ignored by .gitignore"
	GitExcluded    = "ignored by .git/info/exclude"
	GitGlobal      = "ignored by git's global ignore file"
	AnoleIgnored   = "ignored by .anoleignore"
	Excluded       = "excluded"
	NotIncluded    = "not included"
	Hidden         = "hidden"
	Dependencies   = "dependencies or cache"
	Secret         = "may hold secrets"
	LockFile       = "lock file"
	Minified       = "minified"
	OfficeLock     = "Office's temporary file"
	LeavesRoot     = "symlink leaves the root"
	BrokenLink     = "broken symlink"
	Duplicate      = "symlink to a path that is already covered"
	LinksToSkipped = "symlink to a skipped path"
	NotRegular     = "not a regular file"
	// InCloud differs from the others: no rule is against the path, and what it holds is unknown.
	InCloud = "only in the cloud"
)

// Options narrow a walk.
type Options struct {
	// Include and Exclude are doublestar globs relative to the root. One without
	// a slash matches a name at any depth, and one that matches a folder matches
	// all below it. If Include is not empty, only what it matches is visited.
	// Exclude wins over Include.
	Include, Exclude []string
	// Only, if not nil, confines the walk to these absolute paths and what lies
	// under them.
	Only []string
	// Top is a folder above the root from which ignore files apply, even outside a repository.
	// It has no effect unless it holds the root.
	Top string
	// Nested, if not nil, reports whether a real path is a root of its own. The walk makes no entry for such a path.
	Nested func(path string) bool
	// Closed maps the real paths of folders that must not be entered to the reason for skipping them.
	Closed map[string]string
	// Empty, if not nil, is called for a folder that holds nothing.
	Empty func(dir string)
	Observer
	// Git, if not nil, is shared by the walks of one run.
	Git *Git
}

// An Observer is told of each path that a walk depends on, just before the path is read. A watcher that starts to
// watch it then misses no change. Either function may be nil.
type Observer struct {
	// Enter is called with each folder, and Consult with each ignore file, which need not exist.
	Enter, Consult func(path string)
}

// Entry is a regular file, or else something that was skipped or unreadable.
type Entry struct {
	// Path is absolute, and leads through any symlinks that were followed.
	Path string
	// Info describes the file itself, not a link to it. It is nil with Skip or Err.
	Info fs.FileInfo
	// Skip is the reason for passing over the file, or the folder and all in it.
	Skip string
	Dir  bool
	// Err says why the path could not be listed or examined. What a folder with an error holds is unknown, which is not
	// the same as gone. A file that is listed but denies reading shows no error here.
	Err error
	// Named is set if the user asked for this very file: it is the root, or an
	// Include glob spells its name without a wildcard.
	Named bool
}

// Walk visits what is under root, an absolute path, in lexical order, with a folder's contents right after its name.
// What only a symlink leads to comes last, so that a file keeps its real path where it has one. Root may be a file, to
// which no rule applies.
//
// Walk fails if root does not exist or ctx ends. Any other failure is an [Entry] with an Err.
func Walk(ctx context.Context, root string, opts Options, visit func(Entry)) error {
	info, err := os.Stat(root)
	switch {
	case placeholder.IsAt(root):
		visit(Entry{Path: root, Skip: InCloud})
	case err != nil:
		return err
	case userpath.IsFile(info):
		visit(Entry{Path: root, Info: info, Named: true})
	case !info.IsDir():
		visit(Entry{Path: root, Skip: NotRegular})
	default:
		w, err := newWalker(root, opts)
		if err != nil {
			visit(Entry{Path: root, Dir: true, Err: err})
			break
		}
		w.ctx = ctx
		w.visit = visit
		w.folder(w.root)
		w.followLinks()
	}
	return ctx.Err()
}

// WhySkipped returns the reason why a walk of root would skip a real path in it, or "" if it would not.
// The path need not exist, so the answer does not tell whether it does.
func WhySkipped(root, path string, opts Options) (reason string, err error) {
	names, _ := within(root, path)
	if len(names) == 0 {
		return "", nil
	}
	w, err := newWalker(root, opts)
	if err != nil {
		return "", err
	}
	return w.reach(w.root, names, userpath.IsFolder(path))
}

func newWalker(root string, opts Options) (*walker, error) {
	w := &walker{
		opts: opts, root: node{path: root, dir: true}, seen: map[string]bool{},
		only: userpath.NewSet(opts.Only...), aboveOnly: userpath.Set{},
	}
	var err error
	w.include, err = parseGlobs(opts.Include)
	if err != nil {
		return nil, err
	}
	w.exclude, err = parseGlobs(opts.Exclude)
	if err != nil {
		return nil, err
	}
	w.root.real, err = userpath.Resolve(root)
	if err != nil {
		return nil, err
	}
	w.root.rules, w.root.names, err = inheritedRules(w.root.real, opts)
	if err != nil {
		return nil, err
	}
	w.root.included = len(w.include) == 0
	for _, path := range opts.Only {
		for above := range userpath.Upwards(path) {
			w.aboveOnly[above] = true
		}
	}
	return w, nil
}
