// Package cachedir says where anole keeps what it can fetch or compute again.
package cachedir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Path returns a folder of the user's cache, creating it. The cache is
// $ANOLE_CACHE, or "anole" in the system's cache folder.
//
// It holds native code, so there is no falling back to a shared temporary
// folder: a caller that gets an error must work without a cache.
func Path(name string) (string, error) {
	root := os.Getenv("ANOLE_CACHE")
	if root == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", errors.New("there is no cache folder: set HOME or ANOLE_CACHE")
		}
		root = filepath.Join(base, "anole")
	}
	dir, err := filepath.Abs(filepath.Join(root, name))
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("create the cache folder: %w (set ANOLE_CACHE to a folder that you can write)", err)
	}
	return dir, nil
}
