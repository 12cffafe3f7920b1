package pdf

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/anole/anole/internal/cachedir"
	"github.com/anole/anole/internal/wasmcache"
)

const (
	// memoryPages is 1 GiB in Wasm's pages of 64 KiB, the same limit as for any other guest.
	memoryPages = 1 << 30 >> 16
	// scratchBytes has room for the largest structure that a function fills, which is eight floats.
	scratchBytes = 64
)

// cacheKey names PDFium's folder in the cache. That is usually derived from a module's bytes, but the library does not
// export those. Within the folder, wazero tells the versions apart.
const cacheKey = "pdfium"

// pool compiles PDFium once for the process.
var pool = sync.OnceValues(func() (pdfium.Pool, error) {
	// The cache only saves some seconds, so PDFs are still read without one.
	root, _ := cachedir.Path("pdfium")
	return wasmcache.Compile(root, []byte(cacheKey), newPool)
})

// newPool compiles PDFium, through a cache of native code unless cacheDir is empty.
func newPool(cacheDir string) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false).WithMemoryLimitPages(memoryPages).
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	if cacheDir != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	// The library's defaults would mount the whole disk, and write to stdout.
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), min(runtime.GOMAXPROCS(0), 4)),
		MaxTotal:      1,
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(),
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

// A handle is an address in PDFium's memory. It is 0 for an object that is not there.
type handle = int

type function interface {
	CallWithStack(ctx context.Context, stack []uint64) error
}

type memory interface {
	Read(offset, count uint32) ([]byte, bool)
}

// An instance calls PDFium's C functions by their names. The library's typed methods cannot be used for a
// page's content: they keep a record of every object until the file is closed, and there may be one for each glyph.
//
// After a call has failed, the later ones return zeros until err is cleared.
type instance struct {
	io.Closer
	module    reflect.Value
	memory    memory
	functions map[string]function
	stack     [8]uint64
	// scratch is where functions are told to put their results.
	scratch handle
	err     error
}

func newInstance() (*instance, error) {
	instances, err := pool()
	if err != nil {
		return nil, err
	}
	library, err := instances.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, err
	}
	// The library exports its module, but under a type that only reflection can reach.
	module := reflect.ValueOf(library.GetImplementation()).Elem().FieldByName("Module")
	in := &instance{Closer: library, module: module, functions: map[string]function{}}
	in.memory = module.MethodByName("Memory").Call(nil)[0].Interface().(memory)
	in.scratch = in.allocate(scratchBytes)
	return in, nil
}

// close drops the instance, and with it all that PDFium holds.
func (in *instance) close() { _ = in.Close() }

func (in *instance) function(name string) function {
	f, isKnown := in.functions[name]
	if !isKnown {
		found := in.module.MethodByName("ExportedFunction").Call([]reflect.Value{reflect.ValueOf(name)})
		f, _ = found[0].Interface().(function)
		in.functions[name] = f
	}
	return f
}

// invoke calls a function whose arguments are integers or handles, and returns the bits of its result.
func (in *instance) invoke(name string, arguments ...int) uint64 {
	f := in.function(name)
	if f == nil {
		in.err = fmt.Errorf("PDFium has no function %s", name)
	}
	if in.err != nil {
		return 0
	}
	for i, argument := range arguments {
		in.stack[i] = uint64(uint32(argument))
	}
	in.err = f.CallWithStack(context.Background(), in.stack[:])
	if in.err != nil {
		return 0
	}
	return in.stack[0]
}

// call is for a function that returns an integer, a handle or nothing.
func (in *instance) call(name string, arguments ...int) int {
	return int(int32(in.invoke(name, arguments...)))
}

// succeeds is for a function that returns a truth value.
func (in *instance) succeeds(name string, arguments ...int) bool {
	return in.call(name, arguments...) != 0
}

// allocate returns memory that the caller frees.
func (in *instance) allocate(size int) handle {
	address := in.call("malloc", size)
	if address == 0 && in.err == nil {
		in.err = errors.New("PDFium is out of memory")
	}
	return address
}

// view returns a part of PDFium's memory, which is valid until the next call.
func (in *instance) view(address handle, size int) []byte {
	data, isInside := in.memory.Read(uint32(address), uint32(size))
	if !isInside || address == 0 {
		return make([]byte, size)
	}
	return data
}

// store copies data into PDFium's memory, with a zero byte after it. The caller frees it.
func (in *instance) store(data []byte) handle {
	address := in.allocate(len(data) + 1)
	stored := in.view(address, len(data)+1)
	copy(stored, data)
	stored[len(data)] = 0
	return address
}

// float returns the float at an index of the scratch memory.
func (in *instance) float(index int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32(in.view(in.scratch+4*index, 4)))
}

// double returns the double at an index of the scratch memory.
func (in *instance) double(index int) float32 {
	return float32(math.Float64frombits(binary.LittleEndian.Uint64(in.view(in.scratch+8*index, 8))))
}

// bytes is for a function whose last arguments are a buffer and its size, and which returns the size that it needs.
func (in *instance) bytes(name string, arguments ...int) string {
	size := in.call(name, append(arguments, 0, 0)...)
	if size <= 0 {
		return ""
	}
	buffer := in.allocate(size)
	defer in.call("free", buffer)
	in.call(name, append(arguments, buffer, size)...)
	return string(in.view(buffer, size))
}

// narrowText is [instance.bytes] for UTF-8.
func (in *instance) narrowText(name string, arguments ...int) string {
	return strings.TrimRight(in.bytes(name, arguments...), "\x00")
}

// text is [instance.bytes] for UTF-16.
func (in *instance) text(name string, arguments ...int) string {
	units := unitsOf([]byte(in.bytes(name, arguments...)))
	return strings.TrimRight(string(utf16.Decode(units)), "\x00")
}

// value is [instance.text] for a function that looks up a key in an object.
func (in *instance) value(name string, object handle, key string) string {
	stored := in.store([]byte(key))
	defer in.call("free", stored)
	return in.text(name, object, stored)
}

func unitsOf(data []byte) []uint16 {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return units
}
