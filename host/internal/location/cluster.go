package location

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/userpath"
)

// Cluster returns this machine's home of a database that is stored in a cluster. Its base is $ANOLE_ROOT, or the one
// that [Home.SaveBase] saved, or else the folder in which a local database would be. First is the first PATH, or "".
func Cluster(address, first string) Home {
	h := Home{name: address, base: os.Getenv("ANOLE_ROOT")}
	if h.base == "" {
		h.base = h.savedBase()
	}
	if h.base == "" {
		local, _ := Locate("", first) // If no location is found, sources are absolute.
		h.base = cmp.Or(local.base, filepath.Join(string(filepath.Separator), databaseName))
	}
	machine, _ := os.Hostname()
	h.base = userpath.Real(h.base)
	h.Origin = backend.Name(cmp.Or(os.Getenv("ANOLE_WRITER"), machine) + ":" + filepath.ToSlash(h.base))
	return h
}

// Shared reports whether other machines may write the database.
func (h Home) Shared() bool { return h.Origin != "" }

// baseFile returns the path of the file in which a cluster's base is saved, or "".
func (h Home) baseFile() string {
	dir := ConfigFolder()
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "roots", fmt.Sprintf("%x", sha256.Sum256([]byte(h.name))))
}

// savedBase returns the base that [Home.SaveBase] saved, or "" if there is none or its folder is gone.
func (h Home) savedBase() string {
	base, _ := os.ReadFile(h.baseFile())
	if _, err := os.Stat(string(base)); err != nil {
		return ""
	}
	return string(base)
}

// SaveBase saves the base, so that later runs name files as this one does, wherever they start. Failures are ignored:
// where nothing can be saved, as in a container, the working folder does not change between runs either.
func (h Home) SaveBase() {
	h.recordOwner()
	file := h.baseFile()
	if !h.Shared() || file == "" || h.savedBase() != "" {
		return
	}
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		_ = os.WriteFile(file, []byte(h.base), 0o600)
	}
}

// Has reports whether a file was read from this machine.
func (h Home) Has(f *backend.File) bool {
	return slices.Contains(f.Origins, h.Origin) || !h.Shared() && len(f.Origins) == 0
}

// maxOrigins bounds the origins of a file, since writers such as containers have a new name on every run.
const maxOrigins = 16

// AddOrigin returns the origins of a file with this machine among them.
func (h Home) AddOrigin(others []backend.Name) []backend.Name {
	if !h.Shared() {
		return nil
	}
	if slices.Contains(others, h.Origin) {
		return others
	}
	return append([]backend.Name{h.Origin}, others[:min(len(others), maxOrigins-1)]...)
}

// IsSameFolder reports whether an origin is this very folder under another machine's name.
func (h Home) IsSameFolder(origin backend.Name) bool {
	return origin != h.Origin && strings.HasSuffix(string(origin), ":"+filepath.ToSlash(h.base))
}

// Roots returns the roots that are on this machine.
func (h Home) Roots(s backend.Settings) []backend.Root {
	return slices.DeleteFunc(slices.Clone(s.Roots), func(root backend.Root) bool { return root.Origin != h.Origin })
}
