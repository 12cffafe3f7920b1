package wasm

import (
	"context"
	"fmt"
	"runtime"

	extism "github.com/extism/go-sdk"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/anole/anole/internal/wasmcache"
)

// compile turns a module into native code, through the cache if it can.
func compile(wasm []byte, cacheRoot string) (*extism.CompiledPlugin, error) {
	return wasmcache.Compile(cacheRoot, wasm, func(dir string) (*extism.CompiledPlugin, error) {
		return compileIn(wasm, dir)
	})
}

func compileIn(wasm []byte, dir string) (compiled *extism.CompiledPlugin, err error) {
	defer func() {
		// The module is untrusted input, and may make the compiler panic.
		r := recover()
		if r != nil {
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
	const maxWorkers = 4
	ctx := experimental.WithCompilationWorkers(context.Background(), min(runtime.GOMAXPROCS(0), maxWorkers))
	// The manifest allows no hosts and no paths.
	manifest := extism.Manifest{Wasm: []extism.Wasm{extism.WasmData{Data: wasm}}}
	return extism.NewCompiledPlugin(ctx, manifest, extism.PluginConfig{RuntimeConfig: config, EnableWasi: true}, nil)
}
