// Package diskcache stores the servers' tool lists and their vectors in the user's cache folder, so that a gateway can
// start without running any server or embedding anything. A file is a SHA-256 followed by the value, encoded by gob.
package diskcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"

	"github.com/anole/anole/internal/cachedir"
)

const folder = "gateway"

// Load decodes the file with a name into value. It returns false if the file is missing or damaged.
func Load(name string, value any) bool {
	dir, err := cachedir.Path(folder)
	if err != nil {
		return false
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil || len(data) <= sha256.Size {
		return false
	}

	encoded := data[sha256.Size:]
	if [sha256.Size]byte(data) != sha256.Sum256(encoded) {
		return false
	}
	return gob.NewDecoder(bytes.NewReader(encoded)).Decode(value) == nil
}

// Save replaces the file with a name atomically, since other gateways may be reading it.
func Save(name string, value any) error {
	dir, err := cachedir.Path(folder)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	sum := sha256.Sum256(encoded.Bytes())

	f, err := os.CreateTemp(dir, "new-")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name()) // After the rename there is nothing to remove.
	_, err = f.Write(append(sum[:], encoded.Bytes()...))
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), filepath.Join(dir, name))
}
