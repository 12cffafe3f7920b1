//go:build cgo

package ort

import (
	"errors"
	"fmt"
	"os"
	"sync"

	binding "github.com/yalue/onnxruntime_go"

	"github.com/anole/anole/plugins/onnx/internal/onnxfile"
	"github.com/anole/anole/sdk"
)

// Supported returns an error if this build cannot run graphs. One with cgo can.
func Supported() error { return nil }

var starting sync.Mutex

// Start loads the shared library, unless the process has one already.
func Start(library string) error {
	starting.Lock()
	defer starting.Unlock()
	if binding.IsInitialized() {
		return nil
	}
	// The library reads this as it loads, before any call could turn it off.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	binding.SetSharedLibraryPath(library)
	if err := binding.InitializeEnvironment(); err != nil {
		return err
	}
	// On Windows, telemetry has a channel of its own.
	return binding.DisableTelemetry()
}

// Session is a loaded graph. Each run uses the calling thread alone, and many
// may go on at once over one copy of the weights.
type Session struct {
	session *binding.DynamicAdvancedSession
	inputs  []onnxfile.Port
}

// Open loads a graph, after [Start], to compute one of its outputs.
func Open(path string, inputs []onnxfile.Port, output string, optimization Optimization) (*Session, error) {
	level := binding.GraphOptimizationLevel(binding.GraphOptimizationLevelEnableAll)
	if optimization == AsWritten {
		level = binding.GraphOptimizationLevelDisableAll
	}
	options, err := binding.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }() // It fails only when it is done twice.
	err = errors.Join(
		options.SetGraphOptimizationLevel(level),
		options.SetIntraOpNumThreads(1),
		options.SetInterOpNumThreads(1),
		// The runtime would cache a memory plan for each shape of input, and nearly every text has another length.
		options.SetMemPattern(false),
	)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(inputs))
	for i, port := range inputs {
		names[i] = port.Name
	}
	session, err := binding.NewDynamicAdvancedSession(path, names, []string{output}, options)
	if err != nil {
		return nil, err
	}
	go trimHeap()
	return &Session{session, inputs}, nil
}

// Run computes the output that was named to [Open].
func (s *Session) Run(inputs Inputs) (Tensor, error) {
	// The last value is the output, which the runtime allocates.
	last := len(s.inputs)
	values := make([]binding.Value, last+1)
	defer func() {
		for _, v := range values {
			if v != nil {
				_ = v.Destroy()
			}
		}
	}()
	for i, port := range s.inputs {
		t, isOffered := inputs[port.Name]
		if !isOffered {
			return Tensor{}, sdk.Errorf(sdk.InvalidSettings, "the model asks for the unknown input %s", port.Name)
		}
		v, err := newValue(port.Type, t)
		if err != nil {
			return Tensor{}, fmt.Errorf("input %s: %w", port.Name, err)
		}
		values[i] = v
	}
	if err := s.session.Run(values[:last], values[last:]); err != nil {
		return Tensor{}, err
	}
	out, ok := values[last].(*binding.Tensor[float32])
	if !ok {
		return Tensor{}, errors.New("the graph's output is not a tensor of 32-bit floats")
	}
	// The binding has copied the data to Go's heap, so it outlives the value.
	return Tensor{Shape: out.GetShape(), Floats: out.GetData()}, nil
}

func newValue(kind onnxfile.ElementType, t Tensor) (binding.Value, error) {
	switch kind {
	case onnxfile.Float32:
		return binding.NewTensor(t.Shape, t.Floats)
	case onnxfile.Int64:
		return binding.NewTensor(t.Shape, t.Ints)
	case onnxfile.Int32:
		narrow := make([]int32, len(t.Ints))
		for i, n := range t.Ints {
			narrow[i] = int32(n)
		}
		return binding.NewTensor(t.Shape, narrow)
	}
	return nil, fmt.Errorf("element type %d is not supported", kind)
}

// Close frees the graph. No run may be going on.
func (s *Session) Close() error { return s.session.Destroy() }
