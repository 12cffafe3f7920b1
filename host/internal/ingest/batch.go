package ingest

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/anole/anole/host/internal/enrich"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/fault"
)

// A batch is one commit. That is the most work that a kill can lose, and that another writer has to wait for. These are
// its usual limits: so many bytes of text take a small embedding model a few seconds.
const (
	batchFiles    = 256
	batchBytes    = 128 << 10
	batchPictures = 16
)

// A commit rewrites a page of the store for nearly every name and hash that it adds, until it adds so many that they
// share pages. Commits thus cost more as the store grows, and a large run makes up for it with larger batches: a run
// over 3*filesPerGrowth files has batches of three times the usual size, and so on up to maxGrowth times.
const (
	filesPerGrowth = 40 * batchFiles
	maxGrowth      = 8
)

// The batches for an embedding model double in size if it would finish a full one within quickBatch. One that takes
// longer than slowBatch brings back the usual size.
const (
	quickBatch = time.Second
	slowBatch  = 4 * time.Second
)

// growthFor returns how many times the usual size a batch may have, in a run over so many files.
func growthFor(files int) int { return min(max(files/filesPerGrowth, 1), maxGrowth) }

// A batchSizer says how many times the usual size the batches for an embedding model may have, up to a limit. They grow
// only while the model is quick. Its methods may be called from different goroutines.
type batchSizer struct {
	limit     int
	doublings atomic.Int32
}

func (s *batchSizer) growth() int { return min(1<<s.doublings.Load(), s.limit) }

// record notes how long the model took for a batch. It goes by bytes per second and not by the time alone: a slow model
// also gets quickly through tiny files, or copies whose vectors exist, but would take minutes over a large batch.
func (s *batchSizer) record(b *enrich.Batch, took time.Duration) {
	if took > slowBatch {
		s.doublings.Store(0)
		return
	}
	filled := float64(embeddedBytes(b)) / float64(s.growth()*batchBytes)
	isQuick := took.Seconds() < filled*quickBatch.Seconds()
	if isQuick && s.growth() < s.limit {
		s.doublings.Add(1)
	}
}

// embeddedBytes estimates how much of a batch's text the model has read.
func embeddedBytes(b *enrich.Batch) int {
	total := 0
	for _, f := range b.Files {
		var size, chunks int
		for _, doc := range f.Documents {
			size += len(doc.Text)
			chunks += len(doc.Chunks)
		}
		if chunks > 0 {
			total += size * f.Embedded / chunks
		}
	}
	return total
}

// storedFiles returns the first stage of a pipeline that reads files, with their documents, from a database. The caller
// holds the lease, so they all exist.
func storedFiles(from backend.Viewer, ids []string, sizer *batchSizer) func(context.Context) (*enrich.Batch, error) {
	return func(ctx context.Context) (b *enrich.Batch, err error) {
		if len(ids) == 0 {
			return nil, nil
		}
		growth := sizer.growth()
		err = from.View(ctx, func(db backend.Reader) error {
			b, err = readBatch(db, ids[:min(len(ids), growth*batchFiles)], growth*batchBytes)
			return err
		})
		if err != nil {
			return nil, err
		}
		ids = ids[len(b.Files):]
		return b, ctx.Err()
	}
}

// readBatch reads as many of some files as fit in a batch of about so many bytes.
func readBatch(db backend.Reader, ids []string, maxBytes int) (*enrich.Batch, error) {
	b := new(enrich.Batch)
	size := 0
	for i := 0; i < len(ids) && size < maxBytes; i++ {
		// A cluster takes a prefetch of only so many files, and would send the rest of a larger batch one by one.
		if i%batchFiles == 0 {
			err := backend.PrefetchFiles(db, ids[i:min(i+batchFiles, len(ids))])
			if err != nil {
				return nil, err
			}
		}

		record, err := db.File(ids[i])
		if err != nil {
			return nil, err
		}
		if record == nil {
			return nil, fault.Fix(fault.New(fault.DatabaseBusy, "another process took over the database"),
				"Run the command again; finished work is kept.")
		}
		docs, err := backend.Documents(db, record)
		if err != nil {
			return nil, err
		}

		b.Files = append(b.Files, &enrich.File{Record: *record, Documents: docs})
		// Each picture takes a fixed share of a batch, whatever its bytes.
		size += record.Pictures * maxBytes / batchPictures
		for _, doc := range docs {
			size += len(doc.Text)
		}
	}
	return b, nil
}
