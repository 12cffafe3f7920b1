package source

import (
	"io/fs"
	"syscall"

	"github.com/anole/anole/internal/backend"
)

func stampOf(info fs.FileInfo) backend.Stamp {
	s := backend.Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	if sys, ok := info.Sys().(*syscall.Stat_t); ok {
		s.Changed = sys.Ctim.Nano()
		s.Device = sys.Dev
	}
	return s
}
