package index

import (
	"context"

	"github.com/bits-and-blooms/bitset"

	"github.com/anole/anole/internal/filter"
)

// rejected returns the chunks that a filter does not admit.
func (s *Segment) rejected(ctx context.Context, m *filter.Matcher) (*bitset.BitSet, error) {
	set := bitset.New(uint(s.manifest.Chunks))
	for i := range s.documents.count() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		attributes, err := s.documents.readAttributes(i, m.NeedsMetadata)
		if err != nil {
			return nil, err
		}
		if !m.Match(attributes) {
			s.documents.mark(set, i)
		}
	}
	return set, nil
}
