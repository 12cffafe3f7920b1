//go:build !amd64 || purego

package vector

func dotsKernel(out []int32, query, rows []byte) { dotsPortable(out, query, rows) }
