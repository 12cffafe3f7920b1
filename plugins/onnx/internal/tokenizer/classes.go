package tokenizer

import (
	"unicode"
	"unicode/utf8"
)

// Hugging Face classifies characters by Unicode tables that are older than Go's. It treats those that have joined a
// class since, all in rare scripts, as ordinary letters, so this package must too. A test compares every code point.
var (
	laterFormats = spans{
		{0x890, 0x891}, {0x8e2, 0x8e2}, {0x110cd, 0x110cd}, {0x13430, 0x1343f},
	}
	laterAccents = spans{
		{0x7fd, 0x7fd}, {0x898, 0x89f}, {0x8ca, 0x8e1}, {0x9fe, 0x9fe}, {0xafa, 0xaff},
		{0xb55, 0xb55}, {0xc04, 0xc04}, {0xc3c, 0xc3c}, {0xd00, 0xd00}, {0xd3b, 0xd3c},
		{0xd81, 0xd81}, {0xeba, 0xeba}, {0xece, 0xece}, {0x180f, 0x180f}, {0x1885, 0x1886},
		{0x1abf, 0x1ace}, {0x1df6, 0x1dfb}, {0xa82c, 0xa82c}, {0xa8c5, 0xa8c5}, {0xa8ff, 0xa8ff},
		{0xa9bd, 0xa9bd}, {0x10d24, 0x10f85}, {0x11070, 0x11074}, {0x110c2, 0x110c2}, {0x111c9, 0x111c9},
		{0x111cf, 0x111cf}, {0x1123e, 0x11241}, {0x1133b, 0x1133b}, {0x11438, 0x1145e}, {0x1182f, 0x13455},
		{0x16f4f, 0x16f4f}, {0x16fe4, 0x16fe4}, {0x1cf00, 0x1cf46}, {0x1e000, 0x1e4ef}, {0x1e944, 0x1e94a},
	}
	laterPunctuation = spans{
		{0x61d, 0x61d}, {0x9fd, 0x9fd}, {0xa76, 0xa76}, {0xc77, 0xc77}, {0xc84, 0xc84},
		{0x1b7d, 0x1b7e}, {0x2e43, 0x2e5d}, {0x10ead, 0x10f89}, {0x1144b, 0x1145d}, {0x11660, 0x116b9},
		{0x1183b, 0x11fff}, {0x12ff1, 0x12ff2}, {0x16e97, 0x16fe2}, {0x1e95e, 0x1e95f},
	}
)

// Characters that have left a class since, or gained a decomposition.
const (
	hanunooPamudpod = 0x1734  // was an accent
	canadianChi     = 0x166d  // was punctuation
	sharadaSandhi   = 0x111c9 // was punctuation
	divesAkuruO     = 0x11938 // did not decompose
)

// han is what BERT counts as Chinese. Kana and Hangul are not in it.
var han = spans{
	{0x3400, 0x4dbf}, {0x4e00, 0x9fff}, {0xf900, 0xfaff},
	{0x20000, 0x2a6df}, {0x2a700, 0x2b81f}, {0x2b920, 0x2ceaf}, {0x2f800, 0x2fa1f},
}

// spans are inclusive ranges of code points, in order.
type spans [][2]rune

func (s spans) has(r rune) bool {
	for _, span := range s {
		if r <= span[1] {
			return r >= span[0]
		}
	}
	return false
}

func isHan(r rune) bool { return han.has(r) }

// isInvisible also holds for a byte that is not UTF-8.
func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r == 0x7f || r < ' ' && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && !laterFormats.has(r)
}

func isAccent(r rune) bool {
	return r == hanunooPamudpod || unicode.Is(unicode.Mn, r) && !laterAccents.has(r)
}

func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return r == canadianChi || r == sharadaSandhi || unicode.IsPunct(r) && !laterPunctuation.has(r)
}
