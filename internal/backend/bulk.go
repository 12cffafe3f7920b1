package backend

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/anole/anole/internal/corpus"
)

// filesPerView keeps each view of a long listing brief.
const filesPerView = 1000

// AllFiles lists records in order of source. It holds no view while the caller
// works, so it is consistent only for the holder of the lease.
func AllFiles(ctx context.Context, db Viewer) iter.Seq2[*File, error] {
	return FilesWithPrefixes(ctx, db, []string{""})
}

// FilesWithPrefixes is [AllFiles] for the sources that start with one of the prefixes.
func FilesWithPrefixes(ctx context.Context, db Viewer, prefixes []string) iter.Seq2[*File, error] {
	return func(yield func(*File, error) bool) {
		next := filePage{prefixes: disjoint(prefixes)}
		for len(next.prefixes) > 0 {
			page := next
			var files []*File
			err := db.View(ctx, func(db Reader) (err error) {
				files, next, err = page.read(db)
				return cmp.Or(err, ctx.Err())
			})
			if err != nil {
				yield(nil, err)
				return
			}
			for _, f := range files {
				if !yield(f, nil) {
					return
				}
			}
		}
	}
}

// disjoint returns prefixes in order, without those that start with another.
func disjoint(prefixes []string) (shortest []string) {
	for _, prefix := range slices.Sorted(slices.Values(prefixes)) {
		if len(shortest) == 0 || !strings.HasPrefix(prefix, shortest[len(shortest)-1]) {
			shortest = append(shortest, prefix)
		}
	}
	return shortest
}

// filePage says where a listing continues: with the prefixes that are left, and no earlier than the source from.
type filePage struct {
	prefixes []string
	from     string
}

func (p filePage) read(db Reader) (files []*File, next filePage, err error) {
	for i, prefix := range p.prefixes {
		for f, err := range db.Files(max(prefix, p.from)) {
			if err != nil {
				return nil, filePage{}, err
			}
			if !strings.HasPrefix(f.Source, prefix) {
				break
			}
			files = append(files, f)
			if len(files) == filesPerView {
				return files, filePage{p.prefixes[i:], f.Source + "\x00"}, nil
			}
		}
	}
	return files, filePage{}, nil
}

// FilesIn lists the records of one view whose sources start with one of the prefixes.
func FilesIn(db Reader, prefixes []string) iter.Seq2[*File, error] {
	alreadyOpen := ViewerFunc(func(_ context.Context, read func(Reader) error) error { return read(db) })
	return FilesWithPrefixes(context.Background(), alreadyOpen, prefixes)
}

// Entries returns the entries of some files' documents.
func Entries(db Reader, files ...*File) ([]*Entry, error) {
	var keys []uint64
	for _, f := range files {
		keys = append(keys, f.Keys...)
	}
	if err := db.Prefetch(Wanted{Entries: keys}); err != nil {
		return nil, err
	}
	entries := make([]*Entry, len(keys))
	for i, key := range keys {
		entry, err := db.Entry(key)
		if err != nil {
			return nil, err
		}
		entries[i] = entry
	}
	return entries, nil
}

// Documents returns all that is stored of a file.
func Documents(db Reader, f *File) (docs []*corpus.Document, err error) {
	for _, key := range f.Keys {
		doc, err := db.Document(key)
		if err != nil {
			return nil, err
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

// Weight estimates the bytes that a put holds in memory.
func (p Put) Weight() int {
	// A chunk's share is mostly its vector.
	const perFile, perChunk = 1 << 10, 2 << 10
	weight := perFile
	for _, doc := range p.Documents {
		weight += len(doc.Text) + perChunk*len(doc.Chunks)
		if doc.Picture != nil {
			weight += len(doc.Picture.Data)
		}
	}
	return weight
}

// BatchWeight bounds the [Put.Weight] of what is copied in one step.
const BatchWeight = 4 << 20

// Batch fills a database with finished documents, in commits of a bounded size.
type Batch struct {
	To Writer
	// Change is the next commit. Its settings and modules go only into the first commit.
	Change
	weight int
}

// Add takes a file that the batch has not had before.
func (b *Batch) Add(ctx context.Context, p Put) error {
	b.Puts = append(b.Puts, p)
	b.weight += p.Weight()
	if b.weight < BatchWeight {
		return nil
	}
	return b.commit(ctx)
}

func (b *Batch) commit(ctx context.Context) error {
	change := b.Change
	b.Change = Change{Restore: change.Restore}
	b.weight = 0
	return b.To.Commit(ctx, change)
}

// Finish commits the rest, and tidies up.
func (b *Batch) Finish(ctx context.Context) error {
	if err := b.commit(ctx); err != nil {
		return err
	}
	return b.To.Tidy(ctx)
}

// filesPerScan bounds the files that [Scan] reads in one view.
const filesPerScan = 256

// PrefetchFiles says that the documents of some files are about to be read.
func PrefetchFiles(db Reader, sources []string) error {
	if err := db.Prefetch(Wanted{Sources: sources}); err != nil {
		return err
	}
	var keys []uint64
	for _, source := range sources {
		f, err := db.File(source)
		if err != nil {
			return err
		}
		if f != nil {
			keys = append(keys, f.Keys...)
		}
	}
	return db.Prefetch(Wanted{Documents: keys})
}

// Scan gives visit each file with its documents, in the order of the sources given. No view is open during a visit.
func Scan(ctx context.Context, db Viewer, sources []string, visit func(Put) error) error {
	for len(sources) > 0 {
		var puts []Put
		var taken int
		err := db.View(ctx, func(db Reader) (err error) {
			puts, taken, err = readBatch(db, sources[:min(len(sources), filesPerScan)])
			return cmp.Or(err, ctx.Err())
		})
		if err != nil {
			return err
		}
		for _, put := range puts {
			if err := visit(put); err != nil {
				return err
			}
		}
		sources = sources[taken:]
	}
	return nil
}

// readBatch reads files until they weigh [BatchWeight], and says how many of the sources that has taken.
func readBatch(db Reader, sources []string) (puts []Put, taken int, err error) {
	if err := PrefetchFiles(db, sources); err != nil {
		return nil, 0, err
	}
	for weight := 0; taken < len(sources) && weight < BatchWeight; taken++ {
		f, err := db.File(sources[taken])
		if err != nil {
			return nil, 0, err
		}
		if f == nil {
			continue
		}
		docs, err := Documents(db, f)
		if err != nil {
			return nil, 0, err
		}
		put := Put{File: *f, Documents: docs}
		puts = append(puts, put)
		weight += put.Weight()
	}
	return puts, taken, nil
}

// SourcesByAge lists the sources in the order in which they were written. Searches break ties by that order, so a
// copy that keeps it ranks the same.
func SourcesByAge(ctx context.Context, db Viewer) (sources []string, err error) {
	first := map[string]uint64{}
	for f, err := range AllFiles(ctx, db) {
		if err != nil {
			return nil, err
		}
		sources = append(sources, f.Source)
		if len(f.Keys) > 0 {
			first[f.Source] = f.Keys[0]
		}
	}
	slices.SortStableFunc(sources, func(a, b string) int { return cmp.Compare(first[a], first[b]) })
	return sources, nil
}
