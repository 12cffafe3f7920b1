// Package dirmode creates files and folders that the same people can use as a given folder.
//
// A folder with the mode 0770 gives files 0660, 0755 gives 0644, and 0700 gives
// 0600, whatever the umask. They get the folder's group too, and its owner if
// root creates them, since a mode means little with the wrong owners.
package dirmode

import (
	"errors"
	"io/fs"
	"os"
)

// Mode says who may use a folder. The zero Mode admits only whoever creates a file.
type Mode struct {
	// shared has the permissions of the group and of others, and the setgid bit.
	shared fs.FileMode
	// folder is where the owners come from. It is nil in the zero Mode.
	folder fs.FileInfo
}

// Of returns a folder's present mode. It returns the zero Mode if the folder
// cannot be examined, and creating a file there then reports the reason.
func Of(dir string) Mode {
	info, err := os.Stat(dir)
	if err != nil {
		return Mode{}
	}
	return Mode{shared: info.Mode() & (0o077 | fs.ModeSetgid), folder: info}
}

// Create makes a new file and opens it for reading and writing. It fails if the
// name is taken, so it never writes through a link.
func (m Mode) Create(path string) (*os.File, error) {
	perm := 0o600 | m.shared&0o066
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, err
	}
	m.applyToFile(file, perm)
	return file, nil
}

// WriteFile makes a new file with the given content, in place of any by that name.
func (m Mode) WriteFile(path string, data []byte) error {
	err := os.Remove(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := m.Create(path)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// Mkdir makes a folder. One that exists already keeps its own mode.
func (m Mode) Mkdir(path string) error {
	perm := 0o700 | m.shared
	err := os.Mkdir(path, perm)
	if err == nil {
		m.applyToFolder(path, perm)
		return nil
	}
	info, statErr := os.Stat(path)
	if statErr == nil && info.IsDir() {
		return nil
	}
	return err
}

// Sync makes the creations, moves and removals in a folder outlast a power cut. It reports no error, because not every
// system can sync a folder.
func Sync(path string) {
	dir, err := os.Open(path)
	if err != nil {
		return
	}
	_ = dir.Sync()
	_ = dir.Close()
}
