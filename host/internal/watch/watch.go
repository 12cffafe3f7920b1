// Package watch says what has changed under some folders.
//
// Begin with [Watcher]. It gets the system's events through a notifier, of which there is one for Linux and one for
// Windows, and polls elsewhere. An [Election] chooses one of several processes that would watch the same paths.
package watch

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/anole/anole/host/internal/placeholder"
	"github.com/anole/anole/internal/userpath"
)

const (
	// An editor's save is several events, so changes are gathered until there has been none for quietPeriod, or for
	// maxGathering in all.
	quietPeriod  = 100 * time.Millisecond
	maxGathering = 700 * time.Millisecond
	// pollInterval is the least time between two polls.
	pollInterval = 500 * time.Millisecond
	// maxChanges is how many changed paths are kept apart. With more, all the roots count as changed.
	maxChanges = 5000
)

// Watcher gathers changes. The system reports them for the folders given to
// Add; where it cannot, or has no watches left, the watcher polls those folders instead.
type Watcher struct {
	roots []string
	warn  func(cause error)
	wake  chan struct{}

	mu sync.Mutex
	// events is nil while polling.
	events notifier
	// folders are the watched ones, each with its last listing if it has been polled.
	folders map[string]listing
	changed userpath.Set
	// rootInfo has each root as the last poll found it, or nil if it was missing.
	rootInfo map[string]fs.FileInfo
	// rules has the ignore files that lie in no watched folder, as they were last seen.
	rules map[string]stamp
	// nextPoll is when to poll again.
	nextPoll time.Time
}

// New returns a watcher of files and folders. It calls warn if it has to fall back on polling.
func New(roots []string, poll bool, warn func(cause error)) *Watcher {
	w := &Watcher{
		roots: roots, warn: warn, wake: make(chan struct{}, 1),
		folders: map[string]listing{}, changed: userpath.Set{}, rootInfo: map[string]fs.FileInfo{},
		rules: map[string]stamp{}, nextPoll: time.Now().Add(pollInterval),
	}
	for _, root := range roots {
		w.rootInfo[root], _ = identify(root)
	}
	if poll {
		return w
	}
	var err error
	w.events, err = newNotifier(w)
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		warn(err)
	}
	return w
}

// Close releases the system's watches.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopEvents()
}

func (w *Watcher) stopEvents() {
	if w.events != nil {
		w.events.close()
		w.events = nil
	}
}

// Add watches a folder, but not its subfolders. Calling it before the folder is listed leaves no gap.
func (w *Watcher) Add(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, known := w.folders[dir]; known {
		return
	}
	if w.events == nil {
		w.folders[dir] = list(dir)
		return
	}
	err := w.events.add(dir)
	switch {
	case err == nil:
		w.folders[dir] = nil
	case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission):
		w.warn(err)
		w.stopEvents()
		// Events may have been lost, so the first poll takes everything for new.
		w.folders[dir] = nil
	}
}

// AddRules watches an ignore file, which need not exist. A change to it counts as a change to all the roots.
func (w *Watcher) AddRules(file string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, inWatchedFolder := w.folders[filepath.Dir(file)]
	_, known := w.rules[file]
	if !known && !inWatchedFolder {
		w.rules[file] = stampAt(file)
	}
}

// onChange is told by the notifier of a change at a path.
func (w *Watcher) onChange(path string, what change) {
	w.mu.Lock()
	_, isFolder := w.folders[path]
	_, isInFolder := w.folders[filepath.Dir(path)]
	w.mu.Unlock()

	switch {
	case !isFolder && !isInFolder:
		// A recursive watch also tells of folders that are skipped, such as node_modules and the database.
	case what == vanished:
		w.noteGone(path)
	case what == appeared || !isFolder:
		w.note(path)
	}
}

// onOverflow is told by the notifier that some changes could not be reported.
func (w *Watcher) onOverflow() { w.noteGone(w.roots...) }

// noteGone is [Watcher.note] for paths that may have been removed or replaced. It stops watching the folders under
// them, since a watch follows a folder that moves, and would go on reporting under the old name.
func (w *Watcher) noteGone(paths ...string) {
	w.mu.Lock()
	for _, path := range paths {
		if _, isFolder := w.folders[path]; !isFolder {
			continue
		}
		for dir := range w.folders {
			if !userpath.Within(path, dir) {
				continue
			}
			delete(w.folders, dir)
			if w.events != nil {
				w.events.remove(dir)
			}
		}
	}
	w.mu.Unlock()
	w.note(paths...)
}

// note adds some paths to the changes, and wakes [Watcher.Next].
func (w *Watcher) note(paths ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, path := range paths {
		name, _ := placeholder.StandsFor(filepath.Base(path))
		path = filepath.Join(filepath.Dir(path), name)
		switch name {
		case ".git", ".anole":
			continue
		case ".gitignore", ".anoleignore":
			// New rules may affect everything in their folder.
			path = filepath.Dir(path)
		}

		w.changed[path] = true
		if len(w.changed) > maxChanges+len(w.roots) {
			w.changed = userpath.NewSet(w.roots...)
		}
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// Next waits for changes, and returns their paths in order, with none under another.
// It returns none if the context ends first.
func (w *Watcher) Next(ctx context.Context) []string {
	for {
		w.pollIfDue()
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Until(w.nextPoll)):
		case <-w.wake:
			w.awaitQuiet()
			paths := w.Take()
			if len(paths) > 0 {
				return paths
			}
		}
	}
}

// awaitQuiet waits until a burst of changes has ended.
func (w *Watcher) awaitQuiet() {
	end := time.Now().Add(maxGathering)
	for time.Now().Before(end) {
		select {
		case <-w.wake:
		case <-time.After(quietPeriod):
			return
		}
	}
}

// Pending reports whether anything has changed. It does not wait, and must not be called during Next.
func (w *Watcher) Pending() bool {
	w.pollIfDue()
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.changed) > 0
}

// Take returns the changes so far, as Next does, and forgets them.
func (w *Watcher) Take() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer clear(w.changed)
	hasChangedParent := func(path string) bool {
		parent := filepath.Dir(path)
		return parent != path && w.changed.Holds(parent)
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.changed)), hasChangedParent)
}
