package main

import (
	"fmt"
	"maps"
	"os"
	"syscall"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

const roomyDisk = "size=64m"

// mountDisk puts the database on a file system of its own. It reports whether this user may do that.
func (w *workspace) mountDisk() bool {
	database := w.path(".anole")
	must(w, os.Mkdir(database, 0o777))
	if syscall.Mount("tmpfs", database, "tmpfs", 0, roomyDisk) != nil {
		return false
	}
	w.Cleanup(func() { must(w, syscall.Unmount(database, syscall.MNT_DETACH)) })
	return true
}

func (w *workspace) remountDisk(flags uintptr, options string) {
	must(w, syscall.Mount("", w.path(".anole"), "", syscall.MS_REMOUNT|flags, options))
}

// shrinkDisk leaves only some kilobytes free.
func (w *workspace) shrinkDisk(freeKB int64) {
	var disk syscall.Statfs_t
	must(w, syscall.Statfs(w.path(".anole"), &disk))
	used := int64(disk.Blocks-disk.Bfree) * disk.Bsize
	w.remountDisk(0, fmt.Sprintf("size=%d", used+freeKB<<10))
}

func TestFullDiskLosesNothing(t *testing.T) {
	t.Parallel()
	testenv.OnlyInCI(t, isAStressTest)
	w := newWorkspace(t, nil)
	isMounted := w.mountDisk()
	n := indexedNotebook(w, 60)
	refusals := 0
	for i, freeKB := range []int64{0, 0, 16, 64, 128, 200, 400, 600} {
		name := []string{"sync", "rebuild"}[i%2]
		when := fmt.Sprintf("%s with %d KB", name, freeKB)
		before := maps.Clone(n.texts)
		n.change(30)

		cmd := n.command(name)
		if isMounted {
			n.shrinkDisk(freeKB)
		} else {
			// A limit on the size of a file, in blocks of 512 bytes, stands in for a full disk.
			cmd = n.program("sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, 2*freeKB+8), "sh", binary, name)
		}
		failure := attempt(t, cmd, nil)
		if failure.Code == fault.DiskFull {
			refusals++
		} else if failure.Code != "" {
			t.Fatalf("%s: %+v", when, failure)
		}
		n.checkNothingLost(when, before)
		n.search("oak")

		if isMounted {
			n.remountDisk(0, roomyDisk)
		}
		n.run(name)
		n.checkUpToDate()
	}
	if refusals < 2 {
		t.Errorf("the disk was full only %d times", refusals)
	}
}

func TestReadOnlyDatabaseIsSearchedAndExported(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	isMounted := w.mountDisk()
	n := indexedNotebook(w, 10)
	switch {
	case isMounted:
		n.remountDisk(syscall.MS_RDONLY, "")
	case os.Geteuid() == 0:
		t.Skip("root can write anywhere, and may not mount here")
	default:
		n.tool("chmod", "-R", "a-w", ".anole")
		defer n.tool("chmod", "-R", "u+w", ".anole")
	}

	n.write("notes/new.txt", "oak")
	n.failsWith(fault.DatabaseReadOnly, "sync")
	n.failsWith(fault.DatabaseReadOnly, "rebuild")
	n.failsWith(fault.DatabaseReadOnly, "delete", n.pick())
	n.failsWith(fault.DatabaseReadOnly, "config", "set", "description=trees")

	n.run("doctor")
	n.checkUpToDate()
	if exported := reply[host.TransferReply](t, n.command("export", "copy")); exported.Documents != 10 {
		t.Errorf("the export is short: %+v", exported)
	}
}
