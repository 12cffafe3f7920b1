package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

func TestPackagesUnpackAndRun(t *testing.T) {
	_, err := exec.LookPath("dpkg-deb")
	if err != nil || os.Getenv("CI") != "true" {
		t.Skip("it builds the whole program again, so it runs only with CI=true, and needs dpkg-deb")
	}
	t.Chdir("../..")
	r := release{version: "1.2.3-rc.1", out: t.TempDir()}
	testenv.Must(t, r.run([]string{"linux/" + runtime.GOARCH}, true))
	t.Chdir(r.out)
	run := func(program string, args ...string) string {
		out, err := output(nil, program, args...)
		testenv.Must(t, err)
		return string(out)
	}
	run("sha256sum", "--check", "SHA256SUMS")
	folder := "anole-1.2.3-rc.1-linux-" + runtime.GOARCH + "-no-cgo"
	run("tar", "xf", folder+".tar.gz")
	run("dpkg-deb", "--extract", "anole-no-cgo_1.2.3~rc.1_"+runtime.GOARCH+".deb", "root")
	for _, program := range []string{folder + "/anole", "root/usr/bin/anole"} {
		version := run(program, "version")
		if !strings.Contains(version, r.version) {
			t.Error(version)
		}
	}
	found := run(folder+"/anole", "search", "rotate the keys", folder+"/examples/docs")
	if !strings.Contains(found, "secrets.md") {
		t.Error(found)
	}
	for name, words := range map[string][]string{
		filepath.Join(folder, noticesName): {
			"hashicorp/go-plugin v", "Mozilla Public License", "pdfium.txt", "freetype.txt", "Go: LICENSE",
		},
		"root/usr/share/bash-completion/completions/anole": {"__start_anole"},
	} {
		text, err := os.ReadFile(name)
		for _, word := range words {
			if !strings.Contains(string(text), word) {
				t.Errorf("%s lacks %q: %v", name, word, err)
			}
		}
	}
}
