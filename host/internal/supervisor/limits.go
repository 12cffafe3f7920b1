package supervisor

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/anole/anole/sdk"
)

// Limits bound what a plugin may use. Zero stands for the default.
type Limits struct {
	// Timeout is the wall-clock time for one call, from when the worker takes it. Without one, a call has
	// defaultTimeout and more for a large request, and the time that it waits for a processor is not counted.
	Timeout time.Duration
	// LeastTime replaces defaultTimeout, for a plugin that asks for another time.
	LeastTime time.Duration
	// Memory is in bytes: 1 GiB by default for Wasm, and 4 GiB for a process, or more for a
	// large request. A process is held to it on Linux only.
	Memory int64
}

const (
	wasmMemory    = 1 << 30
	processMemory = 4 << 30
	// memoryStep is the number of bytes in a request for which a worker gets another wasmMemory.
	memoryStep = 32 << 20
	// sandboxMemory is what a Wasm worker may hold besides its guest's memory
	// and the messages: compiled code, tables and the stack.
	sandboxMemory = 512 << 20
	// memoryInterval is how often a busy worker's memory is looked at.
	memoryInterval = 50 * time.Millisecond

	defaultTimeout = 30 * time.Second
	// startTimeout bounds the handshake, and then the call to describe.
	startTimeout   = 30 * time.Second
	compileTimeout = 5 * time.Minute
	// cancelGrace is how long a call may run on after its caller has left. Most
	// end by then, which saves the next caller a restart.
	cancelGrace = time.Second

	maxMessage = math.MaxInt32 - 16 // gRPC's limit, less the BytesValue around it
)

// Each MiB of a request adds this much to its timeout. A model reads far more slowly than a parser.
const (
	parserTimePerMiB = 10 * time.Second
	modelTimePerMiB  = 10 * time.Minute
)

// LeastTime returns the time that one of a module's plugins asks for, up to an hour.
func LeastTime(module sdk.Module, kind sdk.Kind, name string) time.Duration {
	i := slices.IndexFunc(module.Plugins(kind), func(info sdk.Info) bool { return info.Name == name })
	var seconds int
	switch {
	case i < 0:
	case kind == sdk.KindLoader:
		seconds = module.Loaders[i].Seconds
	case kind == sdk.KindEmbedder:
		seconds = module.Embedders[i].Seconds
	case kind == sdk.KindCaptioner:
		seconds = module.Captioners[i].Seconds
	}
	const secondsPerHour = 3600
	return time.Duration(min(max(seconds, 0), secondsPerHour)) * time.Second
}

// timeout returns the time for a request of size bytes.
func (l Limits) timeout(size int, timePerMiB time.Duration) timeout {
	if l.Timeout > 0 {
		return timeout{length: l.Timeout, isWallClock: true}
	}
	forSize := time.Duration(float64(size) / (1 << 20) * float64(timePerMiB)).Truncate(time.Second)
	return timeout{length: cmp.Or(l.LeastTime, defaultTimeout) + forSize}
}

// memoryFor returns the memory for a request of size bytes. It rises in whole steps, because each
// amount has a worker of its own.
func (l Limits) memoryFor(size int, process bool) int64 {
	if l.Memory > 0 {
		return l.Memory
	}
	return max(l.memory(process), int64(1+size/memoryStep)*wasmMemory)
}

func (l Limits) memory(process bool) int64 {
	switch {
	case l.Memory > 0:
		return l.Memory
	case process:
		return processMemory
	}
	return wasmMemory
}

// maxReply leaves room for a compressed file to unpack, and for a large one
// to grow when its keys or column names are repeated beside each value.
func maxReply(request []byte) int {
	return int(min(max(512<<20, 8*int64(len(request))), maxMessage))
}

// checkHeaderSize refuses a reply that would be out of all proportion once
// decoded: the three bytes "{}," can become a whole document.
func checkHeaderSize(request, reply []byte) error {
	header, _, _ := bytes.Cut(reply, []byte{'\n'})
	objects := bytes.Count(header, []byte{'{'})
	values := bytes.Count(header, []byte{','})
	limit := 4_000_000 + len(request)/8
	if objects > limit || values > 8*limit {
		return fmt.Errorf("its header has more than %d objects or %d values", limit, 8*limit)
	}
	return nil
}
