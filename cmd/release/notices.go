package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesName = "THIRD-PARTY-NOTICES.txt"

const preface = `anole includes the work of others, under the licences below.

The source code of each Go module is at the address that is its name, at the version
given. That includes go-plugin and yamux, which are used unchanged under the
Mozilla Public License 2.0. The models and ONNX Runtime are downloaded, and are not included.
`

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_.][a-z0-9-]+)?(\.txt|\.md)?$`)

// A licence is a file of legal text, with the title of the work that it covers.
type licence struct{ title, path string }

// notices joins the licences of Go, of the code that plugins carry, and of each Go module that is in the binary
// or in its Wasm modules.
func notices(t target) (file, error) {
	native, err := moduleLicences(t.env(), "./cmd/anole")
	if err != nil {
		return file{}, err
	}
	guests, err := moduleLicences([]string{"GOOS=wasip1", "GOARCH=wasm"}, "./plugins/stock/internal/guest/...")
	if err != nil {
		return file{}, err
	}
	goroot, err := output(nil, "go", "env", "GOROOT")
	if err != nil {
		return file{}, err
	}
	all := slices.Concat(native, guests)
	all = append(all, licence{"Go", filepath.Join(strings.TrimSpace(string(goroot)), "LICENSE")})
	carried, _ := filepath.Glob("plugins/*/licenses/*") // The pattern is valid.
	for _, path := range carried {
		plugin := filepath.Dir(filepath.Dir(path))
		all = append(all, licence{"Compiled into " + filepath.ToSlash(plugin), path})
	}
	slices.SortFunc(all, func(a, b licence) int {
		return cmp.Or(cmp.Compare(a.title, b.title), cmp.Compare(a.path, b.path))
	})

	text := []byte(preface)
	for _, l := range slices.Compact(all) {
		content, err := os.ReadFile(l.path)
		if err != nil {
			return file{}, err
		}
		text = fmt.Appendf(text, "\n%s\n%s: %s\n\n%s", strings.Repeat("=", 78), l.title, filepath.Base(l.path), content)
	}
	return file{noticesName, text, 0o644}, nil
}

// moduleLicences returns the licences of the packages from other modules that a program depends on.
func moduleLicences(env []string, program string) ([]licence, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	listing, err := output(env, "go", "list", "-deps", "-f", format, program)
	if err != nil {
		return nil, err
	}
	var licences []licence
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			continue
		}
		module := fields[0]
		paths := licenceFiles(fields[1], fields[2])
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s has no licence file", module)
		}
		for _, path := range paths {
			licences = append(licences, licence{module, path})
		}
	}
	return licences, nil
}

// licenceFiles returns the licence files in a package's folder and in each folder above it, up to its module's.
func licenceFiles(moduleDir, packageDir string) (paths []string) {
	for dir := packageDir; len(dir) >= len(moduleDir); dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(dir) // The caller fails if no licence is found.
		for _, entry := range entries {
			name := entry.Name()
			if licenceName.MatchString(name) && !entry.IsDir() && filepath.Ext(name) != ".go" {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}
