package text

import (
	"encoding/binary"
	"math"

	"github.com/anole/anole/index/internal/container"
	"github.com/anole/anole/internal/analysis"
	"github.com/anole/anole/internal/bm25"
)

// Builder collects a segment's postings as varints, in memory until [Builder.Spill].
type Builder struct {
	tokenizer    analysis.Tokenizer
	vocabularies []*vocabulary
	// lengths has each chunk's weighted length (u16), and total is their sum.
	lengths []byte
	total   uint64
	// touched lists the terms of the chunk being added, and open[i] is the
	// posting of touched[i]. Both are reused.
	touched []*term
	open    []openPosting
	// joint is a buffer for the term of an [analysis.Joint].
	joint []byte
	// long lists the terms that hold at least minPiece bytes of postings, and held is the sum of those bytes.
	long []*term
	held int
	// scratch is nil until the first spill.
	scratch *container.Writer
}

// An openPosting gathers the occurrences of one term in the chunk that is being added.
type openPosting struct {
	frequency uint32
	// positions has the gaps between positions as varints, and last is the latest position.
	last      int
	positions []byte
}

// Add indexes the next chunk.
func (b *Builder) Add(language *analysis.Language, fields []bm25.Field) {
	v := b.vocabulary(language)
	v.chunks++
	base, length := 0, 0
	for _, field := range fields {
		if field.IsMark {
			b.record(v.term(field.Text), field.Weight)
			continue
		}
		n := b.tokenizer.Scan(field.Text, func(t analysis.Token) {
			if t.Kind == analysis.Joint {
				b.joint = append(append(b.joint[:0], t.Text...), bm25.JointMark...)
				t.Text = b.joint
			}
			p := b.record(v.lookup(t.Text), field.Weight)
			// Only phrases read positions, and "func Open" must not find the Open of func TestOpen.
			if t.Kind.Primary() {
				p.addPosition(base + t.Position)
			}
		})
		length += n * int(field.Weight)
		base += n + 1 // The gap keeps a phrase from spanning two fields.
	}
	b.closePostings()

	length = min(length, math.MaxUint16)
	b.lengths = binary.LittleEndian.AppendUint16(b.lengths, uint16(length))
	b.total += uint64(length)
}

// closePostings appends the open postings to their terms.
func (b *Builder) closePostings() {
	chunk := uint32(len(b.lengths) / 2)
	for i, t := range b.touched {
		p := &b.open[i]
		before := len(t.postings)
		t.postings = binary.AppendUvarint(t.postings, uint64(chunk-t.last))
		t.postings = binary.AppendUvarint(t.postings, uint64(p.frequency))
		t.postings = binary.AppendUvarint(t.postings, uint64(len(p.positions)))
		t.postings = append(t.postings, p.positions...)
		t.last = chunk
		t.slot = 0

		switch {
		case before >= minPiece:
			b.held += len(t.postings) - before
		case len(t.postings) >= minPiece:
			b.long = append(b.long, t)
			b.held += len(t.postings)
		}
	}
	b.touched = b.touched[:0]
}

// record counts one occurrence of a term, and returns its open posting.
func (b *Builder) record(t *term, weight bm25.Weight) *openPosting {
	if t.slot == 0 {
		b.touched = append(b.touched, t)
		if len(b.open) < len(b.touched) {
			b.open = append(b.open, openPosting{})
		}
		t.slot = uint32(len(b.touched))
		b.open[t.slot-1] = openPosting{positions: b.open[t.slot-1].positions[:0]}
	}
	p := &b.open[t.slot-1]
	p.frequency = min(p.frequency+uint32(weight), math.MaxUint16)
	return p
}

func (p *openPosting) addPosition(position int) {
	p.positions = binary.AppendUvarint(p.positions, uint64(position-p.last))
	p.last = position
}

func (b *Builder) vocabulary(language *analysis.Language) *vocabulary {
	for _, v := range b.vocabularies {
		if v.language == language {
			return v
		}
	}
	v := &vocabulary{language: language, terms: make(map[string]*term)}
	b.vocabularies = append(b.vocabularies, v)
	return v
}
