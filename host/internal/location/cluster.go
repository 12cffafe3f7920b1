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

// Cluster returns this machine's home of a database that has no folder. Its base is $ANOLE_ROOT,
// or the one that [Home.Keep] kept, or else the folder in which a local database would be.
func Cluster(address, first string) Home {
	h := Home{name: address, base: os.Getenv("ANOLE_ROOT")}
	if h.base == "" {
		h.base = h.kept()
	}
	if h.base == "" {
		local, _ := Locate("", first) // with no place for one, sources are absolute
		h.base = cmp.Or(local.base, filepath.Join(string(filepath.Separator), databaseName))
	}
	machine, _ := os.Hostname()
	h.base = userpath.Real(h.base)
	h.Origin = backend.Name(cmp.Or(os.Getenv("ANOLE_WRITER"), machine) + ":" + filepath.ToSlash(h.base))
	return h
}

// Shared reports whether other machines may write the database.
func (h Home) Shared() bool { return h.Origin != "" }

func (h Home) baseFile() string {
	dir := UserFolder("XDG_CONFIG_HOME", ".config")
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, "anole", "roots", fmt.Sprintf("%x", sha256.Sum256([]byte(h.name))))
}

// kept returns "" unless the folder is still there.
func (h Home) kept() string {
	base, _ := os.ReadFile(h.baseFile())
	if _, err := os.Stat(string(base)); err != nil {
		return ""
	}
	return string(base)
}

// Keep makes later runs name files as this one does, wherever they start. Where
// nothing can be kept, as in a container, the working folder does not change either.
func (h Home) Keep() {
	h.recordOwner()
	if file := h.baseFile(); h.Shared() && file != "" && h.kept() == "" && os.MkdirAll(filepath.Dir(file), 0o700) == nil {
		_ = os.WriteFile(file, []byte(h.base), 0o600)
	}
}

// Has reports whether a file was read from this machine.
func (h Home) Has(f *backend.File) bool {
	return slices.Contains(f.Origins, h.Origin) || !h.Shared() && len(f.Origins) == 0
}

// mostOrigins bounds a record whose writers have a new name on every run.
const mostOrigins = 16

// Join returns the origins of a file that this machine has too.
func (h Home) Join(others []backend.Name) []backend.Name {
	if !h.Shared() {
		return nil
	} else if slices.Contains(others, h.Origin) {
		return others
	}
	return append([]backend.Name{h.Origin}, others[:min(len(others), mostOrigins-1)]...)
}

// Twin reports whether an origin is this very folder under another machine's name.
func (h Home) Twin(origin backend.Name) bool {
	return origin != h.Origin && strings.HasSuffix(string(origin), ":"+filepath.ToSlash(h.base))
}

// Roots returns those that are on this machine.
func (h Home) Roots(s backend.Settings) []backend.Root {
	return slices.DeleteFunc(slices.Clone(s.Roots), func(root backend.Root) bool { return root.Origin != h.Origin })
}
