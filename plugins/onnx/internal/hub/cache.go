package hub

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/plugins/onnx/internal/digest"
)

// Find returns the path of an intact copy of the file, from any commit. It
// does not use the network.
func (f File) Find() (string, bool) {
	for c := range caches {
		paths := []string{c.snapshot(f, f.Commit)}
		commits, _ := os.ReadDir(filepath.Join(string(c), f.folder(), "snapshots"))
		for _, commit := range commits {
			if commit.Name() != f.Commit {
				paths = append(paths, c.snapshot(f, commit.Name()))
			}
		}
		for _, path := range paths {
			if digest.Is(path, f.Sum) {
				return path, true
			}
		}
	}
	return "", false
}

// A cache is a folder in Hugging Face's layout. Its clients make each file of a snapshot a link to a blob where they
// can. They also accept plain files, which is what this package writes.
type cache string

func (f File) folder() string { return "models--" + strings.ReplaceAll(f.Repo, "/", "--") }

func (c cache) snapshot(f File, commit string) string {
	return filepath.Join(string(c), f.folder(), "snapshots", commit, filepath.FromSlash(f.Name))
}

func (c cache) partial(f File) string {
	return filepath.Join(string(c), f.folder(), "blobs", f.Sum+".anole.incomplete")
}

func (c cache) lock(f File) string {
	return filepath.Join(string(c), ".locks", f.folder(), f.Sum+".lock")
}

// caches yields Hugging Face's cache and then anole's own, which serves when the first is read-only or there is no home
// folder.
func caches(yield func(cache) bool) {
	shared := sharedCache()
	if shared != "" && !yield(cache(shared)) {
		return
	}
	own, err := cachedir.Path("models")
	if err == nil {
		yield(cache(own))
	}
}

func sharedCache() string {
	named := cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"))
	return cmp.Or(expandHome(named), under(hubHome(), "hub"))
}

// hubHome is the folder of Hugging Face's clients, or "" if there is none.
func hubHome() string {
	dir := cmp.Or(os.Getenv("HF_HOME"), under(os.Getenv("XDG_CACHE_HOME"), "huggingface"), "~/.cache/huggingface")
	return expandHome(dir)
}

// expandHome replaces a leading tilde. No shell has done so if the variable comes from an MCP client's configuration.
func expandHome(path string) string {
	rest, found := strings.CutPrefix(filepath.ToSlash(path), "~/")
	if !found {
		return path
	}
	home, _ := os.UserHomeDir()
	return under(home, rest)
}

// under joins a folder and a name, but returns "" if the folder is unknown.
func under(folder, name string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, name)
}

var errNoCache = errors.New("there is no cache folder")

func writableCache(f File) (cache, error) {
	err := errNoCache
	for c := range caches {
		err = tryWrite(c.lock(f), c.partial(f), c.snapshot(f, f.Commit))
		if err == nil {
			return c, nil
		}
	}
	return "", err
}

// tryWrite checks that a file can be made beside each path.
func tryWrite(paths ...string) error {
	for _, path := range paths {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		probe, err := os.CreateTemp(filepath.Dir(path), ".probe")
		if err != nil {
			return err
		}
		if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
			return err
		}
	}
	return nil
}
