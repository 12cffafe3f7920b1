package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// debianPaths says where the files that are not documentation are installed.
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

func (r *release) debian(t target, files []file) (file, error) {
	installed, size := debianLayout(files)
	// A tilde makes a release candidate sort before its release.
	version := strings.Replace(r.version, "-", "~", 1)
	description := fmt.Appendf(nil, control, version, t.arch, size>>10, glibc)
	root := filepath.Join(r.work, t.arch)
	if err := write(root, append(installed, file{"DEBIAN/control", description, 0o644})); err != nil {
		return file{}, err
	}

	name := fmt.Sprintf("anole%s_%s_%s.deb", t.label(), version, t.arch)
	path := filepath.Join(r.work, name)
	env := []string{fmt.Sprint("SOURCE_DATE_EPOCH=", r.date.Unix())}
	if _, err := output(env, "dpkg-deb", "--root-owner-group", "-Zgzip", "--build", root, path); err != nil {
		return file{}, err
	}
	data, err := os.ReadFile(path)
	return file{name, data, 0o644}, err
}

// debianLayout returns the files under the paths that they are installed at, and their total size.
func debianLayout(files []file) (installed []file, size int) {
	for _, f := range files {
		path, hasOwnPath := debianPaths[f.name]
		if !hasOwnPath && strings.HasPrefix(f.name, "completions/") {
			continue // Debian has no folder for PowerShell's completions.
		}
		f.name = cmp.Or(path, "usr/share/doc/anole/"+f.name)
		installed = append(installed, f)
		size += len(f.data)
	}
	return installed, size
}
