package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
)

func (r *release) archive(t target, files []file) (file, error) {
	var data bytes.Buffer
	folder := fmt.Sprintf("anole-%s-%s-%s%s", r.version, t.os, t.arch, t.label())
	pack := r.tar
	extension := ".tar.gz"
	if t.os == "windows" {
		pack = r.zip
		extension = ".zip"
	}
	err := pack(&data, folder, files)
	return file{folder + extension, data.Bytes(), 0o644}, err
}

func (r *release) tar(out io.Writer, folder string, files []file) error {
	packed := gzip.NewWriter(out)
	w := tar.NewWriter(packed)
	for _, f := range files {
		header := tar.Header{
			Name: folder + "/" + f.name, Size: int64(len(f.data)), Mode: int64(f.mode), ModTime: r.date,
		}
		if err := w.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := w.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(), packed.Close())
}

func (r *release) zip(out io.Writer, folder string, files []file) error {
	w := zip.NewWriter(out)
	for _, f := range files {
		header := zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: r.date}
		entry, err := w.CreateHeader(&header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.data); err != nil {
			return err
		}
	}
	return w.Close()
}
