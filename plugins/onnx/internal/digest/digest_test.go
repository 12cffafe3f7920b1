package digest

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/internal/testenv"
)

func writeOld(t *testing.T, path string, fill byte) string {
	t.Helper()
	data := bytes.Repeat([]byte{fill}, minCachedSize)
	old := time.Unix(1e9, 0)
	testenv.Must(t, os.WriteFile(path, data, 0o644))
	testenv.Must(t, os.Chtimes(path, old, old))
	return Bytes(data)
}

func TestAnUnchangedFileIsNotReadAgain(t *testing.T) {
	t.Setenv("ANOLE_CACHE", t.TempDir())
	path := filepath.Join(t.TempDir(), "weights")
	sum := writeOld(t, path, 'a')
	if !Is(path, sum) {
		t.Fatal("the first reading is wrong")
	}
	// An answer that only the cache could give shows that the file was not read.
	entry, _ := os.ReadFile(entryPath(path))
	forged := strings.Repeat("0", len(sum))
	testenv.Write(t, entryPath(path), strings.Replace(string(entry), sum, forged, 1))
	if !Is(path, forged) {
		t.Error("the file was read again")
	}
	Forget(path)
	if !Is(path, sum) {
		t.Error("the cached sum was used after Forget")
	}
}

func TestAReplacementOfTheSameSizeAndDateIsNoticed(t *testing.T) {
	t.Setenv("ANOLE_CACHE", t.TempDir())
	path := filepath.Join(t.TempDir(), "weights")
	before := writeOld(t, path, 'a')
	after := writeOld(t, path+".new", 'b')
	if identity(path) == "" {
		t.Skip("this system gives only sizes and dates")
	}
	if !Is(path, before) || os.Rename(path+".new", path) != nil || !Is(path, after) {
		t.Error("got a stale checksum")
	}
}
