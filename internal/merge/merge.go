// Package merge decides which index segments to rewrite as one.
//
// Searches want few segments, but a merge builds its HNSW graph anew. So an ingest merges seldom and many segments at a
// time, and ends with a thorough tidying whose size is in proportion to what it changed.
package merge

import "slices"

const (
	// maxChunks bounds the time and memory that one merge takes.
	maxChunks = 1 << 19
	// quickChunks is the number of chunks that are rewritten in about a second, and need no graph. Tidying may rewrite
	// that many after any change, or chunksPerChange times the size of a larger change.
	quickChunks     = 1 << 13
	chunksPerChange = 8

	// A merge must yield a segment this many times as large as its largest part,
	// which bounds how often a chunk is rewritten.
	crowdedGrowth = 16
	tidyGrowth    = 1.5
	// smallChunks is the size of a small segment, in which a search spends more time on setting up than on the chunks.
	smallChunks = 1 << 11
)

// Segment is what the policy knows of a segment, in chunks.
type Segment struct {
	Live, Dead int
	// Outdated is set if it must be rewritten, whatever that costs.
	Outdated bool
}

// Run is the segments from From up to but not including To.
type Run struct{ From, To int }

// Crowded picks a merge that cannot wait for the end of an ingest.
//
// Small segments are gathered soon. Larger ones wait until they make one of about the final size, as the tidying
// would only rewrite anything less. So a chunk is rewritten as often in a large ingest as in a modest one.
func Crowded(segments []Segment) (Run, bool) {
	// Each search has to read the dead keys, so a large segment is dropped as soon as all of it is dead.
	i := slices.IndexFunc(segments, func(s Segment) bool { return s.Live == 0 && s.Dead > smallChunks })
	if i >= 0 {
		return Run{i, i + 1}, true
	}
	return longest(segments, maxChunks, func(total, largest int) bool {
		return total >= crowdedGrowth*largest && (largest <= smallChunks || total >= maxChunks*3/4)
	})
}

// Tidy picks the next merge at the end of some work. Changed is how many chunks that work added or removed.
func Tidy(segments []Segment, changed int) (Run, bool) {
	limit := min(max(quickChunks, chunksPerChange*changed), maxChunks)
	// An empty segment goes by itself, or its neighbours would be rewritten for it.
	i := slices.IndexFunc(segments, func(s Segment) bool { return s.Live == 0 })
	if i >= 0 {
		return Run{i, i + 1}, true
	}
	growsEnough := func(total, largest int) bool { return float64(total) >= tidyGrowth*float64(largest) }
	if run, ok := longest(segments, limit, growsEnough); ok {
		return run, true
	}
	// A segment is rewritten alone if over half of it is dead, or over a quarter if that is within the limit.
	i = slices.IndexFunc(segments, func(s Segment) bool {
		return s.Outdated || s.Dead > s.Live || s.Dead > s.Live/3 && s.Live <= limit
	})
	return Run{i, i + 1}, i >= 0
}

// longest returns the first and longest run of up to limit live chunks that is worth a merge.
func longest(segments []Segment, limit int, isWorthIt func(total, largest int) bool) (Run, bool) {
	for from := range segments {
		run := Run{from, from}
		var total, largest int
		for i := from; i < len(segments) && total+segments[i].Live <= limit; i++ {
			total += segments[i].Live
			largest = max(largest, segments[i].Live)
			if i > from && isWorthIt(total, largest) {
				run.To = i + 1
			}
		}
		if run.To > from {
			return run, true
		}
	}
	return Run{}, false
}

// Apply returns the segments as they would be after a merge. It lets a test or a benchmark simulate the policy.
func Apply(segments []Segment, run Run) []Segment {
	var merged Segment
	for _, s := range segments[run.From:run.To] {
		merged.Live += s.Live
	}
	if merged.Live == 0 {
		return slices.Delete(segments, run.From, run.To)
	}
	return slices.Replace(segments, run.From, run.To, merged)
}
