package download

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/anole/anole/sdk"
)

// Lock gives one process at a time the right to download something. The system
// releases it if that process dies.
//
// While another holds it, Lock reports what watch returns, and gives up if that
// stands still for longer than the holder itself would wait: it may be suspended.
func Lock(path string, watch func() sdk.Progress, report Report) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o664))
	var last sdk.Progress
	for moved := time.Now(); time.Since(moved) < 3*Patience(); time.Sleep(50 * time.Millisecond) {
		switch locked, err := lock.TryLock(); {
		case err != nil:
			return nil, err
		case locked:
			return func() { _ = lock.Unlock() }, nil
		}
		if now := watch(); now != last {
			last, moved = now, time.Now()
			report(now)
		}
	}
	return nil, fmt.Errorf("another process holds %s and is making no progress", path)
}
