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
	filter   corpus.Filter
	rejected *bitset.BitSet
}

func (c *filterCache) get(f corpus.Filter) *bitset.BitSet {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, o := range c.outcomes {
		if o.filter.Source == f.Source && o.filter.ContentType == f.ContentType && slices.Equal(o.filter.Conditions, f.Conditions) {
			return o.rejected
		}
	}
	return nil
}

func (c *filterCache) put(f corpus.Filter, rejected *bitset.BitSet) {
	f.Conditions = slices.Clone(f.Conditions)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outcomes = slices.Insert(c.outcomes[:min(len(c.outcomes), cachedFilters-1)], 0, filterOutcome{f, rejected})
}

// rejected returns the chunks that f, compiled as m, does not admit. The set is
// shared and must not be changed.
func (s *Segment) rejected(ctx context.Context, f corpus.Filter, m *filter.Matcher) (*bitset.BitSet, error) {
	if set := s.filters.get(f); set != nil {
		return set, nil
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
	s.filters.put(f, set)
	return set, nil
}
