// Package treesitter runs tree-sitter's parsers and queries as WebAssembly. The module gets a text and nothing else:
// no files, network or clock. Its memory and its work are bounded, so a file that it cannot handle is only an error.
package treesitter

import (
	"context"
	_ "embed"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/internal/wasmcache"
	"github.com/anole/anole/plugins/internal/wasmfile"
	"github.com/anole/anole/sdk"
)

//go:generate go run ./generate

//go:embed treesitter.wasm.zst
var packed []byte

const (
	// MaxCalls is how many calls of [Query.Run] may be in progress without their memory passing a process's limit.
	MaxCalls = 4

	wasmPageSize = 64 << 10
	memoryPages  = 512 << 20 / wasmPageSize
	// maxIdleMemory is the most that an instance may hold between calls. Wasm memory never shrinks, so a larger
	// instance is closed.
	maxIdleMemory = 128 << 20
)

// A Query is a set of patterns for one grammar. It may use the predicates #any-of? and #not-any-of?.
type Query struct {
	// Grammar is one of the names in generate/crates.go.
	Grammar string
	Source  string
	// MaxDepth is how far below the root a match may start. It spares the walk through all expressions.
	MaxDepth int
}

// A Capture is a node that a pattern has named.
type Capture struct {
	// Name is what the query calls the capture, without the "@".
	Name string
	sdk.Range
}

// A Match is the captures of one pattern at one place.
type Match []Capture

// idle has the instances that no call is using. Each has its own compiled queries.
var idle = make(chan *instance, MaxCalls)

// Run parses a text and returns the matches in it. Syntax errors are skipped over. It is safe for concurrent use.
func (q *Query) Run(text string) ([]Match, error) {
	in, err := takeInstance()
	if err != nil {
		return nil, sdk.Errorf(sdk.Unavailable, "tree-sitter could not start: %v", err)
	}
	matches, err := in.run(q, text)
	if err != nil || in.module.Memory().Size() > maxIdleMemory {
		in.close()
		return matches, err
	}
	select {
	case idle <- in:
	default:
		in.close()
	}
	return matches, nil
}

func takeInstance() (*instance, error) {
	select {
	case in := <-idle:
		return in, nil
	default:
	}
	m, err := compiledModule()
	if err != nil {
		return nil, err
	}
	return newInstance(m)
}

type module struct {
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

var compiledModule = sync.OnceValues(func() (module, error) {
	wasm, err := wasmfile.Unpack(packed)
	if err != nil {
		return module{}, err
	}
	cacheRoot, _ := cachedir.Path("wasm") // Without a cache, the module is compiled every time.
	return wasmcache.Compile(cacheRoot, wasm, func(dir string) (module, error) { return compile(wasm, dir) })
})

func compile(wasm []byte, cacheDir string) (module, error) {
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false).WithMemoryLimitPages(memoryPages)
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return module{}, err
		}
		config = config.WithCompilationCache(cache)
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), min(runtime.GOMAXPROCS(0), 4))
	r := wazero.NewRuntimeWithConfig(ctx, config)

	// The C library imports WASI to print a message before it aborts.
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, r); err != nil {
		return module{}, err
	}
	host := r.NewHostModuleBuilder("host")
	host.NewFunctionBuilder().WithGoFunction(tick, nil, nil).Export("tick")
	if _, err := host.Instantiate(ctx); err != nil {
		return module{}, err
	}
	compiled, err := r.CompileModule(ctx, wasm)
	return module{r, compiled}, err
}
