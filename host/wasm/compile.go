package wasm

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"time"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
)

// unusedFor is how long compiled code outlives its last use. Every build of a
// plugin leaves an entry several times its size.
const unusedFor = 30 * 24 * time.Hour

// compile turns a module into native code, through the cache if it can.
//
// wazero writes each entry under another name and renames it, so workers need
// no lock. At worst two of them compile the same module.
func compile(wasm []byte, cache string) (*extism.CompiledPlugin, error) {
	if cache == "" {
		return compileIn(wasm, "")
	}
	// A folder for each module lets a damaged entry go without taking the
	// others. A collision is harmless: wazero names the entries by SHA-256.
	dir := filepath.Join(cache, fmt.Sprintf("%08x", crc32.ChecksumIEEE(wasm)))
	now := time.Now()
	if os.Chtimes(dir, now, now) != nil {
		prune(cache, now.Add(-unusedFor))
	}
	for range 2 {
		if compiled, err := compileIn(wasm, dir); err == nil {
			return compiled, nil
		}
		if os.RemoveAll(dir) != nil {
			break
		}
	}
	// Either the cache cannot be written or the module is at fault.
	return compileIn(wasm, "")
}

func compileIn(wasm []byte, dir string) (compiled *extism.CompiledPlugin, err error) {
	defer func() {
		// wazero trusts the lengths in a cache entry.
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
	if dir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(dir)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), min(runtime.GOMAXPROCS(0), 4))
	// The manifest allows no hosts and no paths.
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: wasm}}}
	return extism.NewCompiledPlugin(ctx, manifest, extism.PluginConfig{RuntimeConfig: config, EnableWasi: true}, nil)
}

// prune removes the modules last used before a time. What it cannot remove
// now is left for the next new module.
func prune(cache string, before time.Time) {
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(before) {
			_ = os.RemoveAll(filepath.Join(cache, entry.Name()))
		}
	}
}
