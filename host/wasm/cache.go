package wasm

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// unusedFor is how long compiled code outlives its last use. Every build
	// of a plugin leaves an entry several times its size.
	unusedFor = 30 * 24 * time.Hour
	sumSuffix = ".crc"
)

// cache is the folder in which wazero keeps one module's native code.
//
// wazero checks only a part of each entry, and jumps to the offsets in the
// rest, so a checksum of the whole is kept beside it.
//
// Workers need no lock, and no error here matters. Entries appear by renaming,
// and the worst that a race or a failure can do is to have a module compiled again.
type cache struct {
	dir      string
	verified map[string]bool
}

// openCache returns a module's cache, cleared of damaged entries.
func openCache(root string, wasm []byte) cache {
	// A collision is harmless: wazero names the entries by SHA-256.
	c := cache{filepath.Join(root, fmt.Sprintf("%08x", crc32.ChecksumIEEE(wasm))), map[string]bool{}}
	now := time.Now()
	if os.Chtimes(c.dir, now, now) != nil {
		prune(root, now.Add(-unusedFor))
	}
	for _, entry := range c.entries() {
		if sum, err := os.ReadFile(entry + sumSuffix); err == nil && string(sum) == checksum(entry) {
			c.verified[entry] = true
		} else {
			_ = os.Remove(entry)
		}
	}
	return c
}

// seal records the checksums of the entries that were just written.
func (c cache) seal() {
	for _, entry := range c.entries() {
		if !c.verified[entry] {
			_ = os.WriteFile(entry+sumSuffix, []byte(checksum(entry)), 0o600)
		}
	}
}

func (c cache) remove() { _ = os.RemoveAll(c.dir) }

// entries lists wazero's finished files, which it keeps in a folder for each of
// its versions.
func (c cache) entries() []string {
	var paths []string
	versions, _ := os.ReadDir(c.dir)
	for _, version := range versions {
		files, _ := os.ReadDir(filepath.Join(c.dir, version.Name()))
		for _, file := range files {
			if !strings.Contains(file.Name(), ".") {
				paths = append(paths, filepath.Join(c.dir, version.Name(), file.Name()))
			}
		}
	}
	return paths
}

// checksum covers as much of a file as can be read.
func checksum(path string) string {
	sum := crc32.NewIEEE()
	if f, err := os.Open(path); err == nil {
		defer f.Close()
		_, _ = io.Copy(sum, f)
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// prune removes the modules last used before a time.
func prune(root string, before time.Time) {
	modules, _ := os.ReadDir(root)
	for _, module := range modules {
		if info, err := module.Info(); err == nil && info.ModTime().Before(before) {
			_ = os.RemoveAll(filepath.Join(root, module.Name()))
		}
	}
}
