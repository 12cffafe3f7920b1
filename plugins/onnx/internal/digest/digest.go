// Package digest gives the SHA-256 of files. It caches the sums of large ones, so that a worker need not read a model's
// weights each time that it starts.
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
	// A file under minCachedSize is hashed about as fast as its cache entry is read.
	minCachedSize = 1 << 20
	// minCachedAge is the clock tick of the coarsest file system. A younger file could change again and keep its
	// modification time.
	minCachedAge = 2 * time.Second
)

// File returns a file's SHA-256 in hex. It reads the file only if its size or
// times differ from when any process last did.
func File(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	entry := ""
	if info.Size() >= minCachedSize && time.Since(info.ModTime()).Abs() >= minCachedAge {
		entry = entryPath(path)
	}
	if entry == "" {
		return Read(path)
	}
	stamp := fmt.Sprintf("%d %d %s ", info.Size(), info.ModTime().UnixNano(), identity(path))
	cached, _ := os.ReadFile(entry)
	sum, isCurrent := strings.CutPrefix(string(cached), stamp)
	if isCurrent && len(sum) == 2*sha256.Size {
		return sum, nil
	}
	sum, err = Read(path)
	if err == nil {
		// An entry that is lost or half written only costs another read.
		_ = os.WriteFile(entry, []byte(stamp+sum), 0o600)
	}
	return sum, err
}

// Is reports whether a file exists and has the given sum, which is either a SHA-256 or a Git blob ID.
func Is(path, sum string) bool {
	read := File
	if IsGitID(sum) {
		read = gitID
	}
	got, err := read(path)
	return err == nil && got == sum
}

// IsGitID tells a Git blob ID from a SHA-256. The hub lists its small files by the former.
func IsGitID(sum string) bool { return len(sum) == 2*sha1.Size }

func gitID(path string) (string, error) {
	data, err := os.ReadFile(path)
	sum := sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(data)), data...))
	return hex.EncodeToString(sum[:]), err
}

// Forget makes the next [File] read the file. It is for a file that turns out
// to be broken although nothing has written to it.
func Forget(path string) {
	entry := entryPath(path)
	if entry != "" {
		_ = os.Remove(entry)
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

// entryPath returns where the cache holds a file's sum, or "" if there is no cache.
func entryPath(path string) string {
	dir, err := cachedir.Path("digests")
	if err != nil {
		return ""
	}
	return filepath.Join(dir, Bytes([]byte(path))[:32])
}
