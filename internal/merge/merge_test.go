package merge

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// index follows the policy, and keeps account of what that costs.
type index struct {
	segments            []Segment
	rewritten, mostSeen int
}

func (x *index) settle(pick func([]Segment) (Run, bool)) {
	x.mostSeen = max(x.mostSeen, len(x.segments))
	for run, ok := pick(x.segments); ok; run, ok = pick(x.segments) {
		for _, s := range x.segments[run.From:run.To] {
			x.rewritten += s.Live
		}
		x.segments = Apply(x.segments, run)
	}
}

func (x *index) commit(chunks int) {
	x.segments = append(x.segments, Segment{Live: chunks})
	x.settle(Crowded)
}

func (x *index) tidy(changed int) {
	x.settle(func(s []Segment) (Run, bool) { return Tidy(s, changed) })
}

func TestLongIngestRewritesLittleAndLeavesFewSegments(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for total, most := range map[int]int{3000: 1, 100_000: 2, 1_000_000: 3, 5_000_000: 14} {
		var x index
		for added := 0; added < total; {
			chunks := 200 + r.IntN(400)
			x.commit(chunks)
			added += chunks
		}
		x.tidy(total)
		if x.rewritten > 7*total/2 || len(x.segments) > most || x.mostSeen > 100 {
			t.Errorf("%d chunks: %d rewritten, up to %d segments, and in the end %v",
				total, x.rewritten, x.mostSeen, x.segments)
		}
	}
}

// A first ingest stores every document twice, and the second time with its vectors.
func TestTenTimesTheChunksAreRewrittenAboutAsOften(t *testing.T) {
	const batch = 250
	rewrites := func(total int) float64 {
		var x index
		for range total / batch {
			x.commit(batch)
		}
		for range total / batch {
			oldest := &x.segments[slices.IndexFunc(x.segments, func(s Segment) bool { return s.Live > 0 })]
			oldest.Live -= batch
			oldest.Dead += batch
			x.commit(batch)
		}
		x.tidy(3 * total)
		return float64(x.rewritten) / float64(total)
	}
	few, many := rewrites(10_000), rewrites(100_000)
	if many > 1.2*few {
		t.Errorf("each of 10,000 chunks is rewritten %.1f times, and each of 100,000 %.1f times", few, many)
	}
}

func TestSmallEditsOfALargeIndexStayQuick(t *testing.T) {
	x := index{segments: []Segment{{Live: 200_000}, {Live: 99_990}}}
	for edit := range 5000 {
		x.segments[0].Live -= 10
		x.segments[0].Dead += 10
		x.rewritten = 0
		x.commit(10)
		x.tidy(20)
		if x.rewritten > quickChunks || len(x.segments) > 20 {
			t.Fatalf("edit %d rewrites %d chunks and leaves %v", edit, x.rewritten, x.segments)
		}
	}
}

func TestDeletedChunksAreReclaimed(t *testing.T) {
	thirtyPercentDead := Segment{Live: 70_000, Dead: 30_000}
	for name, c := range map[string]struct {
		before, after []Segment
		changed       int
	}{
		"a few wait":                     {[]Segment{{Live: 900, Dead: 100}}, []Segment{{Live: 900, Dead: 100}}, 100},
		"a large deletion pays":          {[]Segment{thirtyPercentDead}, []Segment{{Live: 70_000}}, 30_000},
		"a small one does not":           {[]Segment{thirtyPercentDead}, []Segment{thirtyPercentDead}, 1},
		"unless most is dead":            {[]Segment{{Live: 49_999, Dead: 50_001}}, []Segment{{Live: 49_999}}, 1},
		"an empty segment is dropped":    {[]Segment{{Dead: 5}, {Live: 90_000}}, []Segment{{Live: 90_000}}, 5},
		"an outdated one is made afresh": {[]Segment{{Live: 600_000, Outdated: true}}, []Segment{{Live: 600_000}}, 0},
	} {
		x := index{segments: c.before}
		x.tidy(c.changed)
		if !slices.Equal(x.segments, c.after) {
			t.Errorf("%s: got %v, want %v", name, x.segments, c.after)
		}
	}
}
