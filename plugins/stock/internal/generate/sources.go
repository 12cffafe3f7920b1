package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// hashSources returns a hash of the guest's own files and the versions of its
// dependencies. It leaves out the standard library, so that a user with another
// version of Go does not find the module stale.
func hashSources(name string) ([]byte, error) {
	listing, err := goForWasm("list", "-deps", "-json=ImportPath,Dir,Module,GoFiles,EmbedFiles", guests+name)
	if err != nil {
		return nil, err
	}
	var entries []string
	for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
		var pkg struct {
			ImportPath, Dir     string
			GoFiles, EmbedFiles []string
			Module              *struct{ Version string }
		}
		if err := decoder.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("read the output of go list: %w", err)
		}
		switch {
		case pkg.Module == nil: // the standard library
		case !strings.HasPrefix(pkg.ImportPath, ourModule):
			entries = append(entries, pkg.ImportPath+"@"+pkg.Module.Version)
		default:
			for _, name := range append(pkg.GoFiles, pkg.EmbedFiles...) {
				data, err := os.ReadFile(filepath.Join(pkg.Dir, name))
				if err != nil {
					return nil, err
				}
				// Git may have changed the line ends on checkout.
				data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
				entries = append(entries, fmt.Sprintf("%s/%s %x", pkg.ImportPath, name, sha256.Sum256(data)))
			}
		}
	}
	slices.Sort(entries)
	sum := sha256.Sum256([]byte(strings.Join(entries, "\n")))
	return sum[:], nil
}
