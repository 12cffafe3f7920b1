package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

func (f *file) byteLevel(lowercase bool) (Tokenizer, error) {
	splitters := f.PreTokenizer.parts()
	if len(splitters) != 1 || splitters[0].Type != "ByteLevel" || !trueByDefault(splitters[0].UseRegex) {
		return nil, errors.New("it is a BPE tokenizer that does not cut words as RoBERTa's byte-level one does")
	}
	m := &f.Model
	if m.TailPrefix != "" || m.WordSuffix != "" || m.Dropout != 0 || m.ByteFallback || m.IgnoreMerges || m.FuseUnknown {
		return nil, errors.New("it is a BPE tokenizer that does not merge bytes as RoBERTa's does")
	}
	b := &byteLevel{lowercase: lowercase, addsSpace: trueByDefault(splitters[0].PrefixSpace)}
	for _, s := range f.Normalizer.parts() {
		switch s.Type {
		case "NFC":
			b.composes = true
		case "Lowercase":
			b.lowercase = true
		default:
			return nil, fmt.Errorf("it normalizes text with a %s step, and BPE supports only NFC and Lowercase", s.Type)
		}
	}
	b.vocabulary = m.Vocab
	b.vocabulary.index()
	addedIDs := map[string]int32{}
	for _, t := range f.AddedTokens {
		addedIDs[t.Text] = t.ID
		switch {
		case t.SingleWord:
			return nil, fmt.Errorf("it matches %q only as a whole word, which is not supported", t.Text)
		case t.Normalized:
			t.Text, _ = b.normalize(t.Text)
			b.lateLiterals.add(t.literal)
		default:
			b.literals.add(t.literal)
		}
	}
	err := f.readFrame(&b.common, func(name string) (int32, bool) {
		id, added := addedIDs[name]
		if added {
			return id, true
		}
		return b.idOf(name)
	})
	if err != nil {
		return nil, err
	}
	b.frame.ReadsSpace = true
	b.readBytes(m.Unknown)
	return b, b.readMerges(m.Merges)
}

// ByteSymbols returns how a byte-level vocabulary spells each byte. A printable byte stands for itself, and the others
// are given the letters from Ā on, so that a space is Ġ.
func ByteSymbols() (symbols [256]string) {
	substitute := 'Ā'
	for value := range symbols {
		symbols[value] = string(rune(value))
		if value <= ' ' || value >= 0x7f && value <= 0xa0 || value == 0xad {
			symbols[value] = string(substitute)
			substitute++
		}
	}
	return symbols
}

// readBytes finds each byte's token.
func (b *byteLevel) readBytes(unknown string) {
	unknownID, found := b.idOf(unknown)
	if !found {
		unknownID = noToken
	}
	for value, symbol := range ByteSymbols() {
		id, found := b.idOf(symbol)
		if !found {
			id = unknownID
		}
		b.byteIDs[value] = id
	}
}

// Merges are the pairs of symbols that BPE joins, in the order in which it joins them.
type Merges [][2]string

// UnmarshalJSON reads the "a b" of older files, and the ["a", "b"] of newer ones.
func (m *Merges) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*[][2]string)(m))
	}
	for _, line := range lines {
		left, right, _ := strings.Cut(line, " ")
		*m = append(*m, [2]string{left, right})
	}
	return nil
}

func (b *byteLevel) readMerges(data json.RawMessage) error {
	var pairs Merges
	if err := pairs.UnmarshalJSON(data); err != nil {
		return fmt.Errorf("its merges are damaged: %w", err)
	}
	b.merges = make(map[[2]int32]merge, len(pairs))
	for rank, p := range pairs {
		left, hasLeft := b.idOf(p[0])
		right, hasRight := b.idOf(p[1])
		merged, hasMerged := b.idOf(p[0] + p[1])
		if !hasLeft || !hasRight || !hasMerged {
			return fmt.Errorf("its vocabulary lacks a part of the merge %q", p)
		}
		b.merges[[2]int32{left, right}] = merge{rank: int32(rank), id: merged}
	}
	return nil
}
