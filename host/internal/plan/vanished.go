package plan

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/source"
	"github.com/anole/anole/internal/backend"
)

// massRemoval is how many files must vanish from an emptied root for that to look like a disk that is not mounted.
const massRemoval = 10

// looksUnmounted reports whether a root has lost all its files at once, and so many that they will probably be back.
func looksUnmounted(root *source.Root, vanished []*backend.File, s Settings) bool {
	indexedHere := 0
	for _, old := range vanished {
		if s.Home.Has(old) && len(old.Keys) > 0 {
			indexedHere++
		}
	}
	return root.Emptied && indexedHere >= massRemoval
}

// decideVanished returns the action for a record whose item is no longer listed.
func decideVanished(l *source.Listing, root *source.Root, old *backend.File, isMassRemoval bool, s Settings) Action {
	if !s.Home.Has(old) {
		action := Action{Kind: Keep, Old: old}
		twin := slices.IndexFunc(old.Origins, s.Home.IsSameFolder)
		if twin >= 0 {
			action.Advice = fmt.Sprintf("some files under %s are not here, and were kept because they came from %s; "+
				"if that was this machine, give it one name with ANOLE_WRITER", root.Name, old.Origins[twin])
		}
		return action
	}

	emptied := root.Name
	if !isMassRemoval {
		mountPoint, found := unmountedAbove(l, old)
		if !found {
			return remove(old, s)
		}
		emptied = s.Home.Path(mountPoint)
	}
	advice := fmt.Sprintf("%s is empty, as if a disk were not mounted, so its documents were kept. "+
		"To remove them: anole delete %[1]s", emptied)
	return markUnreachable(old, "the file is missing and its folder is empty, as if a disk were not mounted", advice)
}

// unmountedAbove returns the folder above a record that looks like a mount point with nothing mounted:
// it is empty, and on another device than the file was.
func unmountedAbove(l *source.Listing, old *backend.File) (id string, found bool) {
	for folder := range foldersAbove(old.Source) {
		if device, isEmpty := l.EmptyFolders[folder]; isEmpty {
			return folder, old.Stamp.Device != 0 && device != old.Stamp.Device
		}
	}
	return "", false
}

// foldersAbove yields the IDs of the folders that hold an ID, the nearest first.
func foldersAbove(id string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folder := id
		for {
			slash := strings.LastIndexByte(folder, '/')
			if slash <= 0 {
				break
			}
			folder = folder[:slash]
			if !yield(folder) {
				return
			}
		}
		isRelative := !strings.HasPrefix(id, "/") && !strings.Contains(id, ":/")
		if isRelative {
			yield(".")
		}
	}
}
