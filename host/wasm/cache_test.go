package wasm

import (
	"bytes"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/anole/anole/host/internal/sandbox"
	"github.com/anole/anole/internal/wasmcache"
)

// The supervisor's tests run whole Go guests. This module compiles at once:
//
//	(module (func (export "seven") (result i32) i32.const 7))
var seven = []byte("\x00asm\x01\x00\x00\x00" +
	"\x01\x05\x01\x60\x00\x01\x7f" + // types
	"\x03\x02\x01\x00" + // functions
	"\x07\x09\x01\x05seven\x00\x00" + // exports
	"\x0a\x06\x01\x04\x00\x41\x07\x0b") // code

func runSeven(t *testing.T, cacheRoot string) {
	t.Helper()
	g, err := open(sandbox.Guest{Wasm: seven, Memory: 8 << 20, Cache: cacheRoot})
	if err == nil {
		_, err = g.call("seven", nil)
	}
	if want := "returned the code 7 instead of a reply"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %q", err, want)
	}
}

func entriesOf(t *testing.T, root string) []string {
	t.Helper()
	entries := wasmcache.Entries(root, seven)
	if len(entries) != 2 {
		t.Fatalf("the sound entries are %q, want the module and Extism's kernel", entries)
	}
	return entries
}

func TestCacheIsReused(t *testing.T) {
	root := t.TempDir()
	runSeven(t, root)
	entry := entriesOf(t, root)[0]
	written := time.Unix(1e9, 0)
	if err := os.Chtimes(entry, written, written); err != nil {
		t.Fatal(err)
	}
	runSeven(t, root)
	if info, err := os.Stat(entry); err != nil || !info.ModTime().Equal(written) {
		t.Errorf("the entry was not kept: %v", err)
	}
}

func TestDamagedEntryIsReplaced(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"empty":     func([]byte) []byte { return nil },
		"cut short": func(b []byte) []byte { return b[:len(b)/2] },
		"an offset": func(b []byte) []byte {
			const magic, count = 6, 4
			b[magic+1+int(b[magic])+count] ^= 0x40 // This is an offset that wazero would jump to.
			return b
		},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			runSeven(t, root)
			damaged := map[string][]byte{}
			for _, entry := range entriesOf(t, root) {
				data, _ := os.ReadFile(entry)
				damaged[entry] = damage(data)
				if err := os.WriteFile(entry, damaged[entry], 0o600); err != nil {
					t.Fatal(err)
				}
			}
			runSeven(t, root)
			for _, entry := range entriesOf(t, root) {
				if data, _ := os.ReadFile(entry); bytes.Equal(data, damaged[entry]) {
					t.Errorf("%s is still damaged", entry)
				}
			}
		})
	}
}

func TestWorksWithoutACache(t *testing.T) {
	runSeven(t, "")
	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	runSeven(t, notAFolder)
}

func TestWorkersShareANewCache(t *testing.T) {
	root := t.TempDir()
	runSeven(t, "") // On its first use, wazero looks up its own version without a lock.
	var workers sync.WaitGroup
	for range 6 {
		workers.Go(func() { runSeven(t, root) })
	}
	workers.Wait()
	runSeven(t, root)
	entriesOf(t, root)
}

func TestUnusedModulesArePruned(t *testing.T) {
	root := t.TempDir()
	ages := map[string]time.Duration{"old": wasmcache.UnusedFor + time.Hour, "recent": wasmcache.UnusedFor - time.Hour}
	for name, age := range ages {
		dir := filepath.Join(root, name)
		used := time.Now().Add(-age)
		if err := os.Mkdir(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(dir, used, used); err != nil {
			t.Fatal(err)
		}
	}
	runSeven(t, root)
	_, old := os.Stat(filepath.Join(root, "old"))
	_, recent := os.Stat(filepath.Join(root, "recent"))
	if old == nil || recent != nil {
		t.Errorf("old: %v; recent: %v; want only the old one gone", old, recent)
	}
}
