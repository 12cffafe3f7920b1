package ortlib

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/plugins/onnx/internal/digest"
)

// oldestMinor is the oldest 1.x that has the C API of our binding.
const oldestMinor = 23

// ErrMissing says that there is no usable library, and that [Fetch] can get one.
var ErrMissing = errors.New("ONNX Runtime has not been downloaded yet")

// Find offers each copy of the library on this machine to open, by absolute
// path, until one is accepted. It does not use the network.
func Find(open func(path string) error) error {
	if path := os.Getenv("ANOLE_ORT_LIBRARY"); path != "" {
		if err := openChosen(path, open); err != nil {
			return fmt.Errorf("ANOLE_ORT_LIBRARY is unusable: %w; set it to the shared library of ONNX Runtime 1.%d or later, or unset it",
				err, oldestMinor)
		}
		return nil
	}
	// A copy of ours comes first: it is there only if no installed one would do.
	b, published := ownBuild()
	var failure error
	if path, ok := b.cached(); published && ok {
		if failure = open(path); failure == nil {
			return nil
		}
		digest.Forget(path)
		if !digest.Is(path, filepath.Base(filepath.Dir(path))) {
			failure = nil
		}
	}
	for _, path := range installed(libraryDirs()) {
		if open(path) == nil {
			return nil
		}
	}
	switch {
	case failure != nil:
		return fmt.Errorf("ONNX Runtime does not load: %w; it needs glibc 2.28, macOS 14 or the Visual C++ runtime, or set ANOLE_ORT_LIBRARY to a build for this system", failure)
	case !published:
		return fmt.Errorf("ONNX Runtime is not published for %s/%s; build it and set ANOLE_ORT_LIBRARY", runtime.GOOS, runtime.GOARCH)
	}
	return ErrMissing
}

func openChosen(path string, open func(string) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err != nil {
		return err
	} else if info.IsDir() {
		return fmt.Errorf("%s is a folder", path)
	}
	return open(path)
}

// dir is the build's folder in the cache.
func (b build) dir() (string, error) {
	return cachedir.Path(filepath.Join("onnxruntime", b.version+"-"+runtime.GOOS+"-"+runtime.GOARCH))
}

// cached returns an intact copy that we fetched. Each publisher's library is a
// different file, so a copy's folder is named for its checksum.
func (b build) cached() (string, bool) {
	if b.file == "" {
		return "", false
	}
	dir, err := b.dir()
	if err != nil {
		return "", false
	}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if path := filepath.Join(dir, e.Name(), b.file); digest.Is(path, e.Name()) {
			return path, true
		}
	}
	return "", false
}

// libraryDirs returns patterns for the folders where package managers put the library.
func libraryDirs() []string {
	dirs := filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))
	dirs = append(dirs, filepath.SplitList(os.Getenv("DYLD_LIBRARY_PATH"))...)
	prefixes := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), os.Getenv("HOME") + "/.local", "/opt/homebrew", "/usr/local", "/usr"}
	for _, prefix := range prefixes {
		if prefix != "" {
			dirs = append(dirs, prefix+"/lib", prefix+"/lib64", prefix+"/lib/*-linux-gnu", prefix+"/lib/python3*/*-packages/onnxruntime/capi")
		}
	}
	return dirs
}

// installed returns the libraries whose names give a version that will do.
// That leaves out Windows, whose own onnxruntime.dll is usually too old.
func installed(dirs []string) []string {
	var found []string
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) {
			continue // the working folder may be a stranger's
		}
		paths, _ := filepath.Glob(filepath.Join(dir, "libonnxruntime.*"))
		for _, path := range paths {
			_, rest, _ := strings.Cut(filepath.Base(path), ".1.")
			minor, _, _ := strings.Cut(rest, ".")
			if n, err := strconv.Atoi(minor); err == nil && n >= oldestMinor {
				found = append(found, path)
			}
		}
	}
	return found
}
