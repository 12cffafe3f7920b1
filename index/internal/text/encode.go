package text

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"slices"

	"github.com/blevesearch/vellum"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/analysis"
)

// Finish writes the sections. The builder must not be used afterwards.
func (b *Builder) Finish(ctx context.Context, out *container.Writer) (manifest Manifest, err error) {
	if b.scratch == nil {
		return b.write(ctx, out, new(gatherer))
	}
	defer b.Discard()
	err = b.scratch.Map(scratchSection, func(scratch []byte) error {
		manifest, err = b.write(ctx, out, &gatherer{scratch: scratch})
		return err
	})
	return manifest, err
}

func (b *Builder) write(ctx context.Context, out *container.Writer, all *gatherer) (Manifest, error) {
	manifest := Manifest{Length: b.total}
	var keys []string
	var terms []*term
	for i, v := range b.vocabularies {
		manifest.Languages = append(manifest.Languages, LanguageUse{Name: v.language.Name(), Chunks: v.chunks})
		stems := v.stems()
		keys, terms = slices.Grow(keys, len(stems)), slices.Grow(terms, len(stems))
		for _, stem := range stems {
			keys, terms = append(keys, termKey(i, stem)), append(terms, v.terms[stem])
		}
	}
	out.Put(lengthsSection, b.lengths)

	var (
		encoder    = listEncoder{lengths: b.lengths}
		dictionary bytes.Buffer
	)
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

	out.Begin(positionsSection)
	var buf []byte
	for _, t := range terms {
		buf = buf[:0]
		for data := all.postings(t); len(data) > 0; {
			var positions []byte
			_, _, positions, data = nextPosting(data)
			buf = append(buf, positions...)
		}
		out.Append(buf)
	}
	out.Put(termsSection, dictionary.Bytes())
	writeWords(out, b.wordCounts())
	return manifest, nil
}

func termKey(language int, stem string) string { return string(rune(language)) + stem }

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
	fst, err := vellum.New(out, &vellum.BuilderOpts{Encoder: 1, RegistryTableSize: min(len(keys)+1, 10000), RegistryMRUSize: 2})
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

// nextPosting reads one posting of a [term]. The positions keep their size in
// front.
func nextPosting(data []byte) (gap, frequency uint32, positions, rest []byte) {
	g, data := uvarint(data)
	f, data := uvarint(data)
	size, rest := uvarint(data)
	rest = rest[size:]
	return uint32(g), uint32(f), data[:len(data)-len(rest)], rest
}

// listEncoder turns the postings of one term after another into blocks.
type listEncoder struct {
	lengths []byte
	// positions is the size of the positions of all earlier lists.
	positions            uint64
	head, skips, blocks  []byte
	offsets, frequencies []uint32
}

func (e *listEncoder) write(out *container.Writer, postings []byte) {
	e.skips, e.blocks = e.skips[:0], e.blocks[:0]
	var count, chunk, base, positionsSize uint32
	whole := noImpact()
	for len(postings) > 0 {
		e.offsets, e.frequencies = e.offsets[:0], e.frequencies[:0]
		block, positionsAt := noImpact(), positionsSize
		for ; len(postings) > 0 && len(e.offsets) < blockSize; count++ {
			gap, frequency, positions, rest := nextPosting(postings)
			postings, chunk, positionsSize = rest, chunk+gap, positionsSize+uint32(len(positions))
			e.offsets, e.frequencies = append(e.offsets, chunk-base), append(e.frequencies, frequency)
			length := uint32(binary.LittleEndian.Uint16(e.lengths[2*int(chunk):]))
			block.include(frequency, length)
			whole.include(frequency, length)
		}
		for _, field := range [...]uint32{chunk, uint32(len(e.blocks)), positionsAt} {
			e.skips = binary.LittleEndian.AppendUint32(e.skips, field)
		}
		e.skips, base = block.append(e.skips), chunk+1
		offsetWidth, frequencyWidth := widthOf(e.offsets), widthOf(e.frequencies)
		e.blocks = append(e.blocks, byte(offsetWidth), byte(frequencyWidth))
		e.blocks = appendPacked(appendPacked(e.blocks, e.offsets, offsetWidth), e.frequencies, frequencyWidth)
	}
	e.head = whole.append(binary.AppendUvarint(binary.AppendUvarint(e.head[:0], uint64(count)), e.positions))
	e.positions += uint64(positionsSize)
	out.Append(e.head)
	out.Append(e.skips)
	out.Append(e.blocks)
}
