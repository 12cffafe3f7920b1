package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

func (r *release) archive(t target, files []file) (file, error) {
	var data bytes.Buffer
	folder := fmt.Sprintf("anole-%s-%s-%s%s", r.version, t.os, t.arch, t.label())
	pack, extension := r.tar, ".tar.gz"
	if t.os == "windows" {
		pack, extension = r.zip, ".zip"
	}
	err := pack(&data, folder, files)
	return file{folder + extension, data.Bytes(), 0o644}, err
}

func (r *release) tar(out io.Writer, folder string, files []file) error {
	packed := gzip.NewWriter(out)
	w := tar.NewWriter(packed)
	for _, f := range files {
		if err := w.WriteHeader(&tar.Header{Name: folder + "/" + f.name, Size: int64(len(f.data)), Mode: int64(f.mode), ModTime: r.date}); err != nil {
			return err
		} else if _, err := w.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(), packed.Close())
}

func (r *release) zip(out io.Writer, folder string, files []file) error {
	w := zip.NewWriter(out)
	for _, f := range files {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: r.date})
		if err != nil {
			return err
		} else if _, err := entry.Write(f.data); err != nil {
			return err
		}
	}
	return w.Close()
}

// debianPaths has the places of the files that are not documentation.
var debianPaths = map[string]string{
	"anole":                  "usr/bin/anole",
	"LICENSE":                "usr/share/doc/anole/copyright",
	"completions/anole.bash": "usr/share/bash-completion/completions/anole",
	"completions/_anole":     "usr/share/zsh/vendor-completions/_anole",
	"completions/anole.fish": "usr/share/fish/vendor_completions.d/anole.fish",
}

const control = `Package: anole
Version: %s
Architecture: %s
Maintainer: The anole project
Installed-Size: %d
Depends: libc6 (>= %s), ca-certificates
Suggests: tesseract-ocr
Section: text
Priority: optional
Homepage: https://github.com/anole/anole
Description: search a folder from any MCP client, with citations
 anole indexes documents, and searches them by meaning and by keyword.
`

func (r *release) debian(t target, files []file) (deb file, err error) {
	var placed []file
	size := 0
	for _, f := range files {
		if path, ok := debianPaths[f.name]; ok {
			f.name = path
		} else if strings.HasPrefix(f.name, "completions/") {
			continue
		} else {
			f.name = "usr/share/doc/anole/" + f.name
		}
		placed, size = append(placed, f), size+len(f.data)
	}
	// A tilde makes a candidate older than its release.
	version := strings.Replace(r.version, "-", "~", 1)
	placed = append(placed, file{"DEBIAN/control", fmt.Appendf(nil, control, version, t.arch, size>>10, glibc), 0o644})
	deb, root := file{name: fmt.Sprintf("anole%s_%s_%s.deb", t.label(), version, t.arch), mode: 0o644}, filepath.Join(r.work, t.arch)
	if err := write(root, placed); err != nil {
		return deb, err
	}
	path, env := filepath.Join(r.work, deb.name), []string{fmt.Sprint("SOURCE_DATE_EPOCH=", r.date.Unix())}
	if _, err := output(env, "dpkg-deb", "--root-owner-group", "-Zgzip", "--build", root, path); err != nil {
		return deb, err
	}
	deb.data, err = os.ReadFile(path)
	return deb, err
}
