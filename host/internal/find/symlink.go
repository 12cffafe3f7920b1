package find

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/anole/anole/internal/userpath"
)

// followLinks handles the symlinks that the walk has deferred, and any more that it finds behind them.
// It ends because no folder is entered twice.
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

// link follows a symlink, unless it leaves the root or leads to something that is already covered or skipped.
func (w *walker) link(n node) error {
	linkPath := n.real
	info, err := os.Stat(n.path)
	if err == nil {
		n.real, err = userpath.Resolve(n.path)
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return w.fail(n, err)
	case err != nil:
		return w.skip(n, BrokenLink)
	}
	// Windows mounts a disk with a junction, which resolves to itself if it is that disk's only name.
	if n.real == linkPath {
		return w.take(n, func() (fs.FileInfo, error) { return info, nil })
	}

	names, inside := within(w.root.real, n.real)
	_, holdsRoot := within(n.real, w.root.real)
	switch {
	case !inside && (w.opts.Follow == nil || !w.opts.Follow(n.real)):
		return w.skip(n, LeavesRoot)
	case w.seen[n.real] || holdsRoot:
		return w.skip(n, Duplicate)
	}
	if inside {
		reason := w.judgeTarget(n, names)
		if reason != "" {
			return w.skip(n, reason)
		}
	}
	return w.take(n, func() (fs.FileInfo, error) { return info, nil })
}

// judgeTarget returns the reason for not following a link to a path in the root. A link must not bring back what is
// hidden or ignored, but it may reach what is merely not included.
func (w *walker) judgeTarget(link node, target []string) string {
	reason, err := w.reach(w.root, target, link.dir)
	if err == nil && reason == "" {
		return Duplicate
	}
	if reason == NotIncluded {
		allIncluded := w.root
		allIncluded.included = true
		reason, err = w.reach(allIncluded, target, link.dir)
	}
	if reason == Duplicate {
		return Duplicate
	}
	if (err != nil || reason != "") && !w.include.namesFile(w.relative(link)) {
		return LinksToSkipped
	}
	return ""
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
