//go:build !unix

package dirmode

import (
	"io/fs"
	"os"
)

// On Windows a new file inherits its folder's access list, so there is nothing to apply.

func (Mode) applyToFile(*os.File, fs.FileMode) {}
func (Mode) applyToFolder(string, fs.FileMode) {}
