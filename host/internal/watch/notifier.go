package watch

// A notifier passes on the system's reports of changes in some folders. Its methods are called under the watcher's
// lock, so they must not wait for a call of [Watcher.onChange] or [Watcher.onOverflow].
type notifier interface {
	// add makes it report changes to a folder's entries. It may report those in other folders too.
	add(dir string) error
	// remove is told of a folder that has gone from its place.
	remove(dir string)
	close()
}

type change int

const (
	// appeared is for what was created, or moved to a path.
	appeared change = iota
	// vanished is for what was removed, or moved away.
	vanished
	// written is for a file that was changed. For a folder, it only repeats the reports about its entries.
	written
)
