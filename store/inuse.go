package store

import (
	"context"
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Windows neither removes nor replaces a file that some process has open. A server therefore lets go of the segments
// that another process has replaced, without waiting for its next search, and that process waits for it to do so.

const openFilesStay = runtime.GOOS == "windows"

const (
	// releaseEvery is how often a process that has segments open looks whether they are still the store's.
	releaseEvery = 500 * time.Millisecond
	// inUsePatience also covers a virus scanner, which opens each new file for a moment.
	inUsePatience = 5 * time.Second
	inUsePause    = 20 * time.Millisecond
)

// retryWhileInUse repeats a removal or a rename for a while, if it fails because a file is open.
func retryWhileInUse(change func() error) error {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	deadline := time.Now().Add(inUsePatience)
	for {
		err := change()
		isInUse := openFilesStay && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
		if !isInUse || time.Now().After(deadline) {
			return err
		}
		time.Sleep(inUsePause)
	}
}

// startReleasing starts releaseReplaced on Windows, unless it runs already. The caller holds the cache's lock.
func (d *db) startReleasing() {
	if openFilesStay && !d.segments.isReleasing {
		d.segments.isReleasing = true
		go d.releaseReplaced()
	}
}

// releaseReplaced closes the segments that the store no longer names, until none is open.
func (d *db) releaseReplaced() {
	var checked time.Time
	for {
		time.Sleep(releaseEvery)
		if !d.segments.keepReleasing() {
			return
		}
		info, err := os.Stat(d.file)
		if err != nil {
			d.segments.closeUnlisted(nil)
			continue
		}
		if info.ModTime().Equal(checked) {
			continue
		}
		s, err := d.current(context.Background())
		if err == nil {
			checked = info.ModTime()
			d.segments.closeUnlisted(s.Segments)
		}
	}
}

// keepReleasing reports whether any segment is open. If none is, the next to be opened starts the releasing again.
func (c *segmentCache) keepReleasing() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.isReleasing = len(c.open) > 0
	return c.isReleasing
}
