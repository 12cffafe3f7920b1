//go:build !purego

package vector

import "golang.org/x/sys/cpu"

// kernels lists what the processor can run, fastest first.
func kernels() (list []namedKernel) {
	if cpu.ARM64.HasASIMDDP {
		list = append(list, namedKernel{"NEON SDOT", dotsSDOT})
	}
	return append(list, namedKernel{"NEON", dotsNEON})
}

//go:noescape
func dotsNEON(out []int32, query, codes []byte, rows []uint32)

//go:noescape
func dotsSDOT(out []int32, query, codes []byte, rows []uint32)

//go:noescape
func prefetch(l *links)
