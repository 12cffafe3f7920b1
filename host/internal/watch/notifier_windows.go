package watch

import (
	"io/fs"
	"os"

	"github.com/anole/anole/internal/userpath"
)

// trees has one recursive watch for each outermost folder, by path. A watch on every folder would keep the user from
// renaming any that has a subfolder, because Windows does not move a folder in which something is open.
type trees struct {
	watcher *Watcher
	byTop   map[string]tree
}

type tree struct {
	// top is the folder as it was when the watch began.
	top  fs.FileInfo
	stop func()
}

func newNotifier(w *Watcher) (notifier, error) { return &trees{w, map[string]tree{}}, nil }

func (t *trees) add(dir string) error {
	top := dir
	for above := range userpath.Upwards(dir) {
		if _, found := t.byTop[above]; found {
			top = above
		}
	}
	now, err := identify(top)
	if err != nil {
		return err
	}
	// A watch moves with its folder, so another folder that has taken the name needs a new one.
	running, found := t.byTop[top]
	if found && os.SameFile(running.top, now) {
		return nil
	}
	stop, err := watchTree(top, t.watcher)
	if err != nil {
		return err
	}
	for inner := range t.byTop {
		if userpath.Within(top, inner) {
			t.remove(inner)
		}
	}
	t.byTop[top] = tree{now, stop}
	return nil
}

func (t *trees) remove(dir string) {
	if running, found := t.byTop[dir]; found {
		running.stop()
		delete(t.byTop, dir)
	}
}

func (t *trees) close() {
	for top := range t.byTop {
		t.remove(top)
	}
}
