package text

import (
	"context"
	"slices"

	"github.com/bits-and-blooms/bitset"
)

// WithPhrases returns the chunks of a segment that hold every quoted phrase.
func (q *Query) WithPhrases(ctx context.Context, segment int) (*bitset.BitSet, error) {
	s := q.segments[segment]
	all := bitset.New(uint(s.chunks())).SetAll()
	for _, phrase := range q.Parsed.Phrases {
		found := bitset.New(uint(s.chunks()))
		for i, language := range s.languages {
			cursors := make([]*cursor, len(phrase))
			for j, word := range phrase {
				cursors[j] = newCursor(s.list(i, language.Stem(word)))
			}
			if err := findPhrase(ctx, cursors, s.chunks(), found); err != nil {
				return nil, err
			}
		}
		all.InPlaceIntersection(found)
	}
	return all, nil
}

// findPhrase marks the chunks in which the cursors' terms follow one another.
func findPhrase(ctx context.Context, cursors []*cursor, chunks uint32, found *bitset.BitSet) error {
	var starts, positions []int
	for chunk := intersect(cursors, 0); chunk < chunks; chunk = intersect(cursors, chunk+1) {
		if err := ctx.Err(); err != nil {
			return err
		}
		starts = cursors[0].appendPositions(starts[:0])
		for i := 1; i < len(cursors) && len(starts) > 0; i++ {
			positions = cursors[i].appendPositions(positions[:0])
			starts = slices.DeleteFunc(starts, func(start int) bool {
				_, ok := slices.BinarySearch(positions, start+i)
				return !ok
			})
		}
		if len(starts) > 0 {
			found.Set(uint(chunk))
		}
	}
	return nil
}

// intersect moves all cursors to the first chunk from target on that they share.
func intersect(cursors []*cursor, target uint32) uint32 {
	agreed := 0
	for i := 0; agreed < len(cursors) && target != exhausted; i = (i + 1) % len(cursors) {
		chunk := cursors[i].seek(target)
		if chunk != target {
			target = chunk
			agreed = 0
		}
		agreed++
	}
	return target
}
