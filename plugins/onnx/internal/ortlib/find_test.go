package ortlib

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
)

// libraries puts empty files where the system's loader would look.
func libraries(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o644))
	}
	t.Setenv("LD_LIBRARY_PATH", dir)
	t.Setenv("ANOLE_ORT_LIBRARY", "")
	t.Setenv("ANOLE_CACHE", t.TempDir())
	return dir
}

func TestFindTriesEachRecentCopyAndThenAsksForADownload(t *testing.T) {
	dir := libraries(t, "libonnxruntime.so", "libonnxruntime.so.1", "libonnxruntime.so.1.17.3",
		"libonnxruntime.so.1.31.1", "libonnxruntime.1.23.2.dylib", "libonnxruntime_providers_shared.so.1.31.1")
	var tried []string
	err := Find(func(path string) error {
		if filepath.Dir(path) == dir {
			tried = append(tried, filepath.Base(path))
		}
		return errors.New("for another processor")
	})
	want := []string{"libonnxruntime.1.23.2.dylib", "libonnxruntime.so.1.31.1"}
	if !slices.Equal(tried, want) || !errors.Is(err, ErrMissing) {
		t.Errorf("tried %v and got %v", tried, err)
	}
	testenv.Must(t, Find(func(string) error { return nil }))
}

func TestTheWorkingFolderIsNotSearched(t *testing.T) {
	t.Chdir(libraries(t, "libonnxruntime.so.1.31.1"))
	if got := installed([]string{"", "."}); got != nil {
		t.Errorf("found %v", got)
	}
}

func TestTheUsersChoiceHasNoFallback(t *testing.T) {
	dir := libraries(t, "mine.so", "libonnxruntime.so.1.31.1")
	t.Setenv("ANOLE_ORT_LIBRARY", filepath.Join(dir, "mine.so"))
	err := Find(func(path string) error {
		if filepath.Base(path) == "mine.so" {
			return errors.New("too old")
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "ANOLE_ORT_LIBRARY is unusable: too old") {
		t.Errorf("got %v", err)
	}
}
