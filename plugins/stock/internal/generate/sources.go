package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// hashGuest returns a hash of the guest's own files and the versions of its
// dependencies. It leaves out the standard library, so that a user with another
// version of Go does not find the module stale.
func hashGuest(name string) ([]byte, error) {
	listing, err := goForWasm("list", "-deps", "-json=ImportPath,Dir,Module,GoFiles,EmbedFiles", guests+name)
	if err != nil {
		return nil, err
	}
	var entries []string
	decoder := json.NewDecoder(bytes.NewReader(listing))
	for decoder.More() {
		var pkg struct {
			ImportPath, Dir     string
			GoFiles, EmbedFiles []string
			Module              *struct{ Version string }
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("read the output of go list: %w", err)
		}
		switch {
		case pkg.Module == nil: // The package is in the standard library.
		case !strings.HasPrefix(pkg.ImportPath, ourModule):
			entries = append(entries, pkg.ImportPath+"@"+pkg.Module.Version)
		default:
			for _, name := range append(pkg.GoFiles, pkg.EmbedFiles...) {
				sum, err := hashFile(os.DirFS(pkg.Dir), name)
				if err != nil {
					return nil, err
				}
				entries = append(entries, fmt.Sprintf("%s/%s %x", pkg.ImportPath, name, sum))
			}
		}
	}
	slices.Sort(entries)
	sum := sha256.Sum256([]byte(strings.Join(entries, "\n")))
	return sum[:], nil
}

// hashCrate returns a hash of the sources of a crate and of the Rust SDK. stockDir is the folder of package stock.
func hashCrate(stockDir, name string) ([]byte, error) {
	project := os.DirFS(filepath.Join(stockDir, "..", ".."))
	hash := sha256.New()
	addFile := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		sum, err := hashFile(project, path)
		fmt.Fprintf(hash, "%s %x\n", path, sum)
		return err
	}
	crate := "plugins/" + name
	for _, source := range []string{crate + "/Cargo.toml", crate + "/src", "sdk/rust/Cargo.toml", "sdk/rust/src"} {
		if err := fs.WalkDir(project, source, addFile); err != nil {
			return nil, err
		}
	}
	return hash.Sum(nil), nil
}

// hashFile ignores the style of line ends, which git may have changed on checkout.
func hashFile(folder fs.FS, name string) ([sha256.Size]byte, error) {
	data, err := fs.ReadFile(folder, name)
	return sha256.Sum256(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))), err
}
