package digest

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func writeOld(t *testing.T, path string, fill byte) string {
	t.Helper()
	data, old := bytes.Repeat([]byte{fill}, worthNoting), time.Unix(1e9, 0)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, old, old); err != nil {
		t.Fatal(err)
	}
	return Bytes(data)
}

func TestAnUnchangedFileIsNotReadAgain(t *testing.T) {
	t.Setenv("ANOLE_CACHE", t.TempDir())
	path := filepath.Join(t.TempDir(), "weights")
	sum := writeOld(t, path, 'a')
	if !Is(path, sum) {
		t.Fatal("the first reading is wrong")
	}
	// An answer that only the note could give shows that the file was not read.
	note, _ := os.ReadFile(notePath(path))
	planted := strings.Repeat("0", len(sum))
	if err := os.WriteFile(notePath(path), bytes.Replace(note, []byte(sum), []byte(planted), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	if !Is(path, planted) {
		t.Error("the file was read again")
	}
	if Forget(path); !Is(path, sum) {
		t.Error("the note was used after Forget")
	}
}

func TestAReplacementOfTheSameSizeAndDateIsNoticed(t *testing.T) {
	t.Setenv("ANOLE_CACHE", t.TempDir())
	path := filepath.Join(t.TempDir(), "weights")
	before, after := writeOld(t, path, 'a'), writeOld(t, path+".new", 'b')
	if identity(path) == "" {
		t.Skip("this system gives only sizes and dates")
	}
	if !Is(path, before) || os.Rename(path+".new", path) != nil || !Is(path, after) {
		t.Error("got a stale checksum")
	}
}
