package index

import (
	"context"
	"slices"
	"sync"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/internal/filter"
)

// cachedFilters is the number of filters whose outcome a segment remembers, at
// one bit for each chunk. Clients tend to repeat a filter.
const cachedFilters = 8

// filterCache holds outcomes, the newest first. A segment never changes, so
// they never go stale.
type filterCache struct {
	mu       sync.Mutex
	outcomes []filterOutcome
}

type filterOutcome struct {
	key      string
	rejected *bitset.BitSet
}

func (c *filterCache) get(key string) *bitset.BitSet {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, o := range c.outcomes {
		if o.key == key {
			return o.rejected
		}
	}
	return nil
}

func (c *filterCache) put(key string, rejected *bitset.BitSet) {
	c.mu.Lock()
	defer c.mu.Unlock()
	newest := c.outcomes[:min(len(c.outcomes), cachedFilters-1)]
	c.outcomes = slices.Insert(newest, 0, filterOutcome{key, rejected})
}

// rejected returns the chunks that f, compiled as m, does not admit. The set is
// shared and must not be changed.
func (s *Segment) rejected(ctx context.Context, f corpus.Filter, m *filter.Matcher) (*bitset.BitSet, error) {
	key := f.CacheKey()
	cached := s.filters.get(key)
	if cached != nil {
		return cached, nil
	}
	set := bitset.New(uint(s.manifest.Chunks))
	withMetadata := m.NeedsMetadata()
	for i := range s.documents.count() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		attributes, err := s.documents.readAttributes(i, withMetadata)
		if err != nil {
			return nil, err
		}
		if !m.Match(attributes) {
			s.documents.mark(set, i)
		}
	}
	s.filters.put(key, set)
	return set, nil
}
