//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// kernels lists what the processor can run, fastest first.
func kernels() (list []namedKernel) {
	if !cpu.X86.HasAVX2 {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512VNNI {
		list = append(list, namedKernel{"AVX-512 VNNI", dotsAVX512VNNI})
	}
	if cpu.X86.HasAVXVNNI {
		list = append(list, namedKernel{"AVX-VNNI", dotsAVXVNNI})
	}
	return append(list, namedKernel{"AVX2", dotsAVX2})
}

//go:noescape
func dotsAVX2(out []int32, query, codes []byte, rows []uint32)

//go:noescape
func dotsAVXVNNI(out []int32, query, codes []byte, rows []uint32)

//go:noescape
func dotsAVX512VNNI(out []int32, query, codes []byte, rows []uint32)

//go:noescape
func prefetch(l *links)
