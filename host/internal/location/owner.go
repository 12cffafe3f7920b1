package location

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/anole/anole/internal/userpath"
)

// A database beside its files goes wherever their folder goes. A detached one needs two records for that:
//
//   - DATA/anole/synced-ids/ID has the path at which the folder with that [folderID] was last seen.
//   - .anole.owner, beside the database, has the ids of its folder and of the database itself.
//
// Where they cannot be written or a disk gives no ids, a database simply belongs to its path.

func (h Home) isDetached() bool { return !h.Shared() && filepath.Dir(h.name) != h.base }

func (h Home) ownerFile() string { return h.name + ".owner" }

// orphanPath returns the name that the database of the folder with an id has while another folder has taken its path.
func (h Home) orphanPath(id string) string { return h.name + "@" + id }

// recordOwner writes both records for a detached database.
func (h Home) recordOwner() {
	if !h.isDetached() {
		return
	}
	id := folderID(h.base)
	records := dataFolder("synced-ids")
	if id == "" || os.MkdirAll(records, 0o700) != nil {
		return
	}
	writeIfChanged(filepath.Join(records, id), h.base)
	writeIfChanged(h.ownerFile(), id+" "+folderID(h.name))
}

// RecordIfNew lets a detached database that this process has made follow its folder, whatever command made it.
func (h Home) RecordIfNew() {
	if !h.isDetached() || !userpath.IsFolder(h.name) {
		return
	}
	_, isRecorded := h.owner()
	if !isRecorded {
		h.recordOwner()
	}
}

// owner returns the id of the folder that the database is recorded for. A record does not count if the database has
// another id by now, because it was then made anew or restored from a backup, as its folder most likely was too.
func (h Home) owner() (id string, isRecorded bool) {
	record, _ := os.ReadFile(h.ownerFile()) // A missing record is an empty one.
	id, database, isWhole := strings.Cut(string(record), " ")
	return id, isWhole && database == folderID(h.name)
}

func writeIfChanged(file, text string) {
	stored, _ := os.ReadFile(file) // A record that is missing differs too.
	if string(stored) != text {
		_ = os.WriteFile(file, []byte(text), 0o600)
	}
}

// recordedPath returns where the folder with an id was last seen, or "".
func recordedPath(id string) string {
	if id == "" {
		return ""
	}
	path, _ := os.ReadFile(filepath.Join(dataFolder("synced-ids"), id))
	return string(path)
}

// renameIfOrphaned keeps a new folder from getting the documents of one that had its path before.
// The database is not removed, since that folder may only have been moved.
func (h Home) renameIfOrphaned() {
	owner, isRecorded := h.owner()
	if !isRecorded {
		return
	}
	present := folderID(h.base)
	// Only the times are compared, because a virtual drive may number its folders anew each time that it is mounted.
	if present != "" && birthIn(present) != birthIn(owner) {
		_ = os.Rename(h.name, h.orphanPath(owner)) // Another process may have been quicker.
	}
}

// birthIn returns the last part of a [folderID], which is when the folder was made.
func birthIn(id string) string { return id[strings.LastIndex(id, "-")+1:] }

// followMove brings a database along if its folder has been moved or renamed.
func followMove(top string, to Home) {
	id := folderID(to.base)
	former := recordedPath(id)
	if former == "" {
		return
	}
	left := detached(top, former)
	from := left.orphanPath(id)
	if !userpath.IsFolder(from) {
		// The database stays if it serves the folder that is there now, which may be this one under a second mount.
		if recordedPath(folderID(former)) == former {
			return
		}
		from = left.name
	}
	if userpath.IsFolder(from) && os.MkdirAll(filepath.Dir(to.name), 0o700) == nil {
		_ = os.Rename(from, to.name) // Another process may have been quicker.
	}
}
