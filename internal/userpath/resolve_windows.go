package userpath

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// resolve adds junctions to [filepath.EvalSymlinks], which leaves one at the end of a path and fails at one in the
// middle. Windows is asked only then, because its answer also turns a mapped drive into a network path.
func resolve(path string) (string, error) {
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
