package ortlib

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/sdk"
)

const (
	releases    = "https://github.com/microsoft/onnxruntime/releases/download"
	downloading = "downloading ONNX Runtime"
)

// Fetch puts the library where [Find] looks, after Find has said [ErrMissing].
func Fetch(report download.Report) error {
	b, _ := ownBuild()
	if err := b.fetch(b.routes(releases), report); err != nil {
		return fmt.Errorf("download ONNX Runtime %s: %w; "+
			"try again online, or install it and set ANOLE_ORT_LIBRARY to its shared library", b.version, err)
	}
	return nil
}

// A route is one way to download the library.
type route struct {
	name string
	archive
	// member is the end of the library's path inside the archive.
	member string
	// get downloads the archive into an empty folder, and returns its path.
	get func(dir string, report download.Report) (string, error)
}

// routes puts the user's package managers first, because they know the mirror and the credentials that a closed network
// needs.
func (b build) routes(releases string) []route {
	fromRelease := func(dir string, report download.Report) (string, error) {
		name := "onnxruntime-" + b.release.target
		f := download.File{
			Name: "ONNX Runtime",
			URL:  releases + "/v" + b.version + "/" + name,
			Sum:  b.release.sha256,
			Path: filepath.Join(dir, name),
			// The partial file lies outside dir, which is deleted, so that a later attempt can resume it.
			Partial: filepath.Join(filepath.Dir(dir), name+".partial"),
		}
		return f.Path, download.Get(f, report)
	}
	return []route{
		{"pip", b.wheel, "onnxruntime/capi/" + b.file, b.pip},
		{"npm", b.node, b.node.target, b.npm},
		{"GitHub", b.release, "/lib/" + b.file, fromRelease},
	}
}

func (b build) fetch(routes []route, report download.Report) error {
	if download.Offline() {
		return download.ErrOffline
	}
	dir, err := b.dir()
	if err != nil {
		return err
	}
	watch := func() sdk.Progress { return sdk.Progress{Task: downloading, Done: largestFile(dir)} }
	unlock, err := download.Lock(filepath.Join(dir, "lock"), watch, report)
	if err != nil {
		return err
	}
	defer unlock()
	// Another process may have fetched the library while this one waited for the lock.
	if _, ok := b.cached(); ok {
		return nil
	}
	var failures []string
	for _, r := range routes {
		if r.sha256 == "" {
			continue
		}
		err := b.fetchBy(r, dir, report)
		if err == nil {
			return nil
		}
		failures = append(failures, r.name+": "+err.Error())
	}
	return errors.New(strings.Join(failures, "; "))
}

func (b build) fetchBy(r route, dir string, report download.Report) error {
	work := filepath.Join(dir, "work")
	// A process that was killed may have left the folder behind.
	if err := os.RemoveAll(work); err != nil {
		return err
	}
	if err := os.Mkdir(work, 0o700); err != nil {
		return err
	}
	defer os.RemoveAll(work)

	archive, err := r.get(work, report)
	if err != nil {
		return err
	}
	report(sdk.Progress{Task: "unpacking ONNX Runtime"})
	if err := download.Verify(archive, r.sha256); err != nil {
		return err
	}
	unpacked := filepath.Join(work, b.file)
	sum, err := unpack(archive, r.member, unpacked)
	if err != nil {
		return fmt.Errorf("unpack %s: %w", filepath.Base(archive), err)
	}
	if err := os.MkdirAll(filepath.Join(dir, sum), 0o700); err != nil {
		return err
	}
	return os.Rename(unpacked, filepath.Join(dir, sum, b.file))
}
