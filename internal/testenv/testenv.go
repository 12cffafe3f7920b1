// Package testenv has what tests in several packages need from their surroundings.
//
// There are two kinds of run. A plain "go test" is quick, and skips what the machine lacks. The full check, .ci/run,
// sets CI=true: it then skips nothing, and runs the long form of each test. [Lacks], [OnlyInCI] and [Size] are how a
// test tells the two apart.
package testenv

import (
	"bytes"
	"io/fs"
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

// OnlyInCI skips a test that is too heavy for a plain run. The reason says what makes it so.
func OnlyInCI(t testing.TB, reason string) {
	t.Helper()
	if !InCI() {
		t.Skipf("%s, so it runs only with CI=true", reason)
	}
}

// ForbidDownloads is for TestMain. A plain run then uses the models that the machine has, and skips the tests of
// the others. CI still downloads them.
func ForbidDownloads() {
	if !InCI() {
		_ = os.Setenv("HF_HUB_OFFLINE", "1") // Only an invalid name could fail.
	}
}

// Size returns how much work a test should do: a little in a plain run, and more in CI.
func Size(plain, inCI int) int {
	if InCI() {
		return inCI
	}
	return plain
}

// Folder returns a new temporary folder, by its real path, with the given files.
func Folder(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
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

// Read returns the content of a file.
func Read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Must(t, err)
	return string(data)
}

// IsOnDisk reports whether any file under a folder contains a text.
func IsOnDisk(t testing.TB, dir, text string) bool {
	t.Helper()
	found := false
	Must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		// Reading fails for a folder, a held lock and a file that has just gone. None of those has any text.
		data, _ := os.ReadFile(path)
		found = found || bytes.Contains(data, []byte(text))
		return nil
	}))
	return found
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
	deadline := time.Now().Add(time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened: %s", what)
		}
		time.Sleep(20 * time.Millisecond)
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

// Number returns the number in an environment variable, such as ANOLE_SEED, or else a default.
func Number(name string, otherwise int) int {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return n
	}
	return otherwise
}
