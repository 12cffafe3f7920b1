package find

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/userpath"
)

type walker struct {
	ctx              context.Context
	visit            func(Entry)
	opts             Options
	include, exclude globs
	// only has the paths of [Options.Only], and aboveOnly the folders that the walk must pass to reach them.
	only, aboveOnly userpath.Set

	root  node
	seen  map[string]bool // resolved paths of the files and folders taken so far
	links []node          // symlinks that wait for the real tree to be done
}

// A node is a file or folder that the walk has come to.
type node struct {
	path  string
	real  string   // path with symlinks resolved
	names []string // the path from the repository's top, or else from the root
	dir   bool

	rules    rules // those of the folders above it
	included bool
}

func (n node) child(name string, dir bool) node {
	n.path = filepath.Join(n.path, name)
	n.real = filepath.Join(n.real, name)
	// Rules are typed with composed letters, and macOS stores many names decomposed.
	n.names = append(slices.Clip(n.names), norm.NFC.String(name))
	n.dir = dir
	return n
}

func (w *walker) skip(n node, reason string) { w.visit(Entry{Path: n.path, Dir: n.dir, Skip: reason}) }

func (w *walker) fail(n node, err error) { w.visit(Entry{Path: n.path, Dir: n.dir, Err: err}) }

// relative returns a node's path from the root, with forward slashes.
func (w *walker) relative(n node) string { return strings.Join(n.names[len(w.root.names):], "/") }

// folder lists a folder, and handles each of its entries.
func (w *walker) folder(n node) {
	if w.opts.Enter != nil {
		w.opts.Enter(n.path)
	}
	entries, err := os.ReadDir(n.path)
	if err != nil {
		w.fail(n, err)
		return
	}
	if len(entries) == 0 && w.opts.Empty != nil {
		w.opts.Empty(n.path)
	}
	has := contents(entries).has
	if w.isEnvironment(n, has) {
		w.skip(n, Dependencies)
		return
	}
	// If a folder's ignore files cannot be read, skip the folder, or the walk would index what they keep private.
	n.rules, err = n.rules.enter(n.path, len(n.names), has)
	if err != nil {
		w.fail(n, err)
		return
	}
	w.seen[n.real] = true

	for _, e := range entries {
		if w.ctx.Err() == nil {
			w.entry(n, e, entries)
		}
	}
}

// entry skips or takes one entry of a folder, or puts it off until the end of the walk if it is a symlink.
func (w *walker) entry(parent node, e fs.DirEntry, siblings contents) {
	name, isStub := placeholder.StandsFor(e.Name())
	// A stub stands for a file that is only in the cloud. During its download, both are there.
	if isInternal(name) || isStub && siblings.hasEntry(name) {
		return
	}
	n := parent.child(name, e.IsDir())
	isLink := userpath.IsLink(e)
	isOutOfScope := w.opts.Only != nil && !w.aboveOnly[n.path] && !w.only.Holds(n.path)
	if isOutOfScope || !isLink && w.isNested(n) {
		return
	}
	if isLink {
		n.dir = userpath.IsFolder(n.path)
	}

	reason := w.whySkipped(&n)
	switch {
	case reason != "":
		w.skip(n, reason)
	case isStub:
		w.skip(n, InCloud)
	case isLink:
		w.links = append(w.links, n)
	default:
		w.take(n, e.Info)
	}
}

func (w *walker) isNested(n node) bool { return w.opts.Nested != nil && w.opts.Nested(n.real) }

// whySkipped applies the rules to a file or folder, in order. It returns the reason of the first rule that skips it, or
// "" if none does. It also notes in a folder's node what the folder's contents inherit.
func (w *walker) whySkipped(n *node) string {
	// Some folders are never entered, such as the database itself.
	closed := w.opts.Closed[n.real]
	if closed != "" {
		return closed
	}
	// Next come --exclude, and then .anoleignore and git's ignore files.
	path := w.relative(*n)
	if w.exclude.match(path, n.dir) {
		return Excluded
	}
	reason, inside := n.rules.ignore(n.names, n.dir)
	if reason != "" {
		return reason
	}
	n.rules = inside
	// Hidden, generated and secret files are skipped, unless --include asks for them by name.
	reason = unwanted(n.path, n.dir)
	if reason != "" && !w.include.asksFor(path) {
		return reason
	}
	// Last comes --include. A folder that it does not match is still entered if something in it might match.
	n.included = n.included || w.include.match(path, n.dir)
	if !n.included && (!n.dir || !w.include.mayMatchBelow(path)) {
		return NotIncluded
	}
	return ""
}

// reach returns the reason why a walk from a folder would not take the path with the given names, if there is one.
func (w *walker) reach(n node, names []string, dir bool) (reason string, err error) {
	for i, name := range names {
		n.rules, err = n.rules.enter(n.path, len(n.names), mayHave)
		if err != nil {
			return "", err
		}
		n = n.child(name, dir || i < len(names)-1)
		has := func(name string) bool { return exists(filepath.Join(n.path, name)) }
		switch {
		case isInternal(name):
			return Hidden, nil
		case w.isNested(n):
			return Duplicate, nil
		case w.isEnvironment(n, has):
			return Dependencies, nil
		}
		reason := w.whySkipped(&n)
		if reason != "" {
			return reason, nil
		}
	}
	return "", nil
}

// isPlaceholder is a variable because a test cannot make a real one: only a sync client's driver can.
var isPlaceholder = placeholder.IsListed

// take visits a file or enters a folder that no rule keeps out.
func (w *walker) take(n node, stat func() (fs.FileInfo, error)) {
	if w.seen[n.real] {
		w.skip(n, Duplicate)
		return
	}
	info, err := stat()
	switch {
	case errors.Is(err, fs.ErrNotExist): // It was deleted after its folder was listed.
	case err != nil:
		w.fail(n, err)
	case isPlaceholder(info):
		w.skip(n, InCloud)
	case n.dir:
		w.folder(n)
	case !userpath.IsFile(info):
		w.skip(n, NotRegular)
	default:
		w.seen[n.real] = true
		w.visit(Entry{Path: n.path, Info: info, Named: w.include.namesFile(w.relative(n))})
	}
}

// isInternal reports whether a name belongs to git or to anole itself.
func isInternal(name string) bool { return name == ".git" || name == ".anole" }

// isEnvironment knows a Python or conda environment by its contents, because
// names such as "env" are also given to ordinary folders.
func (w *walker) isEnvironment(n node, has func(name string) bool) bool {
	isRoot := len(n.names) == len(w.root.names)
	return !isRoot && (has("pyvenv.cfg") || has("conda-meta")) && !w.include.asksFor(w.relative(n))
}
