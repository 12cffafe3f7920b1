package opensearch

import (
	"sync"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/filter"
)

// cachedFilters is the number of filters whose outcome a snapshot remembers. Clients tend to repeat a filter.
const cachedFilters = 8

// matchCache has the keys of the documents that each filter admits. A snapshot never changes, so they never go stale.
type matchCache struct {
	mu   sync.Mutex
	keys map[string][]uint64
}

func (c *matchCache) get(f corpus.Filter) ([]uint64, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	keys, ok := c.keys[f.CacheKey()]
	return keys, ok
}

func (c *matchCache) put(f corpus.Filter, keys []uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.keys == nil || len(c.keys) >= cachedFilters {
		c.keys = map[string][]uint64{}
	}
	c.keys[f.CacheKey()] = keys
}

// matchingKeys runs a filter, compiled as m, on every entry. That is slow, but it needs no stored facts, and so gives
// right answers on an outdated index until a writer has brought it up to date. The result must not be changed.
func (v *view) matchingKeys(f corpus.Filter, m *filter.Matcher) ([]uint64, error) {
	keys, ok := v.matches.get(f)
	if ok {
		return keys, nil
	}
	for e, err := range v.Entries("") {
		if err != nil {
			return nil, err
		}
		if m.Match(e.Attributes()) {
			keys = append(keys, e.Key)
		}
	}
	v.matches.put(f, keys)
	return keys, nil
}
