package ingest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
)

// timedBatch is a batch with 100 chunks, and what a model did with it.
type timedBatch struct {
	bytes, embedded int
	took            time.Duration
}

func (b timedBatch) recordIn(p *batchSizer) {
	doc := &corpus.Document{Text: strings.Repeat("x", b.bytes), Chunks: make([]corpus.Chunk, 100)}
	file := &enrich.File{Documents: []*corpus.Document{doc}, Embedded: b.embedded}
	p.record(&enrich.Batch{Files: []*enrich.File{file}}, b.took)
}

func TestBatchesGrowOnlyInALargeRunWithAQuickModel(t *testing.T) {
	const many = 1_000_000
	quick := timedBatch{batchBytes, 100, time.Millisecond}
	usual := timedBatch{batchBytes, 100, 2 * time.Second}
	slow := timedBatch{batchBytes, 100, time.Minute}
	tinyFiles := timedBatch{batchBytes / 10, 100, usual.took / 10}
	copies := timedBatch{batchBytes, 0, time.Millisecond}
	nearCopies := timedBatch{batchBytes, 1, usual.took / 100}
	fairlyQuick := timedBatch{batchBytes, 100, 700 * time.Millisecond}
	for name, c := range map[string]struct {
		files   int
		batches []timedBatch
		want    int
	}{
		"a small run":                   {1000, []timedBatch{quick, quick}, 1},
		"a usual model":                 {many, []timedBatch{usual, usual}, 1},
		"a usual model with tiny files": {many, []timedBatch{tinyFiles, tinyFiles}, 1},
		"a usual model with copies":     {many, []timedBatch{copies, nearCopies}, 1},
		"a quick model":                 {many, []timedBatch{quick, quick}, 4},
		"batches that were read ahead":  {many, []timedBatch{fairlyQuick, fairlyQuick}, 2},
		"up to a limit":                 {many, slices.Repeat([]timedBatch{quick}, 5), maxGrowth},
		"one that has slowed":           {many, []timedBatch{quick, quick, quick, slow}, 1},
		"in proportion to a run":        {3 * filesPerGrowth, []timedBatch{quick, quick, quick}, 3},
	} {
		p := &batchSizer{limit: growthFor(c.files)}
		for _, b := range c.batches {
			b.recordIn(p)
		}
		if p.growth() != c.want {
			t.Errorf("%s: batches have %d times the usual size, want %d", name, p.growth(), c.want)
		}
	}
}

// prefetchCounter is a reader with a file of every name. It notes how many files each prefetch asks for.
type prefetchCounter struct {
	backend.Empty
	sizes []int
}

func (r *prefetchCounter) File(source string) (*backend.File, error) {
	return &backend.File{Source: source}, nil
}

func (r *prefetchCounter) Prefetch(w backend.Wanted) error {
	if len(w.Sources) > 0 {
		r.sizes = append(r.sizes, len(w.Sources))
	}
	return nil
}

func TestAGrownBatchIsFetchedInPartsOfTheUsualSize(t *testing.T) {
	db := new(prefetchCounter)
	ids := make([]string, 2*batchFiles+1)
	b, err := readBatch(db, ids, batchBytes)
	if err != nil {
		t.Fatal(err)
	}
	if len(b.Files) != len(ids) || !slices.Equal(db.sizes, []int{batchFiles, batchFiles, 1}) {
		t.Errorf("%d files were read, after prefetches of %v", len(b.Files), db.sizes)
	}
}
