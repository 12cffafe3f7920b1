// Package testenv has what tests in several packages need from their surroundings.
package testenv

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

// Lacks ends a test that cannot run on this machine. It skips for a user, and
// fails in CI, where a missing model or server must not pass for success.
func Lacks(t testing.TB, format string, args ...any) {
	t.Helper()
	if InCI() {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// InCI reports whether this is the full check, which can afford what would make a developer's run slow.
func InCI() bool { return os.Getenv("CI") == "true" }

// Folder returns a new temporary folder, by its real path, with the given files.
func Folder(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		Write(t, filepath.Join(dir, name), text)
	}
	return dir
}

// Write creates a file and the folders above it.
func Write(t testing.TB, path, text string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	Must(t, os.WriteFile(path, []byte(text), 0o666))
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until a condition holds. Its limit only ends a test that would hang, and measures nothing.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("it never happened: %s", what)
		}
	}
}

// NodePackage returns the folder of an npm package under NODE_PATH.
func NodePackage(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(os.Getenv("NODE_PATH"), name)
	if _, err := os.Stat(dir); err != nil {
		Lacks(t, "NODE_PATH lacks %s; .ci/package.json lists what the tests use", name)
	}
	return dir
}

// Number returns that in a variable, so that a long run can have other numbers than CI.
func Number(name string, otherwise int) int {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return n
	}
	return otherwise
}
