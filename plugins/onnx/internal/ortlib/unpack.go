package ortlib

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/anole/anole/plugins/onnx/internal/download"
)

// unpack copies the file whose path ends in member out of a verified archive, and returns its SHA-256.
func unpack(archive, member, dest string) (string, error) {
	f, err := os.Open(archive)
	if err != nil {
		return "", err
	}
	defer f.Close()
	find := findInZip
	if strings.HasSuffix(archive, ".tgz") {
		find = findInTar
	}
	content, err := find(f, member)
	if errors.Is(err, io.EOF) {
		return "", fmt.Errorf("it has no %s", member)
	}
	if err != nil {
		return "", err
	}

	out, err := os.OpenFile(dest, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(out, hash), content)
	return hex.EncodeToString(hash.Sum(nil)), errors.Join(err, out.Sync(), out.Close())
}

func findInZip(f *os.File, member string) (io.Reader, error) {
	r, err := zip.NewReader(f, download.SizeOf(f.Name()))
	if err != nil {
		return nil, err
	}
	for _, file := range r.File {
		if strings.HasSuffix(file.Name, member) {
			return file.Open()
		}
	}
	return nil, io.EOF
}

func findInTar(f *os.File, member string) (io.Reader, error) {
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		return nil, err
	}
	r := tar.NewReader(unzipped)
	for {
		header, err := r.Next()
		if err != nil {
			return nil, err
		}
		if header.Typeflag == tar.TypeReg && strings.HasSuffix(header.Name, member) {
			return r, nil
		}
	}
}
