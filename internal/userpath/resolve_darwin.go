package userpath

import (
	"os"
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Resolve returns the one name of a path that exists: without symlinks, and in the letter case that the disk has.
// On macOS, [filepath.EvalSymlinks] alone would keep the case as it was typed.
func Resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return storedSpelling(resolved), nil
}

// storedSpelling respells as much of a path without links as can be opened.
func storedSpelling(path string) string {
	stored := askName(path)
	// The system may also answer with another of a file's hard links.
	if SameButForCase(stored, path) {
		return stored
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(storedSpelling(parent), filepath.Base(path))
}

// askName returns the system's own name for a file or folder, or "".
func askName(path string) string {
	var status unix.Stat_t
	err := unix.Lstat(path, &status)
	kind := status.Mode & unix.S_IFMT
	// Opening a device may have effects, and opening a cloud placeholder may download it.
	if err != nil || kind != unix.S_IFREG && kind != unix.S_IFDIR || status.Flags&unix.SF_DATALESS != 0 {
		return ""
	}
	file, err := os.OpenFile(path, unix.O_EVTONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()

	// The buffer's address is passed as a number, so the buffer must not move.
	name := make([]byte, unix.PathMax)
	var pinner runtime.Pinner
	pinner.Pin(&name[0])
	defer pinner.Unpin()
	_, err = unix.FcntlInt(file.Fd(), unix.F_GETPATH, int(uintptr(unsafe.Pointer(&name[0]))))
	if err != nil {
		return ""
	}
	return unix.ByteSliceToString(name)
}
