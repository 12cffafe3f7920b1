package text

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/blevesearch/vellum"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/analysis"
)

// Finish writes the sections. The builder must not be used afterwards.
func (b *Builder) Finish(ctx context.Context, out *container.Writer) (manifest Manifest, err error) {
	if b.scratch == nil {
		return b.write(ctx, out, new(pieceJoiner))
	}
	defer b.Discard()
	err = b.scratch.Map(scratchSection, func(scratch []byte) error {
		manifest, err = b.write(ctx, out, &pieceJoiner{scratch: scratch})
		return err
	})
	return manifest, err
}

func (b *Builder) write(ctx context.Context, out *container.Writer, all *pieceJoiner) (Manifest, error) {
	manifest := Manifest{Length: b.total}
	var keys []string
	var terms []*term
	for i, v := range b.vocabularies {
		manifest.Languages = append(manifest.Languages, LanguageUse{Name: v.language.Name(), Chunks: v.chunks})
		stems := v.stems()
		keys = slices.Grow(keys, len(stems))
		terms = slices.Grow(terms, len(stems))
		for _, stem := range stems {
			keys = append(keys, termKey(i, stem))
			terms = append(terms, v.terms[stem])
		}
	}
	out.Put(lengthsSection, b.lengths)

	encoder := listEncoder{lengths: b.lengths}
	var dictionary bytes.Buffer
	out.Begin(postingsSection)
	err := writeFST(ctx, &dictionary, keys, func(i int) uint64 {
		offset := out.Len()
		encoder.write(out, all.postings(terms[i]))
		return uint64(offset)
	})
	if err != nil {
		return Manifest{}, err
	}
	out.Append(make([]byte, packPadding))
	out.Put(termsSection, dictionary.Bytes())
	writeWords(out, b.wordCounts())
	return manifest, nil
}

func termKey(language int, stem string) string { return string(rune(language)) + stem }

// wordCounts returns how often each plain, unstemmed word has occurred.
func (b *Builder) wordCounts() map[string]uint64 {
	counts := make(map[string]uint64)
	for _, v := range b.vocabularies {
		for text, w := range v.terms {
			if w.count > 0 && analysis.IsPlain(text) {
				counts[text] += w.count
			}
		}
	}
	return counts
}

// writeFST maps each of the sorted keys to value(i), which it calls in order.
func writeFST(ctx context.Context, out io.Writer, keys []string, value func(i int) uint64) error {
	// The default table is too large for the many segments of one small file.
	const defaultTableSize = 10_000
	tableSize := min(len(keys)+1, defaultTableSize)
	fst, err := vellum.New(out, &vellum.BuilderOpts{Encoder: 1, RegistryTableSize: tableSize, RegistryMRUSize: 2})
	if err != nil {
		return err
	}
	for i, key := range keys {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := fst.Insert([]byte(key), value(i)); err != nil {
			return err
		}
	}
	return fst.Close()
}
