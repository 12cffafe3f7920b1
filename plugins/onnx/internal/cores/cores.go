// Package cores shares the processor among the calls that a worker is serving.
package cores

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Count is how many cores this process may use.
var Count = sync.OnceValue(func() int { return runtime.GOMAXPROCS(0) })

// AddThreads lets Go run twice as many threads as there are cores. A worker calls it before it runs the built-in
// encoder. Otherwise, with every thread busy on passages, a query would wait some 10 ms at each step for Go's scheduler
// to preempt one. With spare threads, the operating system schedules it at once.
var AddThreads = sync.OnceFunc(func() { runtime.GOMAXPROCS(2 * Count()) })

// A Lane runs at most one task for each core, however many callers it has. Lanes do not wait for each other, so urgent
// work gets a lane of its own.
type Lane struct{ slots chan struct{} }

// NewLane returns a lane as wide as the cores that this process may use.
func NewLane() *Lane { return &Lane{make(chan struct{}, Count())} }

// Each runs task(0) to task(n-1), starting them in that order, and waits for
// all. Callers take turns by task, so a short batch overtakes a long one.
func (l *Lane) Each(n int, task func(i int)) {
	var next atomic.Int64
	work := func() {
		for {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			l.slots <- struct{}{}
			task(i)
			<-l.slots
		}
	}
	var others sync.WaitGroup
	for range min(n, cap(l.slots)) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
