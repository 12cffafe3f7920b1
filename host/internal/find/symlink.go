package find

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// followLinks settles the symlinks that the walk put aside, and those that it
// meets behind them. It ends because no folder is entered twice.
func (w *walker) followLinks() error {
	for len(w.links) > 0 {
		n := w.links[0]
		w.links = w.links[1:]
		if err := w.ctx.Err(); err != nil {
			return err
		}
		if err := w.link(n); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) link(n node) error {
	info, err := os.Stat(n.path)
	if err == nil {
		n.real, err = filepath.EvalSymlinks(n.path)
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return w.fail(n, err)
	case err != nil:
		return w.skip(n, BrokenLink)
	}
	// A junction is left unresolved, so where it leads cannot be checked.
	if target, err := os.Lstat(n.real); err != nil || target.Mode()&fs.ModeIrregular != 0 && n.dir {
		return w.skip(n, NotRegular)
	}

	names, inside := within(w.root.real, n.real)
	_, holdsRoot := within(n.real, w.root.real)
	switch {
	case !inside && (w.opts.Follow == nil || !w.opts.Follow(n.real)):
		return w.skip(n, LeavesRoot)
	case w.seen[n.real] || holdsRoot:
		return w.skip(n, Duplicate)
	case inside && !w.admits(names, n.dir) && !w.include.name(w.relative(n)):
		return w.skip(n, LinksToSkipped)
	}
	return w.take(n, func() (fs.FileInfo, error) { return info, nil })
}

// admits reports whether the walk would reach a path in the root if there were
// no Include globs. A link must not bring back what is hidden or ignored.
func (w *walker) admits(names []string, dir bool) bool {
	n := w.root
	n.included = true
	for i, name := range names {
		var err error
		n.rules, err = n.rules.enter(n.path, len(n.names), mayHave)
		n = n.child(name, dir || i < len(names)-1)
		if err != nil || isInternal(name) || w.judge(&n) != "" {
			return false
		}
	}
	return true
}

// within returns the names that lead from dir down to path, if path is under it.
func within(dir, path string) (names []string, ok bool) {
	rel, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(rel) {
		return nil, false
	}
	if rel == "." {
		return nil, true
	}
	return strings.Split(rel, string(filepath.Separator)), true
}
