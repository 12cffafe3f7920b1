// Package kept stores values in the user's cache, so that a gateway starts without asking anyone.
package kept

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"

	"github.com/anole/anole/internal/cachedir"
)

// Load reports whether a whole value was there.
func Load(name string, value any) bool {
	dir, err := cachedir.Path("gateway")
	if err != nil {
		return false
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	return err == nil && len(data) > sha256.Size && [sha256.Size]byte(data) == sha256.Sum256(data[sha256.Size:]) &&
		gob.NewDecoder(bytes.NewReader(data[sha256.Size:])).Decode(value) == nil
}

// Save replaces a value at once, since other gateways may be reading it.
func Save(name string, value any) error {
	var data bytes.Buffer
	dir, err := cachedir.Path("gateway")
	if err = errors.Join(err, gob.NewEncoder(&data).Encode(value)); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, "new-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(f.Name()) }() // it is gone if all went well
	sum := sha256.Sum256(data.Bytes())
	_, err = f.Write(append(sum[:], data.Bytes()...))
	if err = errors.Join(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), filepath.Join(dir, name))
}
