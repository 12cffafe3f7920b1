package cores

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestCallersShareEveryCoreAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lane := NewLane()
		release := make(chan struct{})
		width := cap(lane.slots)
		var started atomic.Int32
		var callers sync.WaitGroup
		for _, n := range []int{2 * width, 0, 3} {
			callers.Go(func() { lane.Each(n, func(int) { started.Add(1); <-release }) })
			synctest.Wait()
			if got := int(started.Load()); got != width {
				t.Errorf("%d tasks are running on %d cores", got, width)
			}
		}
		close(release)
		callers.Wait()
		if got := int(started.Load()); got != 2*width+3 {
			t.Errorf("ran %d tasks, want %d", got, 2*width+3)
		}
	})
}
