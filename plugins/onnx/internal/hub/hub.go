// Package hub finds and fetches files of Hugging Face repositories, and shares the cache of Hugging Face's own clients.
// Begin with [Open], which lists a repository, and [File.Fetch].
package hub

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"strings"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/sdk"
)

const publicHub = "https://huggingface.co"

// File is one exact file of a repository.
type File struct {
	Repo, Commit string
	// Name is the path within the repository.
	Name string
	// Sum is a SHA-256, or the ID that Git gives a small file.
	Sum  string
	Size int64
}

// Fetch downloads the file, unless a cache has it.
func (f File) Fetch(report download.Report) error {
	if _, ok := f.Find(); ok {
		return nil
	}
	return f.explain(f.fetch(report))
}

// explain adds the file's name and a remedy to a download's error, if there is one.
func (f File) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("download %s of %s: %w; %s", f.Name, f.Repo, err, remedy(err))
}

func (f File) fetch(report download.Report) error {
	if download.Offline() {
		return download.ErrOffline
	}
	c, err := writableCache(f)
	if err != nil {
		return err
	}
	get := download.File{
		Name:    path.Base(f.Name),
		URL:     f.url(f.Commit),
		Token:   token(),
		Sum:     f.Sum,
		Size:    f.Size,
		Path:    c.snapshot(f, f.Commit),
		Partial: c.partial(f),
	}
	watch := func() sdk.Progress {
		return sdk.Progress{Task: "downloading " + get.Name, Done: download.SizeOf(get.Partial), Total: f.Size}
	}
	unlock, err := download.Lock(c.lock(f), watch, report)
	if err != nil {
		return err
	}
	defer unlock()
	// Another process may have fetched the file while this one waited for the lock.
	if _, ok := f.Find(); ok {
		return nil
	}
	err = download.Get(get, report)
	if status(err) == http.StatusNotFound {
		// Some mirrors keep only the main branch. The checksum still decides.
		get.URL = f.url("main")
		err = download.Get(get, report)
	}
	return err
}

// Tail returns the last bytes of the file, from a cache or else without downloading the rest.
func (f File) Tail(size int64, report download.Report) ([]byte, error) {
	local, found := f.Find()
	if found {
		return readTail(local, size)
	}
	get := download.File{URL: f.url(f.Commit), Token: token(), Size: f.Size}
	tail, err := get.Tail(size, report)
	if status(err) == http.StatusNotFound {
		get.URL = f.url("main")
		tail, err = get.Tail(size, report)
	}
	return tail, f.explain(err)
}

func readTail(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	from := max(0, download.SizeOf(path)-size)
	return io.ReadAll(io.NewSectionReader(file, from, size))
}

func (f File) url(revision string) string {
	return endpoint() + path.Join(f.Repo, "resolve", revision, f.Name)
}

func endpoint() string {
	return strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), publicHub), "/") + "/"
}

// status returns the HTTP status with which the hub refused a request, or zero for any other outcome.
func status(err error) int {
	if refusal, ok := errors.AsType[*download.StatusError](err); ok {
		return refusal.Code
	}
	return 0
}

func remedy(err error) string {
	switch {
	case errors.Is(err, download.ErrOffline):
		return "unset it, or set the model to a folder that holds one"
	case errors.As(err, new(*os.PathError)), errors.Is(err, errNoCache):
		return "set HF_HOME to a folder that you can write and that has room"
	case status(err) == http.StatusUnauthorized, status(err) == http.StatusForbidden:
		return "check HF_TOKEN and HF_ENDPOINT, and accept the model's terms on its page if it has any"
	case status(err) == http.StatusTooManyRequests:
		return "try again in a few minutes, or get a higher limit with hf auth login or HF_TOKEN"
	}
	return "check the network and HTTPS_PROXY, or set HF_ENDPOINT to a mirror"
}
