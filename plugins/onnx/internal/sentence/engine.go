package sentence

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/anole/anole/internal/simd"
	"github.com/anole/anole/plugins/onnx/internal/download"
	"github.com/anole/anole/plugins/onnx/internal/encoder"
	"github.com/anole/anole/plugins/onnx/internal/graph"
	"github.com/anole/anole/plugins/onnx/internal/kernel"
	"github.com/anole/anole/plugins/onnx/internal/ort"
	"github.com/anole/anole/plugins/onnx/internal/prepared"
)

// An Engine runs a model. It is no part of the model's ID, because both engines give nearly the same vectors.
type Engine string

// The engines, by their names in ANOLE_ENCODER.
const (
	Builtin Engine = "builtin"
	Runtime Engine = "onnxruntime"
)

// Int8Engine returns the engine for int8 models that come as safetensors. All others need ONNX Runtime.
func Int8Engine() (Engine, error) {
	chosen := Engine(os.Getenv("ANOLE_ENCODER"))
	if chosen == Builtin || chosen == Runtime {
		return chosen, nil
	}
	if chosen != "" {
		return "", fmt.Errorf("ANOLE_ENCODER is %q; set it to %s or %s, or unset it", chosen, Builtin, Runtime)
	}
	if ort.Supported() != nil {
		return Builtin, nil
	}
	switch kernel.Fastest().Level {
	case simd.AVX512VNNI, simd.AVXVNNI, simd.AVX2:
		return Builtin, nil
	default: // Plain Go is slower than ONNX Runtime, and the kernels for arm64 have not been timed.
		return Runtime, nil
	}
}

// Engine returns the engine that runs this model.
func (s Spec) Engine() (Engine, error) {
	if s.Transformer == nil || !s.Transformer.Int8 {
		return Runtime, nil
	}
	return Int8Engine()
}

// Prepare writes to the cache what the model's engine needs, unless it is there. The built-in encoder can do without
// a cache that is full or read-only, and Prepare then sets Packed.
func (s *Spec) Prepare(report download.Report) error {
	if s.Transformer == nil {
		return nil
	}
	engine, err := s.Engine()
	if err != nil {
		return err
	}
	folder, err := s.prepared(engine)
	if err == nil {
		err = folder.Write(report)
	}
	if engine != Builtin || !errors.Is(err, prepared.ErrCache) {
		return err
	}
	var packed bytes.Buffer
	err = encoder.Pack(&packed, *s.Transformer)
	// The clone drops the buffer's spare capacity, which can be as large as the weights.
	s.Packed = bytes.Clone(packed.Bytes())
	return err
}

func (s Spec) prepared(engine Engine) (prepared.Folder, error) {
	if engine == Builtin {
		return encoder.Folder(*s.Transformer)
	}
	return graph.Folder(*s.Transformer)
}

// load hands the model to its engine.
func (s Spec) load(task Task) (runner, error) {
	if s.Transformer == nil {
		return openSession(s.Graph, task, ort.Optimized)
	}
	model := *s.Transformer
	if s.Packed != nil {
		loaded, err := encoder.New(s.Packed, model)
		return newBuiltin(loaded, model), err
	}
	engine, err := s.Engine()
	if err != nil {
		return nil, err
	}
	folder, err := s.prepared(engine)
	if err != nil {
		// There is no cache folder. Prepare reports that, unless the engine can do without one.
		return nil, prepared.ErrUnwritten
	}
	path, err := folder.Find()
	if err != nil {
		return nil, err
	}
	if engine == Runtime {
		return openSession(path, task, ort.AsWritten)
	}
	loaded, err := encoder.Open(path, model)
	return newBuiltin(loaded, model), err
}
