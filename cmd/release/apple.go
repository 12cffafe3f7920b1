package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// dynamicImport matches a symbol that Go imports from a system library of macOS, and that library.
var dynamicImport = regexp.MustCompile(`(?m)^//go:cgo_import_dynamic \S+ (\S+) "(/System/\S+|/usr/lib/libresolv\S+)"`)

// stubFormat is Apple's text format for the names in a library. It takes the library's path and its symbols.
const stubFormat = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '%s'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ %s ]
...
`

// appleStubs returns the linker's flags for macOS. A linker needs only the names in a system library. zig has
// those of libSystem; the few others that Go uses come with Apple's SDK alone, so they are listed from Go's sources.
func (r *release) appleStubs(t target) (string, error) {
	const eachGoFile = `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`
	sources, err := output(t.env(), "go", "list", "-deps", "-f", eachGoFile, "net/http")
	if err != nil {
		return "", err
	}
	symbols := map[string][]string{}
	for source := range strings.Lines(string(sources)) {
		text, _ := os.ReadFile(strings.TrimSpace(source)) // If a file cannot be read, the linker names what is missing.
		for _, m := range dynamicImport.FindAllStringSubmatch(string(text), -1) {
			library := m[2]
			symbols[library] = append(symbols[library], "_"+m[1])
		}
	}

	var stubs []file
	for library, names := range symbols {
		name, _, _ := strings.Cut(path.Base(library), ".")
		if strings.Contains(library, ".framework") {
			name += ".framework/" + name
		}
		stub := fmt.Appendf(nil, stubFormat, library, strings.Join(names, ", "))
		stubs = append(stubs, file{name + ".tbd", stub, 0o644})
	}
	dir := filepath.Join(r.work, "apple")
	return fmt.Sprintf(" -extldflags '-L%s -F%[1]s'", dir), write(dir, stubs)
}
