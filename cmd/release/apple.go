package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var dynamicImport = regexp.MustCompile(`(?m)^//go:cgo_import_dynamic \S+ (\S+) "(/System/\S+|/usr/lib/libresolv\S+)"`)

// appleStubs returns the linker's flags for macOS. A linker needs only the names in a system library. zig has
// those of libSystem; the few others that Go uses come with Apple's SDK alone, so they are listed from Go's sources.
func (r *release) appleStubs(t target) (string, error) {
	sources, err := output(t.env(), "go", "list", "-deps", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`, "net/http")
	if err != nil {
		return "", err
	}
	symbols := map[string][]string{}
	for source := range strings.Lines(string(sources)) {
		text, _ := os.ReadFile(strings.TrimSpace(source)) // the linker names what is missing
		for _, m := range dynamicImport.FindAllStringSubmatch(string(text), -1) {
			symbols[m[2]] = append(symbols[m[2]], "_"+m[1])
		}
	}
	var stubs []file
	for library, names := range symbols {
		name, _, _ := strings.Cut(path.Base(library), ".")
		if strings.Contains(library, ".framework") {
			name += ".framework/" + name
		}
		const targets = "targets: [ x86_64-macos, arm64-macos ]"
		stubs = append(stubs, file{name + ".tbd", fmt.Appendf(nil, "--- !tapi-tbd\ntbd-version: 4\n%s\ninstall-name: '%s'\nexports:\n  - %[1]s\n    symbols: [ %[3]s ]\n...\n",
			targets, library, strings.Join(names, ", ")), 0o644})
	}
	dir := filepath.Join(r.work, "apple")
	return fmt.Sprintf(" -extldflags '-L%s -F%[1]s'", dir), write(dir, stubs)
}
