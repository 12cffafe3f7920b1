package watch

import "github.com/fsnotify/fsnotify"

// inotify has a watch for each folder.
type inotify struct{ events *fsnotify.Watcher }

func newNotifier(w *Watcher) (notifier, error) {
	events, err := fsnotify.NewBufferedWatcher(1024)
	if err != nil {
		return nil, err
	}
	n := inotify{events}
	go n.receive(w)
	return n, nil
}

func (n inotify) add(dir string) error { return n.events.Add(dir) }

func (n inotify) remove(dir string) {
	_ = n.events.Remove(dir) // The system may have dropped it already.
}

// close does not wait, because fsnotify's Close waits for receive, which may be waiting for the watcher's lock.
func (n inotify) close() { go n.events.Close() }

func (n inotify) receive(w *Watcher) {
	for {
		select {
		case e, open := <-n.events.Events:
			if !open {
				return
			}
			w.onChange(e.Name, changeOf(e))
		case _, open := <-n.events.Errors:
			if !open {
				return
			}
			w.onOverflow()
		}
	}
}

func changeOf(e fsnotify.Event) change {
	switch {
	case e.Has(fsnotify.Remove | fsnotify.Rename):
		return vanished
	case e.Has(fsnotify.Write):
		return written
	}
	// A folder whose mode has changed needs a look, just as a new one does.
	return appeared
}
