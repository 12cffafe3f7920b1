package store

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/anole/anole/internal/fault"
	"github.com/anole/anole/store/internal/lock"
)

// errRecord marks a record that is missing or fails its checksum.
var errRecord = errors.New("a record is missing or corrupt")

func (d *db) damaged(cause error) error {
	return fault.Fix(fault.New(fault.DatabaseDamaged, "%s is damaged: %w", d.file, cause),
		"Run anole doctor --repair, which keeps every document that is whole, and then anole sync.",
		"Or restore an export: anole import FILE --force",
		fmt.Sprintf("Or move %s away, then run anole ingest PATH", d.dir))
}

func cannotOpen(cause error) error { return fmt.Errorf("open the database: %w", cause) }

// processName names a process for a message. The id is 0 if it is not known.
func processName(pid int) string {
	if pid == 0 {
		return "another process"
	}
	return fmt.Sprintf("process %d", pid)
}

func (d *db) busy(pid int) error {
	holder := processName(pid)
	err := fault.New(fault.DatabaseBusy, "the database %s is held by %s, which is not responding", d.dir, holder)
	return fault.Fix(err, "Resume or end that process, then try again.")
}

// lockError explains why a lock could not be taken.
func (d *db) lockError(l lock.Lock, err error) error {
	if errors.Is(err, lock.ErrStuck) {
		return d.busy(l.Holder())
	}
	return d.writeError(err)
}

// writeError names the failures of a disk that a user can mend.
func (d *db) writeError(err error) error {
	if _, explained := errors.AsType[*fault.Error](err); explained {
		return err
	}
	switch {
	case readOnly(err):
		return fault.Fix(fault.New(fault.DatabaseReadOnly, "cannot write to the database %s: %w", d.dir, err),
			"Make the folder writable, or choose another with --db.")
	case fault.NoSpace(err):
		return fault.Fix(fault.New(fault.DiskFull, "no space for the database %s: %w", d.dir, err),
			"Free some space and run the command again; nothing was lost.")
	}
	return err
}

func readOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// unwritable reports whether a lock's file cannot be made, which must not stop a reader.
func unwritable(err error) bool { return readOnly(err) || fault.NoSpace(err) }

func (d *db) tooNew(what string, found, known int) error {
	err := fault.New(fault.DatabaseVersion, "the %s of %s has format %d, and this anole reads format %d",
		what, d.dir, found, known)
	return fault.Fix(err, "Upgrade anole. The database was left untouched.")
}
