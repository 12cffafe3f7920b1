// Package wasmcache manages the folders in which wazero caches the native code of WebAssembly modules. It removes
// damaged entries before wazero can run them, and modules that have gone unused. Begin with [Compile].
package wasmcache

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
	// UnusedFor is how long compiled code outlives its last use. Every build
	// of a plugin leaves an entry several times its size.
	UnusedFor = 30 * 24 * time.Hour
	sumSuffix = ".crc"
)

// Compile returns what compileIn makes of a module, given a folder under root as wazero's cache.
// If root is empty or the cache cannot be used, compileIn is given no folder.
func Compile[T any](root string, wasm []byte, compileIn func(dir string) (T, error)) (T, error) {
	if root != "" {
		c := openCache(root, wasm)
		compiled, err := compileIn(c.dir)
		if err == nil {
			c.seal()
			return compiled, nil
		}
		c.remove()
	}
	// Either the cache cannot be used or the module is at fault.
	return compileIn("")
}

// Entries returns the paths of a module's intact entries, and removes the damaged ones.
func Entries(root string, wasm []byte) []string { return openCache(root, wasm).entries() }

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
	// The folder's time records its last use. If there is no folder yet, the cache is about to grow, so prune it first.
	if err := os.Chtimes(c.dir, now, now); err != nil {
		prune(root, now.Add(-UnusedFor))
	}
	for _, entry := range c.entries() {
		sum, err := os.ReadFile(entry + sumSuffix)
		if err == nil && string(sum) == checksum(entry) {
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

// checksum returns the CRC of as much of a file as can be read. An unreadable entry thus fails its check like a damaged
// one.
func checksum(path string) string {
	sum := crc32.NewIEEE()
	f, err := os.Open(path)
	if err == nil {
		defer f.Close()
		_, _ = io.Copy(sum, f)
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

// prune removes the modules last used before a time.
func prune(root string, before time.Time) {
	modules, _ := os.ReadDir(root)
	for _, module := range modules {
		info, err := module.Info()
		if err == nil && info.ModTime().Before(before) {
			_ = os.RemoveAll(filepath.Join(root, module.Name()))
		}
	}
}
