package watch

import (
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/anole/anole/internal/cachedir"
)

const (
	heartbeat = time.Second
	// maxSilence is how long a leader may be silent before the others watch for themselves.
	maxSilence = 6 * time.Second
)

// An Election chooses one of the processes that would watch the same paths.
//
// The leader holds a file lock, which the system releases when it exits. A process that is suspended keeps its locks,
// so the leader also touches the file as a heartbeat. Having several leaders costs only time, because the database's
// lease keeps them from indexing a file twice.
type Election struct {
	name string
	lock *flock.Flock
	// beat is the last heartbeat that this process has seen. beatSeen is when it saw it, by its own clock, since the
	// file's may differ.
	beat, beatSeen time.Time
	stop           chan struct{}
}

// NewElection returns the election with a name, which must be valid as a file's name.
func NewElection(name string) *Election { return &Election{name: name} }

// Win reports whether this process is to watch, and does not wait. It must not be called again once it has returned
// true. If the lock cannot be used at all, every process wins.
func (e *Election) Win() bool {
	if e.lock == nil {
		dir, err := cachedir.Path("watch")
		if err != nil {
			return true
		}
		e.lock = flock.New(filepath.Join(dir, e.name+".lock"))
		e.beatSeen = time.Now()
	}
	won, err := e.lock.TryLock()
	if won {
		e.stop = make(chan struct{})
		go keepBeating(e.lock.Path(), e.stop)
	}
	return won || err != nil || e.isLeaderSilent()
}

func (e *Election) isLeaderSilent() bool {
	info, err := os.Stat(e.lock.Path())
	if err == nil && !info.ModTime().Equal(e.beat) {
		e.beat = info.ModTime()
		e.beatSeen = time.Now()
	}
	return time.Since(e.beatSeen) > maxSilence
}

func keepBeating(path string, stop <-chan struct{}) {
	for {
		select {
		case now := <-time.After(heartbeat):
			_ = os.Chtimes(path, now, now) // If this fails, the others only watch as well.
		case <-stop:
			return
		}
	}
}

// Resign lets another process win.
func (e *Election) Resign() {
	if e.stop != nil {
		close(e.stop)
	}
	if e.lock != nil {
		_ = e.lock.Close() // The system releases it anyway.
	}
	e.lock = nil
	e.stop = nil
}
