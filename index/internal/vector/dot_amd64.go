//go:build !purego

package vector

import "golang.org/x/sys/cpu"

func dotsKernel(out []int32, query, rows []byte) {
	if cpu.X86.HasAVX2 {
		dotsAVX2(&out[0], len(out), &query[0], len(query), &rows[0])
		return
	}
	dotsPortable(out, query, rows)
}

//go:noescape
func dotsAVX2(out *int32, count int, query *byte, stride int, rows *byte)
