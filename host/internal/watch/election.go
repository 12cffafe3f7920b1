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
	// patience is how long a leader may be silent before the others watch for themselves.
	patience = 6 * time.Second
)

// An Election chooses one of the processes that would watch the same paths.
//
// The leader holds a file lock, which the system releases when it exits. A process that is suspended keeps its locks,
// so the leader also touches the file as a heartbeat. Having several leaders costs only time, because the database's
// lease keeps them from indexing a file twice.
type Election struct {
	name string
	lock *flock.Flock
	// beat is the last heartbeat that this process has seen, and heard is when it saw it, by its own clock.
	beat, heard time.Time
	stop        chan struct{}
}

// NewElection returns the election with a name, which must suit a file.
func NewElection(name string) *Election { return &Election{name: name} }

// Win reports whether this process is to watch. It does not wait, and is not to be called again once it has said so.
func (e *Election) Win() bool {
	if e.lock == nil {
		dir, err := cachedir.Path("watch")
		if err != nil {
			return true
		}
		e.lock = flock.New(filepath.Join(dir, e.name+".lock"))
		e.heard = time.Now()
	}
	won, err := e.lock.TryLock()
	if won {
		e.stop = make(chan struct{})
		go keepBeating(e.lock.Path(), e.stop)
	}
	return won || err != nil || e.isLeaderSilent()
}

func (e *Election) isLeaderSilent() bool {
	if info, err := os.Stat(e.lock.Path()); err == nil && !info.ModTime().Equal(e.beat) {
		e.beat, e.heard = info.ModTime(), time.Now()
	}
	return time.Since(e.heard) > patience
}

func keepBeating(path string, stop <-chan struct{}) {
	ticks := time.NewTicker(heartbeat)
	defer ticks.Stop()
	for {
		select {
		case now := <-ticks.C:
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
	e.lock, e.stop = nil, nil
}
