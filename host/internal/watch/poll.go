package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/anole/anole/host/internal/placeholder"
)

// listing is what a folder held at the last poll, by name.
type listing map[string]stamp

type stamp struct {
	size, modified int64
	mode           fs.FileMode
	// inCloud is all that changes when a placeholder is downloaded.
	inCloud bool
}

// stampOf leaves out the size and time of a folder, because the folder's own listing shows what has changed in it.
func stampOf(info fs.FileInfo) stamp {
	s := stamp{mode: info.Mode(), inCloud: placeholder.Is(info)}
	if !info.IsDir() {
		s.size = info.Size()
		s.modified = info.ModTime().UnixNano()
	}
	return s
}

// identify is [os.Stat] for a later [os.SameFile]. On Windows, SameFile looks up a file's identity by its path at the
// first comparison, when another file may already have that path. So the first comparison is made at once.
func identify(path string) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	if err == nil {
		os.SameFile(info, info)
	}
	return info, err
}

func list(dir string) listing {
	l := listing{}
	if placeholder.IsAt(dir) {
		return l
	}
	entries, _ := os.ReadDir(dir) // The ingest reports a folder that cannot be listed.
	for _, e := range entries {
		info, err := e.Info()
		if err == nil {
			l[e.Name()] = stampOf(info)
		}
	}
	return l
}

// stampAt returns the zero stamp for a file that is not there.
func stampAt(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stampOf(info)
}

// pollIfDue polls so seldom that it takes at most a tenth of a core.
func (w *Watcher) pollIfDue() {
	start := time.Now()
	if start.Before(w.nextPoll) {
		return
	}
	w.pollRules()
	w.pollRoots()
	w.pollFolders()
	w.nextPoll = time.Now().Add(max(pollInterval, 10*time.Since(start)))
}

func (w *Watcher) pollRules() {
	w.mu.Lock()
	changed := false
	for file, was := range w.rules {
		w.rules[file] = stampAt(file)
		changed = changed || w.rules[file] != was
	}
	w.mu.Unlock()
	if changed {
		w.note(w.roots...)
	}
}

// pollRoots notices a root that has appeared, gone or been replaced. No event tells of that, because the folder around
// a root is not watched.
func (w *Watcher) pollRoots() {
	for root, was := range w.rootInfo {
		now, _ := identify(root)
		isStillMissing := was == nil && now == nil
		isSame := was != nil && now != nil && os.SameFile(was, now) && stampOf(was) == stampOf(now)
		if !isStillMissing && !isSame {
			w.rootInfo[root] = now
			w.noteGone(root)
		}
	}
}

// pollFolders compares every watched folder with its last listing, unless the system reports changes.
func (w *Watcher) pollFolders() {
	w.mu.Lock()
	var folders map[string]listing
	if w.events == nil {
		folders = maps.Clone(w.folders)
	}
	w.mu.Unlock()

	for dir, was := range folders {
		now := list(dir)
		if was != nil && maps.Equal(was, now) {
			continue
		}
		w.mu.Lock()
		if _, isStillWatched := w.folders[dir]; isStillWatched {
			w.folders[dir] = now
		}
		w.mu.Unlock()
		w.noteDifferences(dir, was, now)
	}
}

// noteDifferences notes the entries in which two listings of a folder differ. Without the first, anything may have.
func (w *Watcher) noteDifferences(dir string, was, now listing) {
	if was == nil {
		w.note(dir)
		return
	}
	for name := range was {
		if _, exists := now[name]; !exists {
			w.noteGone(filepath.Join(dir, name))
		}
	}
	for name, stamp := range now {
		old, existed := was[name]
		if !existed || old != stamp {
			w.note(filepath.Join(dir, name))
		}
	}
}
