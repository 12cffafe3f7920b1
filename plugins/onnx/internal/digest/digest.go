// Package digest gives the SHA-256 of files, and remembers it for large ones so
// that a start does not read them twice.
package digest

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/anole/anole/internal/cachedir"
)

const (
	// A smaller file is hashed about as fast as its note is read.
	worthNoting = 1 << 20
	// A file younger than the coarsest file system's clock tick could change
	// again and keep its time.
	settled = 2 * time.Second
)

// File returns a file's SHA-256 in hex. It reads the file only if its size or
// times differ from when any process last did.
func File(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	note := ""
	if info.Size() >= worthNoting && time.Since(info.ModTime()).Abs() >= settled {
		note = notePath(path)
	}
	if note == "" {
		return Read(path)
	}
	stamp := fmt.Sprintf("%d %d %s ", info.Size(), info.ModTime().UnixNano(), identity(path))
	noted, _ := os.ReadFile(note)
	if sum, ok := strings.CutPrefix(string(noted), stamp); ok && len(sum) == 2*sha256.Size {
		return sum, nil
	}
	sum, err := Read(path)
	if err == nil {
		// A note that is lost or torn only costs another read.
		_ = os.WriteFile(note, []byte(stamp+sum), 0o600)
	}
	return sum, err
}

// Is reports whether a file exists and has the given sum: a SHA-256, or else
// its ID in Git.
func Is(path, sum string) bool {
	read := File
	if IsGitID(sum) {
		read = gitID
	}
	got, err := read(path)
	return err == nil && got == sum
}

// IsGitID tells a sum of Git's from a SHA-256. The hub lists its small files by it.
func IsGitID(sum string) bool { return len(sum) == 2*sha1.Size }

func gitID(path string) (string, error) {
	data, err := os.ReadFile(path)
	sum := sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(data)), data...))
	return hex.EncodeToString(sum[:]), err
}

// Forget makes the next [File] read the file. It is for a file that turns out
// to be broken although nothing has written to it.
func Forget(path string) {
	if note := notePath(path); note != "" {
		_ = os.Remove(note)
	}
}

// Read hashes a file, whatever is remembered about it.
func Read(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	h := sha256.New()
	if _, err := io.Copy(h, f); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// Bytes returns the SHA-256 of data in hex.
func Bytes(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// notePath is empty where there is no cache.
func notePath(path string) string {
	dir, err := cachedir.Path("digests")
	if err != nil {
		return ""
	}
	return filepath.Join(dir, Bytes([]byte(path))[:32])
}
