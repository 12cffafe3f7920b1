package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Tesseract lets the tesseract of this test and its children see only some language packs.
// It returns a function that installs one more.
func Tesseract(t *testing.T, packs ...string) (install func(pack string)) {
	// The listing starts with: List of available languages in "/usr/share/tessdata/" (3):
	listing, err := exec.Command("tesseract", "--list-langs").Output()
	quoted := strings.Split(string(listing), `"`)
	if err != nil || len(quoted) < 3 {
		Lacks(t, "tesseract 5 is not installed")
	}
	installed := quoted[1]

	folder := t.TempDir()
	t.Setenv("TESSDATA_PREFIX", folder)
	install = func(pack string) {
		file := pack + ".traineddata"
		if _, err := os.Stat(filepath.Join(installed, file)); err != nil {
			Lacks(t, "tesseract lacks the pack %s", pack)
		}
		Must(t, os.Symlink(filepath.Join(installed, file), filepath.Join(folder, file)))
	}
	for _, pack := range packs {
		install(pack)
	}
	return install
}
