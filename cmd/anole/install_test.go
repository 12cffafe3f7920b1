package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// expectRefusal runs a command that must fail, and checks what it prints against a pattern.
func expectRefusal(t *testing.T, dir, pattern string, args ...string) {
	t.Helper()
	out, err := command(dir, args...).CombinedOutput()
	if err == nil || !matches(pattern, string(out)) {
		t.Errorf("%v: %v, and no %q in:\n%s", args, err, pattern, out)
	}
}

func TestInstallFromURL(t *testing.T) {
	site := t.TempDir()
	file := filepath.Join(site, "misfit.wasm")
	must(t, buildMisfit("wasm", "1", file))
	wasm, err := os.ReadFile(file)
	must(t, err)
	sum := fmt.Sprintf("%x", sha256.Sum256(wasm))
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	defer server.Close()
	url := server.URL + "/misfit.wasm"

	dir := t.TempDir()
	wrong := strings.Repeat("0", len(sum))
	expectRefusal(t, dir, "is "+sum+", and not 000", "plugin", "install", url, "--sha256", wrong)
	expectRefusal(t, dir, "is "+sum+", and not 000", "plugin", "install", file, "--sha256", wrong)
	expectRefusal(t, dir, "not a SHA-256", "plugin", "install", url, "--sha256", sum[:12])
	expectRefusal(t, dir, "is empty", "plugin", "install", file, "--sha256", "")
	expectRefusal(t, dir, `loader misfit for "\*.odd".*misfit.wasm' --sha256 `+sum, "plugin", "install", url)
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Fatalf("the refusals left %v", left)
	}
	r := reply[host.InstallReply](t, command(dir, "plugin", "install", url, "--sha256", strings.ToUpper(sum)))
	if r.Module != "misfit" || r.SHA256 != sum {
		t.Errorf("%+v", r)
	}
}

func TestProgramWithWrongSumIsNotRun(t *testing.T) {
	needPython(t, "sys")
	dir := testenv.Folder(t, map[string]string{"main.py": `open("ran", "w")`})
	expectRefusal(t, dir, "SHA-256", "plugin", "install", "main.py", "--sha256", strings.Repeat("0", 64))
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("the script ran")
	}
}
