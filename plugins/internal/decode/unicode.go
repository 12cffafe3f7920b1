package decode

import (
	"encoding/binary"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// fromUTF32 converts data if it is UTF-32, and otherwise returns nil.
func fromUTF32(data []byte) (text []byte) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(data)%4 != 0 || !allCodePoints(data[:min(len(data), sampleSize)], order) {
			continue
		}
		for ; len(data) > 0; data = data[4:] {
			text = utf8.AppendRune(text, rune(order.Uint32(data)))
		}
		return text
	}
	return nil
}

func allCodePoints(data []byte, order binary.ByteOrder) bool {
	for ; len(data) >= 4; data = data[4:] {
		// Planes above the third hold next to nothing, while UTF-16 text with
		// a line feed as every second character would land in the tenth.
		if r := order.Uint32(data); r > 0x3FFFF || isControl(rune(r)) {
			return false
		}
	}
	return true
}

// mendUTF8 returns nil unless data is UTF-8 with a few stray bytes, which it reads
// as Windows-1252. Legacy encodings seldom form valid sequences, so a majority
// of those means UTF-8 that something else has written into.
func mendUTF8(data []byte) (text []byte, doubt string) {
	first, valid, invalid := 0, 0, 0
	text = make([]byte, 0, len(data))
	for i := 0; i < len(data); {
		r, width := utf8.DecodeRune(data[i:])
		if width > 1 {
			valid++
		} else if r == utf8.RuneError {
			if invalid++; invalid == 1 {
				first = i
			}
			r = charmap.Windows1252.DecodeByte(data[i])
		}
		text = utf8.AppendRune(text, r)
		i += width
	}
	if valid <= 2*invalid && !hasPrefix(data, byteOrderMark) {
		return nil, ""
	}
	return text, fmt.Sprintf("the text is UTF-8 with stray bytes, which were read as Windows-1252 (the first is 0x%02X on line %d)", data[first], lineAt(data, first))
}
