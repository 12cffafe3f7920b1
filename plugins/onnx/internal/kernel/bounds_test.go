//go:build linux

package kernel

import (
	"os"
	"runtime/debug"
	"syscall"
	"testing"
	"unsafe"
)

// fence moves the arguments of a kernel to just before memory that may not be touched.
type fence struct {
	t     *testing.T
	undos []func()
}

func fenced[T any](f *fence, values []T) []T {
	size := len(values) * int(unsafe.Sizeof(values[0]))
	end := RoundUp(size, os.Getpagesize())
	const access = syscall.PROT_READ | syscall.PROT_WRITE
	memory, err := syscall.Mmap(-1, 0, 2*end, access, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Mprotect(memory[end:], syscall.PROT_NONE)
	}
	if err != nil {
		f.t.Fatal(err)
	}
	moved := unsafe.Slice((*T)(unsafe.Pointer(&memory[end-size])), len(values))
	copy(moved, values)
	f.undos = append(f.undos, func() {
		copy(values, moved)
		_ = syscall.Munmap(memory)
	})
	return moved
}

// lift moves the arguments back.
func (f *fence) lift() {
	for _, undo := range f.undos {
		undo()
	}
	f.undos = nil
}

// These kernels are the ones that stride through their arguments.
func TestKernelsStayWithinTheirArguments(t *testing.T) {
	eachSet(t, func(t *testing.T, s *Set) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		f := &fence{t: t}
		guarded := *s
		guarded.product = func(
			out []float32, stride, stripStride int, codes []byte, steps []step, panels []byte, depth, prefetchStep int,
		) {
			defer f.lift()
			s.product(fenced(f, out), stride, stripStride,
				fenced(f, codes), fenced(f, steps), fenced(f, panels), depth, prefetchStep)
		}
		guarded.round = func(codes []byte, stride int, x []float32, factor, zero float32) {
			defer f.lift()
			s.round(fenced(f, codes), stride, fenced(f, x), factor, zero)
		}
		guarded.transpose = func(to, from []float32) {
			defer f.lift()
			s.transpose(fenced(f, to), fenced(f, from))
		}
		guarded.score = func(scores, keys []float32, stripStride int, queries, bias []float32) {
			defer f.lift()
			s.score(fenced(f, scores), fenced(f, keys), stripStride, fenced(f, queries), fenced(f, bias))
		}
		guarded.mix = func(out []float32, stride int, weights, values []float32, stripStride int, inverses []float32) {
			defer f.lift()
			s.mix(fenced(f, out), stride, fenced(f, weights), fenced(f, values), stripStride, fenced(f, inverses))
		}
		for _, trial := range []trial{sample, {1, 1, Align, Align, HeadAlign}, {2, 33, Align, 2 * Align, HeadAlign}} {
			name := disagreement(trial.run(&guarded), trial.run(portable))
			if name != "" {
				t.Errorf("%s differs in %+v", name, trial)
			}
		}
	})
}
