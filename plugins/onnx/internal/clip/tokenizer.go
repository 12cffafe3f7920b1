package clip

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/anole/anole/plugins/onnx/internal/tokenizer"
)

const (
	startToken = "<|startoftext|>"
	// endToken also stands for whatever the vocabulary lacks.
	endToken = "<|endoftext|>"
	// wordEnd follows the last symbol of each piece.
	wordEnd = "</w>"
)

// pieces returns the pattern by which CLIP cuts a word before it merges the bytes of each piece.
var pieces = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<\|startoftext\|>|<\|endoftext\|>|'s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\p{L}\p{N}]+`)
})

// bpe is CLIP's byte-level BPE tokenizer.
type bpe struct {
	ids map[string]int64
	// ranks orders the pairs of symbols that can be merged. The lowest rank is merged first.
	ranks map[[2]string]int
	// symbols has the vocabulary's spelling of each byte.
	symbols [256]string
}

func readTokenizer(path string) (*bpe, error) {
	var file struct {
		Model struct {
			Vocab  map[string]int64
			Merges tokenizer.Merges
		}
	}
	if err := readJSON(path, &file); err != nil {
		return nil, err
	}
	if _, ok := file.Model.Vocab[endToken]; !ok {
		return nil, errors.New("it is not CLIP's tokenizer")
	}
	ranks := make(map[[2]string]int, len(file.Model.Merges))
	for rank, pair := range file.Model.Merges {
		ranks[pair] = rank
	}
	return &bpe{ids: file.Model.Vocab, ranks: ranks, symbols: tokenizer.ByteSymbols()}, nil
}

// nextWindow returns the ids of as many words from start on as fit the window, and the offset of the next word.
func (t *bpe) nextWindow(text string, start int) (ids []int64, end int) {
	end = start
	for word := range strings.FieldsSeq(text[start:]) {
		wordIDs := t.word(strings.ToValidUTF8(word[:min(len(word), longestWord)], ""))
		if len(ids) > 0 && len(ids)+len(wordIDs) > window {
			break
		}
		ids = append(ids, wordIDs[:min(len(wordIDs), window)]...)
		end += strings.Index(text[end:], word) + len(word)
	}
	end = len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
	return slices.Concat([]int64{t.ids[startToken]}, ids, []int64{t.ids[endToken]}), end
}

// word returns the ids of text that has no white space.
func (t *bpe) word(text string) (ids []int64) {
	for _, piece := range pieces().FindAllString(tokenizer.ToLower(norm.NFC.String(text)), -1) {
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

// merge starts with a symbol for each byte, and joins the neighbours of the lowest rank until no pair has a rank.
func (t *bpe) merge(piece string) []string {
	parts := make([]string, len(piece))
	for i := range parts {
		parts[i] = t.symbols[piece[i]]
	}
	parts[len(parts)-1] += wordEnd
	for {
		best := -1
		bestRank := math.MaxInt
		for i := range len(parts) - 1 {
			rank, canMerge := t.ranks[[2]string{parts[i], parts[i+1]}]
			if canMerge && rank < bestRank {
				best = i
				bestRank = rank
			}
		}
		if best < 0 {
			return parts
		}
		parts = slices.Replace(parts, best, best+2, parts[best]+parts[best+1])
	}
}
