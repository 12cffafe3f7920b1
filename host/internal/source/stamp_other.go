//go:build !linux && !darwin

package source

import (
	"io/fs"

	"github.com/anole/anole/internal/backend"
)

func stampOf(info fs.FileInfo) backend.Stamp {
	return backend.Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
}
