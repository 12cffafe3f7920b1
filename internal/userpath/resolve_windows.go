package userpath

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// Resolve returns the one name of a path that exists: without symlinks or junctions, and in the letter case that the
// disk has. [filepath.EvalSymlinks] leaves a junction at the end of a path, and fails at one in the middle. Windows
// itself is asked only in those cases, because its answer also turns a mapped drive into a network path.
func Resolve(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		info, err := os.Lstat(resolved)
		if err != nil || !IsLink(fs.FileInfoToDirEntry(info)) {
			return resolved, err
		}
	}
	return finalPath(path)
}

// finalPath returns the name of what Windows opens for a path.
func finalPath(path string) (string, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return "", err
	}
	// A handle without any access rights blocks no other process, and downloads no cloud placeholder.
	file, err := windows.CreateFile(name, 0, 0, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: err}
	}
	defer func() { _ = windows.CloseHandle(file) }()

	const withDriveLetter = 0
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	_, err = windows.GetFinalPathNameByHandle(file, &buffer[0], uint32(len(buffer)), withDriveLetter)
	if err != nil {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: err}
	}
	final := strings.TrimPrefix(windows.UTF16ToString(buffer), `\\?\`)
	if share, isOnNetwork := strings.CutPrefix(final, `UNC\`); isOnNetwork {
		return `\\` + share, nil
	}
	return final, nil
}
