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
func (w *walker) followLinks() {
	for len(w.links) > 0 && w.ctx.Err() == nil {
		n := w.links[0]
		w.links = w.links[1:]
		w.follow(n)
	}
}

// follow takes what a symlink leads to, unless the link is broken or must not be followed.
func (w *walker) follow(n node) {
	linkPath := n.real
	info, err := os.Stat(n.path)
	if err == nil {
		n.real, err = userpath.Resolve(n.path)
	}
	var reason string
	// Windows mounts a disk with a junction, which resolves to itself if it is that disk's only name.
	if err == nil && n.real != linkPath {
		reason = w.whyNotFollowed(n)
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		w.fail(n, err)
	case err != nil:
		w.skip(n, BrokenLink)
	case reason != "":
		w.skip(n, reason)
	default:
		w.take(n, func() (fs.FileInfo, error) { return info, nil })
	}
}

// whyNotFollowed returns the reason for not following a link, or "". A link must not leave the root, nor bring back
// what is hidden or ignored, but it may reach what is merely not included.
func (w *walker) whyNotFollowed(link node) string {
	target, inside := within(w.root.real, link.real)
	switch {
	case !inside:
		return LeavesRoot
	case w.seen[link.real] || len(target) == 0:
		return Duplicate
	}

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
