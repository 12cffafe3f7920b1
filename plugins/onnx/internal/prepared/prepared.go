// Package prepared caches the files that are made from a model's weights, such as packed weights or an ONNX graph, so
// that they are made only once.
package prepared

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/sdk"
)

const (
	// sumsFile lists the checksums of the other files. It is written last, so a folder that matches it is complete.
	sumsFile = "sums"
	partial  = ".partial"
)

var (
	// ErrUnwritten says that [Folder.Write] must come first.
	ErrUnwritten = errors.New("it has not been prepared yet")
	// ErrCache marks a failure that is the cache's and not the model's.
	ErrCache = errors.New("cannot write the prepared model")
)

// File is a file's name and how to make it.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// Folder is files that belong together.
type Folder struct {
	dir   string
	files []File
}

// New describes the folder kind/name in the cache. Its files are written in the order given.
func New(kind, name string, files ...File) (Folder, error) {
	dir, err := cachedir.Path(kind)
	if err != nil {
		return Folder{}, fmt.Errorf("%w: %w", ErrCache, err)
	}
	return Folder{filepath.Join(dir, name), files}, nil
}

// Find returns the path of the last file, if the cache has all of them intact.
func (f Folder) Find() (string, error) {
	recorded, _ := os.ReadFile(f.path(sumsFile))
	found, err := f.sums()
	if err != nil || found != string(recorded) {
		return "", ErrUnwritten
	}
	return f.path(f.files[len(f.files)-1].Name), nil
}

// Write puts the files in the cache, unless they are there. Of several processes, one writes while the others wait.
func (f Folder) Write(report download.Report) error {
	progress := sdk.Progress{Task: "preparing the model"}
	report(progress)
	watch := func() sdk.Progress {
		progress.Done = download.SizeOf(f.path(f.files[0].Name + partial))
		return progress
	}
	unlock, err := download.Lock(f.path("lock"), watch, report)
	if err != nil {
		return cacheError(err)
	}
	defer unlock()
	_, err = f.Find()
	if err == nil {
		return nil
	}

	for _, file := range f.files {
		err := f.replace(file)
		if err != nil {
			return err
		}
	}
	found, err := f.sums()
	if err != nil {
		return cacheError(err)
	}
	return f.replace(File{sumsFile, func(w io.Writer) error {
		_, err := io.WriteString(w, found)
		return err
	}})
}

func (f Folder) path(name string) string { return filepath.Join(f.dir, name) }

// sums lists the files as sha256sum does, the last one first.
func (f Folder) sums() (string, error) {
	list := ""
	for _, file := range f.files {
		sum, err := digest.File(f.path(file.Name))
		if err != nil {
			return "", err
		}
		list = sum + "  " + file.Name + "\n" + list
	}
	return list, nil
}

// replace gives a file its name only when it is whole. It never writes to the old one, which another process may
// have mapped.
func (f Folder) replace(file File) error {
	out, err := os.Create(f.path(file.Name + partial))
	if err != nil {
		return cacheError(err)
	}
	buffered := bufio.NewWriter(out)
	err = file.Write(buffered)
	// The buffer remembers a failure to write, which tells the disk's faults from the model's.
	diskErr := errors.Join(buffered.Flush(), out.Sync(), out.Close())
	if diskErr != nil {
		err = cacheError(diskErr)
	}
	if err == nil {
		err = cacheError(os.Rename(out.Name(), f.path(file.Name)))
	}
	if err != nil {
		_ = os.Remove(out.Name())
	}
	return err
}

func cacheError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w; set ANOLE_CACHE to a folder that you can write and that has room", ErrCache, err)
}
