package supervisor

import (
	"bytes"
	"fmt"
	"math"
	"time"
)

// Limits bound what a plugin may use. Zero stands for the default.
type Limits struct {
	// Timeout is the time for one call, from when the worker takes it. The
	// default is 30 seconds and more for a large request; see [Limits.timeout].
	Timeout time.Duration
	// Memory is in bytes: 1 GiB by default for Wasm, and 4 GiB for a process.
	// A process is held to it on Linux only.
	Memory int64
}

const (
	wasmMemory    = 1 << 30
	processMemory = 4 << 30
	// sandboxMemory is what a Wasm worker may hold besides its guest's memory
	// and the messages: compiled code, tables and the stack.
	sandboxMemory = 512 << 20
	// memoryInterval is how often a busy worker's memory is looked at.
	memoryInterval = 50 * time.Millisecond

	// startTimeout bounds the handshake, and then describe.
	startTimeout   = 30 * time.Second
	compileTimeout = 5 * time.Minute
	// cancelGrace is how long a call may run on after its caller has left. Most
	// end by then, which saves the next caller a restart.
	cancelGrace = time.Second

	maxMessage = math.MaxInt32 - 16 // gRPC's limit, less the BytesValue around it
)

// Time per MiB of request. A model reads far more slowly than a parser.
const (
	parserPace = 2 * time.Second
	modelPace  = 10 * time.Minute
)

// timeout returns the time for a request of size bytes.
func (l Limits) timeout(size int, pace time.Duration) time.Duration {
	if l.Timeout > 0 {
		return l.Timeout
	}
	return 30*time.Second + time.Duration(float64(size)/(1<<20)*float64(pace)).Truncate(time.Second)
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
// to grow when it is decoded.
func maxReply(request []byte) int {
	return int(min(max(256<<20, 4*int64(len(request))), maxMessage))
}

// checkHeaderSize refuses a reply that would be out of all proportion once
// decoded: the three bytes "{}," can become a whole document.
func checkHeaderSize(request, reply []byte) error {
	header, _, _ := bytes.Cut(reply, []byte{'\n'})
	objects, values := bytes.Count(header, []byte{'{'}), bytes.Count(header, []byte{','})
	if limit := 2_000_000 + len(request)/16; objects > limit || values > 8*limit {
		return fmt.Errorf("its header has more than %d objects or %d values", limit, 8*limit)
	}
	return nil
}
