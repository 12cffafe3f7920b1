package decode

import (
	"bytes"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// byteOrder is the position of the more significant byte in a UTF-16 unit.
type byteOrder int

const (
	bigEndian byteOrder = iota
	littleEndian
)

func (o byteOrder) unit(data []byte) rune { return rune(data[o])<<8 | rune(data[1-o]) }

// guessUTF16 recognises UTF-16 without a byte order mark. Text in any script
// has some ASCII, if only spaces and line ends, and that shows the order.
func guessUTF16(data []byte) (byteOrder, bool) {
	if len(data)%2 != 0 {
		return 0, false
	}
	sample := data[:min(len(data), sampleSize)]
	little, big := evidence(sample, littleEndian), evidence(sample, bigEndian)
	if big > little {
		return bigEndian, true
	}
	return littleEndian, little > 0
}

// evidence weighs the ASCII in a sample read as UTF-16. It is zero if the
// sample has more than a trace of characters that nobody writes, or if it
// looks like 8-bit text with a stray NUL.
func evidence(sample []byte, order byteOrder) int {
	ascii, pairs, strange := 0, 0, 0
	for i := 0; i < len(sample); i += 2 {
		switch r := order.unit(sample[i:]); {
		case r == '\n' || r == '\r':
			// These count most: U+4E00 and U+3000 are ASCII when read backwards.
			ascii += 16
		case r == '\t' || isPrintableASCII(r):
			ascii++
		case isASCIIPair(r):
			pairs++
		case !unicode.IsGraphic(r) && !utf16.IsSurrogate(r) && !unicode.Is(unicode.Cf, r):
			strange++
		}
	}
	if units := len(sample) / 2; strange > units/100 || pairs > max(3, units/2) {
		return 0
	}
	return ascii
}

func fromUTF16(data []byte, order byteOrder) ([]byte, error) {
	// Two ASCII bytes read as one ideograph. Real ideographs have that shape
	// one time in four, so a long run of them is 8-bit text, which is what
	// appending to a file from another shell leaves.
	const longestRun = 16

	out := make([]byte, 0, len(data)/2)
	run := 0
	for len(data) >= 2 {
		r := order.unit(data)
		data = data[2:]
		if !isASCIIPair(r) {
			run = 0
		} else if run++; run > longestRun {
			return nil, sdk.Errorf(sdk.Unsupported,
				"the text mixes UTF-16 with another encoding on line %d; correct it and "+remedy, lineAt(out, len(out)))
		}
		if utf16.IsSurrogate(r) {
			if len(data) < 2 {
				return nil, errBrokenUTF16(out)
			}
			if r = utf16.DecodeRune(r, order.unit(data)); r == utf8.RuneError {
				return nil, errBrokenUTF16(out)
			}
			data = data[2:]
		}
		out = utf8.AppendRune(out, r)
	}
	// A lone last byte is harmless if it is a line end that a Unix tool added.
	if len(bytes.Trim(data, "\n"+padding)) > 0 {
		return nil, errBrokenUTF16(out)
	}
	if out = bytes.TrimRight(out, padding); isBinary(out) {
		return nil, errBinary()
	}
	return out, nil
}

func errBrokenUTF16(before []byte) error {
	return sdk.Errorf(sdk.Damaged,
		"the text is UTF-16 with half a character on line %d; restore the file or "+remedy, lineAt(before, len(before)))
}

func isPrintableASCII(r rune) bool { return r >= ' ' && r <= '~' }

// isASCIIPair reports whether both bytes of a unit are ASCII text. Kana, box
// drawing and other symbols have that shape too and do come in long runs, so
// the blocks below U+3100 are left out, except for the pairs with a space.
func isASCIIPair(r rune) bool {
	high, low := r>>8, r&0xFF
	return isPrintableASCII(low) && isPrintableASCII(high) && (high > 0x30 || high == ' ' && low >= 'A')
}
