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

// oldestMinor is the oldest version 1.x whose C API the Go binding can use.
const oldestMinor = 23

// ErrMissing says that there is no usable library, and that [Fetch] can get one.
var ErrMissing = errors.New("ONNX Runtime has not been downloaded yet")

// Find offers each copy of the library on this machine to open, by absolute
// path, until one is accepted. It does not use the network.
func Find(open func(path string) error) error {
	chosen := os.Getenv("ANOLE_ORT_LIBRARY")
	if chosen != "" {
		if err := openChosen(chosen, open); err != nil {
			return fmt.Errorf("ANOLE_ORT_LIBRARY is unusable: %w; "+
				"set it to the shared library of ONNX Runtime 1.%d or later, or unset it", err, oldestMinor)
		}
		return nil
	}

	// A downloaded copy comes first, as it exists only if no installed one would do.
	b, isPublished := ownBuild()
	var loadErr error
	if path, ok := b.cached(); ok {
		loadErr = open(path)
		if loadErr == nil {
			return nil
		}
		// If the copy turns out to be damaged, the remedy is another download.
		digest.Forget(path)
		if !digest.Is(path, filepath.Base(filepath.Dir(path))) {
			loadErr = nil
		}
	}
	for _, path := range installed(libraryDirs()) {
		if open(path) == nil {
			return nil
		}
	}

	switch {
	case loadErr != nil:
		return fmt.Errorf("ONNX Runtime does not load: %w; it needs glibc 2.28, macOS 14 or the Visual C++ runtime, "+
			"or set ANOLE_ORT_LIBRARY to a build for this system", loadErr)
	case !isPublished:
		return fmt.Errorf("ONNX Runtime is not published for %s/%s; build it and set ANOLE_ORT_LIBRARY",
			runtime.GOOS, runtime.GOARCH)
	}
	return ErrMissing
}

func openChosen(path string, open func(string) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fmt.Errorf("%s is a folder", path)
	}
	return open(path)
}

// dir is the build's folder in the cache.
func (b build) dir() (string, error) {
	return cachedir.Path(filepath.Join("onnxruntime", b.version+"-"+runtime.GOOS+"-"+runtime.GOARCH))
}

// cached returns an intact copy that was downloaded earlier. Each publisher's library is a different file, so a copy's
// folder is named after its checksum.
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
		path := filepath.Join(dir, e.Name(), b.file)
		if digest.Is(path, e.Name()) {
			return path, true
		}
	}
	return "", false
}

// libraryDirs returns patterns for the folders where package managers put the library.
func libraryDirs() []string {
	dirs := filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))
	dirs = append(dirs, filepath.SplitList(os.Getenv("DYLD_LIBRARY_PATH"))...)
	prefixes := []string{
		os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), os.Getenv("HOME") + "/.local",
		"/opt/homebrew", "/usr/local", "/usr",
	}
	for _, prefix := range prefixes {
		if prefix != "" {
			wheels := prefix + "/lib/python3*/*-packages/onnxruntime/capi"
			dirs = append(dirs, prefix+"/lib", prefix+"/lib64", prefix+"/lib/*-linux-gnu", wheels)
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
			// A relative path could load a stranger's library from the working folder.
			continue
		}
		paths, _ := filepath.Glob(filepath.Join(dir, "libonnxruntime.*"))
		for _, path := range paths {
			_, rest, _ := strings.Cut(filepath.Base(path), ".1.")
			minor, _, _ := strings.Cut(rest, ".")
			n, err := strconv.Atoi(minor)
			if err == nil && n >= oldestMinor {
				found = append(found, path)
			}
		}
	}
	return found
}
