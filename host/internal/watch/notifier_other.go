//go:build !linux && !windows

package watch

import "errors"

// newNotifier has none to offer on macOS and the BSDs. Their kqueue takes a descriptor for each file, which would leave
// none for the database, and the FSEvents of macOS cannot be reached without cgo.
func newNotifier(*Watcher) (notifier, error) { return nil, errors.ErrUnsupported }
