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

	"github.com/anole/anole/internal/testenv"
)

// A plugin from a URL is installed only with its SHA-256, and a refusal leaves nothing behind.
func TestInstallFromURL(t *testing.T) {
	t.Parallel()
	file := absolute(t, calendarPlugin)
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte(testenv.Read(t, file))))
	web := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(file))))
	defer web.Close()
	url := web.URL + "/calendar.wasm"

	w := newWorkspace(t, nil)
	wrong := strings.Repeat("0", len(sum))
	w.fails("is "+sum+", and not 000", "plugin", "install", url, "--sha256", wrong)
	w.fails("is "+sum+", and not 000", "plugin", "install", file, "--sha256", wrong)
	w.fails("not a SHA-256", "plugin", "install", url, "--sha256", sum[:12])
	w.fails("is empty", "plugin", "install", file, "--sha256", "")
	w.fails(`loader calendar for "\*.ics".*calendar.wasm' --sha256 `+sum, "plugin", "install", url)
	if left, _ := os.ReadDir(w.dir); len(left) > 0 {
		t.Fatalf("the refusals left %v", left)
	}

	installed := w.install(url, "--sha256", strings.ToUpper(sum))
	if installed.Module != "calendar" || installed.SHA256 != sum {
		t.Errorf("%+v", installed)
	}
}

func TestProgramWithWrongSumIsNotRun(t *testing.T) {
	t.Parallel()
	needPython(t, "sys")
	w := newWorkspace(t, map[string]string{"main.py": `open("ran", "w")`})
	w.fails("SHA-256", "plugin", "install", "main.py", "--sha256", strings.Repeat("0", 64))
	if w.exists("ran") {
		t.Error("the script ran")
	}
}
