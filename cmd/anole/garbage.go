package main

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// limitGarbage collects sooner as the heap grows, until stop is called. By
// default the heap is twice what a merge or a large file needs, and a low
// percentage throughout would slow the many small batches. GOGC overrules it.
func limitGarbage() (stop func()) {
	const headroom, leastPercent, defaultPercent = 16 << 20, 15, 100
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	done := make(chan struct{})
	var pacer sync.WaitGroup
	pacer.Go(func() {
		defer debug.SetGCPercent(defaultPercent)
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for tick := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-done:
				return
			case <-tick:
				metrics.Read(live)
				debug.SetGCPercent(max(leastPercent, int(defaultPercent*headroom/max(headroom, live[0].Value.Uint64()))))
			}
		}
	})
	return func() {
		close(done)
		pacer.Wait()
	}
}
