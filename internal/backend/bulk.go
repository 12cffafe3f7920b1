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
		for next := (filePage{prefixes: disjoint(prefixes)}); len(next.prefixes) > 0; {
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
func disjoint(prefixes []string) (kept []string) {
	for _, prefix := range slices.Sorted(slices.Values(prefixes)) {
		if len(kept) == 0 || !strings.HasPrefix(prefix, kept[len(kept)-1]) {
			kept = append(kept, prefix)
		}
	}
	return kept
}

// filePage is where a listing goes on: at the source from, or else at the first of the prefixes that are left.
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

// Weight is about the bytes that a put holds in memory.
func (p Put) Weight() int {
	weight := 1 << 10
	for _, doc := range p.Documents {
		if weight += len(doc.Text) + len(doc.Chunks)<<11; doc.Picture != nil {
			weight += len(doc.Picture.Data)
		}
	}
	return weight
}

// BatchWeight bounds what is copied in one step.
const BatchWeight = 4 << 20

// Batch fills a database with finished documents, in commits of a bounded size.
type Batch struct {
	To Writer
	// Change is the next commit. What it has besides puts goes into the first.
	Change
	weight int
}

// Add takes a file that the batch has not had before.
func (b *Batch) Add(ctx context.Context, p Put) error {
	b.Puts = append(b.Puts, p)
	if b.weight += p.Weight(); b.weight < BatchWeight {
		return nil
	}
	return b.commit(ctx)
}

func (b *Batch) commit(ctx context.Context) error {
	change := b.Change
	b.Change, b.weight = Change{Restore: change.Restore}, 0
	return b.To.Commit(ctx, change)
}

// Finish commits the rest, and tidies up.
func (b *Batch) Finish(ctx context.Context) error {
	if err := b.commit(ctx); err != nil {
		return err
	}
	return b.To.Tidy(ctx)
}

const filesPerScan = 256

// PrefetchFiles says that the documents of some files are about to be read.
func PrefetchFiles(db Reader, sources []string) error {
	err := db.Prefetch(Wanted{Sources: sources})
	var keys []uint64
	for i := 0; i < len(sources) && err == nil; i++ {
		var f *File
		if f, err = db.File(sources[i]); f != nil {
			keys = append(keys, f.Keys...)
		}
	}
	return cmp.Or(err, db.Prefetch(Wanted{Documents: keys}))
}

// Scan gives visit each file with its documents, in the order of the sources given.
func Scan(ctx context.Context, db Viewer, sources []string, visit func(Put) error) error {
	for len(sources) > 0 {
		var puts []Put
		taken := 0
		err := db.View(ctx, func(db Reader) error {
			puts, taken = nil, 0
			some := sources[:min(len(sources), filesPerScan)]
			if err := PrefetchFiles(db, some); err != nil {
				return err
			}
			for weight := 0; taken < len(some) && weight < BatchWeight; taken++ {
				f, err := db.File(sources[taken])
				if err != nil {
					return err
				} else if f == nil {
					continue
				}
				docs, err := Documents(db, f)
				if err != nil {
					return err
				}
				puts = append(puts, Put{File: *f, Documents: docs})
				weight += puts[len(puts)-1].Weight()
			}
			return ctx.Err()
		})
		for i := 0; i < len(puts) && err == nil; i++ {
			err = visit(puts[i])
		}
		if sources = sources[taken:]; err != nil {
			return err
		}
	}
	return nil
}

// SourcesByAge lists the sources as they were written, which is how searches break ties.
func SourcesByAge(ctx context.Context, db Viewer) (sources []string, err error) {
	first := map[string]uint64{}
	for f, err := range AllFiles(ctx, db) {
		if err != nil {
			return nil, err
		}
		if sources = append(sources, f.Source); len(f.Keys) > 0 {
			first[f.Source] = f.Keys[0]
		}
	}
	slices.SortStableFunc(sources, func(a, b string) int { return cmp.Compare(first[a], first[b]) })
	return sources, nil
}
