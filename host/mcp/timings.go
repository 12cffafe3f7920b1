package mcp

import (
	"slices"
	"sync"
)

// timings are how long this server's latest searches took, in milliseconds.
type timings struct {
	mu     sync.Mutex
	count  int
	latest [1024]struct {
		strategy string
		ms       float64
	}
}

func (t *timings) add(strategy string, ms float64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	slot := &t.latest[t.count%len(t.latest)]
	slot.strategy, slot.ms = strategy, ms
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
