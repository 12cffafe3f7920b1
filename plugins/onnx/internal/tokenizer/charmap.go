package tokenizer

import (
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// charMap is SentencePiece's precompiled normalizer: a double-array trie, in
// the layout of Darts-clone, from characters to what replaces them.
type charMap struct {
	units        []uint32
	replacements string // each ends in a zero byte
}

func parseCharMap(data []byte) (charMap, error) {
	if len(data) < 8 || binary.LittleEndian.Uint32(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return charMap{}, errors.New("its precompiled_charsmap is damaged")
	}
	size := binary.LittleEndian.Uint32(data)
	m := charMap{units: make([]uint32, size/4), replacements: string(data[4+size:])}
	_, err := binary.Decode(data[4:], binary.LittleEndian, m.units)
	return m, err
}

// find returns the replacement for the shortest prefix of s that has one.
func (m charMap) find(s string) (string, bool) {
	const leaf, isValue = 1 << 8, 1 << 31
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	size, node := uint32(len(m.units)), offset(m.units[0])
	for i := 0; i < len(s) && s[i] != 0; i++ {
		node ^= uint32(s[i])
		if node >= size || m.units[node]&(isValue|0xff) != uint32(s[i]) {
			break
		}
		unit := m.units[node]
		if node ^= offset(unit); unit&leaf != 0 && node < size {
			from := min(int(m.units[node]&^isValue), len(m.replacements))
			replacement, _, _ := strings.Cut(m.replacements[from:], "\x00")
			return replacement, true
		}
	}
	return "", false
}

// apply follows Hugging Face and not SentencePiece: a short grapheme is
// replaced whole, by the first match in it, and a long one by its characters.
func (m charMap) apply(letters []letter) []letter {
	const short = 5 // bytes
	out := make([]letter, 0, len(letters))
	replace := func(s string, from []letter) bool {
		replacement, found := m.find(s)
		for _, r := range replacement {
			out = append(out, letter{r, from[0].start, from[len(from)-1].end})
		}
		return found
	}
	for text := string(spell(nil, letters)); text != ""; {
		grapheme := firstGrapheme(text)
		n := utf8.RuneCountInString(grapheme)
		if n == 1 || len(grapheme) > short || !replace(grapheme, letters[:n]) {
			for i, l := range letters[:n] {
				if !replace(string(l.rune), letters[i:i+1]) {
					out = append(out, l)
				}
			}
		}
		text, letters = text[len(grapheme):], letters[n:]
	}
	return out
}

func firstGrapheme(text string) string {
	if len(text) > 1 && text[0]|text[1] < utf8.RuneSelf && text[0] != '\r' {
		return text[:1]
	}
	grapheme, _, _, _ := uniseg.FirstGraphemeClusterInString(text, -1)
	return grapheme
}
