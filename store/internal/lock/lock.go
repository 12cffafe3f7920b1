// Package lock has fair locks between processes. They are the operating
// system's file locks, so a process that dies releases them.
package lock

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/anole/anole/internal/dirmode"
)

// ErrStuck says that a lock's holder has shown no sign of life for too long.
var ErrStuck = errors.New("the lock is held by a process that is not responding")

// Lock is a reader-writer lock named by a path.
//
// File locks have no queue, so a stream of readers could starve a writer. A
// second file is therefore a gate: whoever waits for the lock holds the gate,
// and everybody must pass the gate first.
type Lock struct {
	Path string
	// Patience is how long to wait for a holder that shows no sign of life. A
	// live exclusive holder is waited for until the context ends.
	Patience time.Duration
}

const (
	// heartbeat is how often an exclusive holder shows that it is alive.
	heartbeat = time.Second
	// The pause between two tries doubles from minPause to maxPause.
	minPause = 50 * time.Microsecond
	maxPause = 5 * time.Millisecond
	// noticeableWait is how long a wait lasts before the user is told of it.
	noticeableWait = 300 * time.Millisecond
)

func (l Lock) gatePath() string { return l.Path + ".gate" }

// pidPath is the file that has the exclusive holder's process id. Its time of modification is the heartbeat.
func (l Lock) pidPath() string { return l.Path + ".pid" }

// Shared takes the lock for reading.
func (l Lock) Shared(ctx context.Context) (release func(), err error) {
	return l.take(ctx, (*flock.Flock).TryRLock, nil)
}

// Exclusive takes the lock for writing. If it must wait for long enough that a
// user would notice, it calls waiting, if not nil, with the holder's process id.
func (l Lock) Exclusive(ctx context.Context, waiting func(pid int)) (release func(), err error) {
	unlock, err := l.take(ctx, (*flock.Flock).TryLock, waiting)
	if err != nil {
		return nil, err
	}
	return l.announce(unlock), nil
}

// Try is Exclusive without waiting. It returns nil if the lock is taken.
func (l Lock) Try() (release func(), err error) {
	f := file(l.Path)
	ok, err := f.TryLock()
	if !ok {
		return nil, err
	}
	return l.announce(func() { _ = f.Unlock() }), nil
}

// Wanted reports whether somebody is waiting at the gate.
func (l Lock) Wanted() bool {
	gate := file(l.gatePath())
	defer gate.Close()
	ok, err := gate.TryRLock()
	return !ok && err == nil
}

// file returns the lock on a file, which it creates with its folder's mode if it is missing.
func file(path string) *flock.Flock {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		// If this fails, another process was first, or taking the lock fails with the reason.
		created, err := dirmode.Of(filepath.Dir(path)).Create(path)
		if err == nil {
			_ = created.Close()
		}
	}
	return flock.New(path)
}

// take passes the gate, takes the lock with try, and returns the function that releases it. Patience is measured on
// this process's own clock, from the last heartbeat that it saw, so a laptop's sleep does not count.
func (l Lock) take(ctx context.Context, try func(*flock.Flock) (bool, error), waiting func(int)) (func(), error) {
	gate := file(l.gatePath())
	f := file(l.Path)
	defer gate.Close()

	start := time.Now()
	lastSeenAlive := start
	var lastBeat time.Time
	for pause := minPause; ; pause = min(2*pause, maxPause) {
		ok, err := gate.TryLock()
		if ok {
			ok, err = try(f)
		}
		if err != nil {
			return nil, err
		}
		if ok {
			return func() { _ = f.Unlock() }, nil
		}

		info, err := os.Stat(l.pidPath())
		if err == nil && !info.ModTime().Equal(lastBeat) {
			lastBeat = info.ModTime()
			lastSeenAlive = time.Now()
		}
		if time.Since(lastSeenAlive) > l.Patience {
			return nil, ErrStuck
		}
		if waiting != nil && time.Since(start) > noticeableWait {
			waiting(l.Holder())
			waiting = nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// announce shows waiters who holds the lock and that it is still running.
// Failing to is harmless: a waiter would give up early, with a clear error.
func (l Lock) announce(unlock func()) (release func()) {
	path := l.pidPath()
	_ = dirmode.Of(filepath.Dir(path)).WriteFile(path, []byte(strconv.Itoa(os.Getpid())))
	stop := make(chan struct{})
	go func() {
		tick := time.NewTicker(min(heartbeat, l.Patience/4))
		defer tick.Stop()
		for {
			select {
			case now := <-tick.C:
				_ = os.Chtimes(path, now, now)
			case <-stop:
				return
			}
		}
	}()
	return sync.OnceFunc(func() {
		close(stop)
		_ = os.Remove(path)
		unlock()
	})
}
