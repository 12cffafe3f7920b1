// Package download fetches files whose checksum is known. A file appears under its name whole and verified, or not at
// all. Begin with [Get], which resumes and retries the requests that transfer.go makes.
package download

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/anole/anole/plugins/onnx/internal/digest"
	"github.com/anole/anole/sdk"
)

// A Report receives progress, and is called often.
type Report func(sdk.Progress)

// File is something to download.
type File struct {
	// Name is what the user sees.
	Name string
	URL  string
	// Token, if any, is sent to URL's origin and to no other.
	Token string
	// Sum is what [digest.Is] takes.
	Sum string
	// Size is zero if unknown.
	Size int64
	// Path is the destination. Partial, on the same file system, holds the
	// bytes meanwhile, and keeps them for the next try if this one breaks off.
	Path, Partial string
}

// ErrOffline is the refusal to download anything.
var ErrOffline = errors.New("HF_HUB_OFFLINE forbids downloads")

// Offline reports whether the user has forbidden downloads.
func Offline() bool { return IsOn("HF_HUB_OFFLINE") }

// IsOn reads a boolean environment variable as Hugging Face's clients do.
func IsOn(variable string) bool {
	switch strings.ToLower(os.Getenv(variable)) {
	case "1", "true", "yes", "on":
		return true
	}
	return false
}

// StallTimeout is how long a download may go without receiving a byte.
func StallTimeout() time.Duration {
	const usual, longest = 30 * time.Second, 24 * time.Hour
	seconds, err := strconv.ParseFloat(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"), 64)
	if err != nil || !(seconds > 0) {
		return usual
	}
	return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
}

// Get downloads the file. The caller holds a [Lock] that covers Partial.
func Get(f File, report Report) error {
	if Offline() {
		return ErrOffline
	}
	for _, path := range []string{f.Path, f.Partial} {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
	}
	// An attempt that gets further than any before it does not count as a failure.
	furthest := SizeOf(f.Partial)
	failures := 0
	for {
		err := f.attempt(report)
		size := SizeOf(f.Partial)
		if size <= furthest {
			failures++
		}
		furthest = max(furthest, size)
		if !awaitRetry(err, failures, report) {
			return err
		}
	}
}

// attempt fetches the rest of the file, verifies all of it, and gives it its name.
func (f File) attempt(report Report) error {
	isResumed := SizeOf(f.Partial) > 0
	if err := f.transfer(report); err != nil {
		return err
	}
	mismatch := Verify(f.Partial, f.Sum)
	if mismatch == nil {
		return os.Rename(f.Partial, f.Path)
	}
	err := os.Remove(f.Partial)
	if err == nil && isResumed {
		// The bytes of the earlier attempt may be the bad ones.
		return retryable{mismatch}
	}
	return mismatch
}

// Verify reads a file, and returns an error unless it has the given sum.
func Verify(path, want string) error {
	if digest.IsGitID(want) {
		if !digest.Is(path, want) {
			return errors.New("what arrived is not the file that was listed, so a proxy or mirror may have changed it")
		}
		return nil
	}
	got, err := digest.Read(path)
	if err == nil && got != want {
		return fmt.Errorf("what arrived has the SHA-256 %.12s… and not %.12s…, "+
			"so a proxy or mirror may have changed it", got, want)
	}
	return err
}

// SizeOf returns a file's size, or zero if there is no such file.
func SizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
