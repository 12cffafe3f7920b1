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
	units []uint32
	// replacements holds the texts end to end, each followed by a zero byte.
	replacements string
}

// parseCharMap reads the size of the trie in bytes, the trie, and then the replacements.
func parseCharMap(data []byte) (charMap, error) {
	const unitSize = 4
	errDamaged := errors.New("its precompiled_charsmap is damaged")
	if len(data) < 2*unitSize {
		return charMap{}, errDamaged
	}
	size := binary.LittleEndian.Uint32(data)
	data = data[unitSize:]
	if size < unitSize || int64(size) > int64(len(data)) {
		return charMap{}, errDamaged
	}
	m := charMap{units: make([]uint32, size/unitSize), replacements: string(data[size:])}
	_, err := binary.Decode(data, binary.LittleEndian, m.units)
	return m, err
}

// find returns the replacement for the shortest prefix of s that has one.
func (m charMap) find(s string) (string, bool) {
	const leaf, isValue = 1 << 8, 1 << 31
	offset := func(unit uint32) uint32 { return unit >> 10 << (unit & (1 << 9) >> 6) }
	size := uint32(len(m.units))
	node := offset(m.units[0])
	for i := 0; i < len(s) && s[i] != 0; i++ {
		node ^= uint32(s[i])
		if node >= size || m.units[node]&(isValue|0xff) != uint32(s[i]) {
			break
		}
		unit := m.units[node]
		node ^= offset(unit)
		if unit&leaf != 0 && node < size {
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
	const shortBytes = 5
	out := make([]letter, 0, len(letters))
	replace := func(s string, from []letter) bool {
		replacement, found := m.find(s)
		for _, r := range replacement {
			out = append(out, letter{r, from[0].start, from[len(from)-1].end})
		}
		return found
	}
	for text := string(spell(letters)); text != ""; {
		grapheme := firstGrapheme(text)
		n := utf8.RuneCountInString(grapheme)
		if n == 1 || len(grapheme) > shortBytes || !replace(grapheme, letters[:n]) {
			for i, l := range letters[:n] {
				if !replace(string(l.rune), letters[i:i+1]) {
					out = append(out, l)
				}
			}
		}
		text = text[len(grapheme):]
		letters = letters[n:]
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
