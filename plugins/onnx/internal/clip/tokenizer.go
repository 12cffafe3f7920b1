// Package clip runs CLIP, as transformers.js lays it out: a graph for text and one for pictures.
package clip

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

const startToken, endToken, wordEnd = "<|startoftext|>", "<|endoftext|>", "</w>"

var pieces = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\p{L}\p{N}]+`)
})

// tokenizer is CLIP's byte-level BPE.
type tokenizer struct {
	ids   map[string]int64
	ranks map[[2]string]int
	// symbols stand for bytes, so that none is a space or a control character.
	symbols [256]string
}

func parseTokenizer(data []byte) (*tokenizer, error) {
	var file struct {
		Model struct {
			Vocab  map[string]int64
			Merges []json.RawMessage
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	t := &tokenizer{ids: file.Model.Vocab, ranks: make(map[[2]string]int, len(file.Model.Merges))}
	if _, ok := t.ids[endToken]; !ok {
		return nil, errors.New("it is not CLIP's tokenizer")
	}
	for rank, merge := range file.Model.Merges {
		// Older files have "a b", and newer ones ["a", "b"].
		var pair [2]string
		if json.Unmarshal(merge, &pair[0]) == nil {
			pair[0], pair[1], _ = strings.Cut(pair[0], " ")
		} else if err := json.Unmarshal(merge, &pair); err != nil {
			return nil, err
		}
		t.ranks[pair] = rank
	}
	next := rune(256)
	for b := range t.symbols {
		if t.symbols[b] = string(rune(b)); b <= ' ' || b >= 0x7f && b <= 0xa0 || b == 0xad {
			t.symbols[b], next = string(next), next+1
		}
	}
	return t, nil
}

// word returns the ids of text that has no white space.
func (t *tokenizer) word(text string) (ids []int64) {
	// Go lowers the dotted capital I to one letter, and Unicode to two.
	for _, piece := range pieces().FindAllString(strings.ToLower(strings.ReplaceAll(norm.NFC.String(text), "İ", "i\u0307")), -1) {
		parts := []string{piece}
		if piece != startToken && piece != endToken {
			parts = t.merge(piece)
		}
		for _, part := range parts {
			id, known := t.ids[part]
			if !known {
				id = t.ids[endToken]
			}
			ids = append(ids, id)
		}
	}
	return ids
}

func (t *tokenizer) merge(piece string) []string {
	parts := make([]string, len(piece))
	for i := range parts {
		parts[i] = t.symbols[piece[i]]
	}
	parts[len(parts)-1] += wordEnd
	for {
		best, least := -1, 0
		for i := range len(parts) - 1 {
			if rank, ok := t.ranks[[2]string{parts[i], parts[i+1]}]; ok && (best < 0 || rank < least) {
				best, least = i, rank
			}
		}
		if best < 0 {
			return parts
		}
		parts = slices.Replace(parts, best, best+2, parts[best]+parts[best+1])
	}
}
