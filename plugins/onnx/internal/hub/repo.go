package hub

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/sdk"
)

// Repo is the files of a repository at one commit, by name.
type Repo map[string]File

// ErrNoRepo says that the hub answered, and does not offer a repository.
var ErrNoRepo = errors.New("the hub has no such model, or offers it only with a token")

// maxListingBytes is far beyond a repository's listing, or its description.
const maxListingBytes = 16 << 20

// IsName reports whether name has the form of a repository's name, OWNER/NAME.
func IsName(name string) bool {
	const part = `\w([\w.-]{0,94}\w)?`
	shaped, _ := regexp.MatchString(`^`+part+`/`+part+`$`, name)
	return shaped && !strings.Contains(name, "--") && !strings.Contains(name, "..")
}

// Has reports whether the repository has a file.
func (r Repo) Has(name string) bool {
	_, listed := r[name]
	return listed
}

// Known returns a repository's files without using the network, or nil. They are the pinned ones or else, in offline
// mode, those that another client has cached. See [cached] for the decisive files.
func Known(name string, decisive ...string) Repo {
	repo := Pinned(name)
	if repo == nil && download.Offline() {
		return cached(name, decisive)
	}
	return repo
}

// Open returns a repository's files. It prefers the pinned ones, then the hub's listing, and last those that another
// client has cached.
func Open(name string, report download.Report, decisive ...string) (Repo, error) {
	repo := Pinned(name)
	if repo != nil {
		return repo, nil
	}
	repo, err := List(name, report)
	if err == nil {
		return repo, nil
	}
	repo = cached(name, decisive)
	if repo == nil {
		return nil, err
	}
	return repo, nil
}

// List asks the hub for the files of a repository's main branch.
func List(name string, report download.Report) (Repo, error) {
	report(sdk.Progress{Task: "looking up " + name})
	var head struct {
		Commit string `json:"sha"`
	}
	type object struct {
		ID string `json:"oid"`
	}
	var entries []struct {
		object
		Type, Path string
		Size       int64
		LFS        object
	}
	err := getJSON(name+"/revision/main", &head, report)
	switch status(err) {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		return nil, fmt.Errorf("%w (%w)", ErrNoRepo, err)
	}
	if err == nil {
		err = getJSON(name+"/tree/"+head.Commit+"?recursive=true", &entries, report)
	}
	if err != nil {
		return nil, fmt.Errorf("look up %s: %w; %s", name, err, remedy(err))
	}
	repo := Repo{}
	for _, e := range entries {
		if e.Type == "file" {
			repo.add(File{Repo: name, Commit: head.Commit, Name: e.Path, Sum: cmp.Or(e.LFS.ID, e.ID), Size: e.Size})
		}
	}
	return repo, nil
}

// add leaves out a file whose name, commit or sum is not fit to be part of a path.
func (r Repo) add(f File) {
	if filepath.IsLocal(f.Name) && isHex(f.Commit) && isHex(f.Sum) {
		r[f.Name] = f
	}
}

func isHex(s string) bool { return s != "" && strings.Trim(s, "0123456789abcdef") == "" }

func getJSON(path string, into any, report download.Report) error {
	data, err := download.Read(endpoint()+"api/models/"+path, token(), maxListingBytes, report)
	if err == nil && json.Unmarshal(data, into) != nil {
		return errors.New("the answer is not the hub's")
	}
	return err
}

// Pin fixes the commit that a name means on this machine from now on. Following the main branch instead would one day
// change the model under a database's vectors.
func (r Repo) Pin(name string) error {
	path, err := pinPath(name)
	if err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(path), ".partial")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name()) // After the rename, there is nothing to remove.
	if err := errors.Join(json.NewEncoder(f).Encode(r), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

// PinIfNew pins a repository that [Known] has returned and that has proved usable, unless it is pinned already.
func (r Repo) PinIfNew(name string) {
	if len(r) > 0 && Pinned(name) == nil {
		_ = r.Pin(name) // The model works without a cache that can be written.
	}
}

// Pinned returns what was pinned under a name, or nil.
func Pinned(name string) Repo {
	var r Repo
	path, _ := pinPath(name)
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &r) != nil {
		return nil
	}
	return r
}

func pinPath(name string) (string, error) {
	dir, err := cachedir.Path("pins")
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, strings.ToLower(File{Repo: name}.folder())+".json"), nil
}
