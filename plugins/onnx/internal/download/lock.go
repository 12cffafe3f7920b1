package download

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/anole/anole/sdk"
)

const lockPollInterval = 50 * time.Millisecond

// Lock gives one process at a time the right to download something. The system releases it if that process dies.
//
// While another process holds the lock, Lock reports the progress that watch returns. It gives up if that stands still
// for longer than the holder itself would wait, since the holder may be suspended.
func Lock(path string, watch func() sdk.Progress, report Report) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o664))
	var last sdk.Progress
	lastChange := time.Now()
	for time.Since(lastChange) < 3*StallTimeout() {
		isLocked, err := lock.TryLock()
		if err != nil {
			return nil, err
		}
		if isLocked {
			return func() { _ = lock.Unlock() }, nil
		}
		progress := watch()
		if progress != last {
			last = progress
			lastChange = time.Now()
			report(progress)
		}
		time.Sleep(lockPollInterval)
	}
	return nil, fmt.Errorf("another process holds %s and is making no progress", path)
}
