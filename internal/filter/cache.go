package filter

import (
	"fmt"
	"slices"
	"sync"
)

// cachedFilters is the number of outcomes that a [Cache] holds.
const cachedFilters = 8

// Cache remembers what the latest few filters gave on documents that never change, such as those of a segment,
// because clients tend to repeat a filter. The zero Cache is empty, and it is safe for concurrent use.
type Cache[T any] struct {
	mu sync.Mutex
	// outcomes has the newest first.
	outcomes []outcome[T]
}

type outcome[T any] struct {
	filter string
	value  T
}

// Get returns the outcome of a filter, and calls compute for it unless it is remembered. The outcome is shared, and
// must not be changed.
func (c *Cache[T]) Get(m *Matcher, compute func() (T, error)) (T, error) {
	filter := fmt.Sprintf("%#v", m.filter)
	c.mu.Lock()
	known := c.outcomes
	c.mu.Unlock()
	for _, o := range known {
		if o.filter == filter {
			return o.value, nil
		}
	}

	// The lock is not held meanwhile, so that a slow filter does not hold up other searches.
	value, err := compute()
	if err != nil {
		return value, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	older := c.outcomes[:min(len(c.outcomes), cachedFilters-1)]
	c.outcomes = slices.Concat([]outcome[T]{{filter, value}}, older)
	return value, nil
}
