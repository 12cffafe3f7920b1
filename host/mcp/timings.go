package mcp

import (
	"slices"
	"sync"
)

type timing struct {
	strategy string
	ms       float64
}

// timings are how long this server's latest searches took, in milliseconds.
type timings struct {
	mu    sync.Mutex
	count int
	// latest is a ring buffer.
	latest [1024]timing
}

func (t *timings) add(strategy string, ms float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.latest[t.count%len(t.latest)] = timing{strategy, ms}
	t.count++
}

// sorted returns the times of the searches with a strategy, or of all for "", and how many there have ever been.
func (t *timings) sorted(strategy string) (times []float64, ever int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.latest[:min(t.count, len(t.latest))] {
		if strategy == "" || s.strategy == strategy {
			times = append(times, s.ms)
		}
	}
	slices.Sort(times)
	return times, t.count
}
