package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/internal/testenv"
)

// ownDisk puts a world's database on a file system of its own, and returns a way to change that.
// It returns nil for a user who may not mount.
func (w *world) ownDisk() func(flags uintptr, options string) {
	db := w.path(".anole")
	must(w, os.Mkdir(db, 0o777))
	if syscall.Mount("tmpfs", db, "tmpfs", 0, "size=64m") != nil {
		return nil
	}
	w.Cleanup(func() { must(w, syscall.Unmount(db, syscall.MNT_DETACH)) })
	return func(flags uintptr, options string) {
		must(w, syscall.Mount("", db, "", syscall.MS_REMOUNT|flags, options))
	}
}

func TestFullDiskLosesNothing(t *testing.T) {
	w := newWorld(t, t.TempDir(), "notes", 60)
	remount := w.ownDisk()
	w.run("ingest", "notes", "--embedder=hash")
	refusals := 0
	for i, spare := range []int64{0, 0, 16, 64, 128, 200, 400, 600} {
		before := w.stored()
		args := edits(30, []string{"sync", "rebuild"}[i%2])(w)
		cmd := command(w.dir, args...)
		if remount != nil {
			var disk syscall.Statfs_t
			must(t, syscall.Statfs(w.path(".anole"), &disk))
			remount(0, fmt.Sprintf("size=%d", int64(disk.Blocks-disk.Bfree)*disk.Bsize+spare<<10))
		} else {
			cmd = exec.Command("sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, 2*spare+8), "sh", binary, args[0])
			cmd.Dir = w.dir
		}
		if e := attempt(t, cmd, nil); e.Code == fault.DiskFull {
			refusals++
		} else if e.Code != "" {
			t.Fatalf("%s with %d KB: %+v", args, spare, e)
		}
		after := w.stored()
		for source, doc := range before {
			if now := after[source]; w.files[source] != "" && (now == nil || now.Text != doc.Text && now.Text != w.files[source]) {
				t.Fatalf("%s with %d KB lost %s", args, spare, source)
			}
		}
		if w.run("search", "oak"); remount != nil {
			remount(0, "size=64m")
		}
		w.run(args...)
		w.agrees()
	}
	if refusals < 2 {
		t.Errorf("the disk was full only %d times", refusals)
	}
}

func TestReadOnlyDatabaseIsSearchedAndExported(t *testing.T) {
	w := newWorld(t, t.TempDir(), "notes", 10)
	remount := w.ownDisk()
	w.run("ingest", "notes", "--embedder=hash")
	switch {
	case remount != nil:
		remount(syscall.MS_RDONLY, "")
	case os.Geteuid() == 0:
		t.Skip("root can write anywhere, and may not mount here")
	default:
		tool(t, w.dir, "chmod", "-R", "a-w", ".anole")
		defer tool(t, w.dir, "chmod", "-R", "u+w", ".anole")
	}
	testenv.Write(t, w.path("notes/new.txt"), "oak")
	for _, args := range [][]string{{"sync"}, {"rebuild"}, {"delete", w.pick()}, {"config", "set", "description=trees"}} {
		if e := attempt(t, command(w.dir, args...), nil); e.Code != fault.DatabaseReadOnly {
			t.Errorf("%s: %+v", args, e)
		}
	}
	w.run("doctor")
	if w.agrees(); reply[host.TransferReply](t, command(w.dir, "export", "copy")).Documents != 10 {
		t.Error("the export is short")
	}
}

func TestSuspendedWriterIsNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, t.TempDir(), "notes", 2000)
	first := command(w.dir, "ingest", "notes", "--embedder=hash")
	must(t, first.Start())
	defer func() { _ = first.Process.Kill() }()
	testenv.Eventually(t, "it has the lease", func() bool {
		pid, _ := os.ReadFile(w.path(".anole/lease.lock.pid"))
		return len(pid) > 0
	})
	must(t, first.Process.Signal(syscall.SIGSTOP))
	if e := attempt(t, command(w.dir, "ingest", "notes"), nil); e.Code != fault.DatabaseBusy || !strings.Contains(e.Message, fmt.Sprint("process ", first.Process.Pid)) {
		t.Errorf("%+v", e)
	}
	must(t, first.Process.Signal(syscall.SIGCONT))
	must(t, first.Wait())
	w.agrees()
}
