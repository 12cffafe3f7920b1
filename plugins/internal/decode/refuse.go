package decode

import (
	"bytes"
	"encoding/binary"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// sampleSize is how many bytes are examined where a guess needs only a sample.
const sampleSize = 8192

// signatures are formats that get saved under a text file's name. Some of them
// are valid UTF-8, so only their first bytes give them away.
var signatures = []struct {
	prefix string
	code   sdk.Code
	reason string
}{
	{"%PDF-1.", sdk.Binary, "the file is a PDF, not text; rename it to end in .pdf"},
	{"%PDF-2.", sdk.Binary, "the file is a PDF, not text; rename it to end in .pdf"},
	{"PK\x03\x04", sdk.Binary, "the file is a ZIP archive or an Office document, not text; give it its true extension"},
	{`{\rtf1`, sdk.Unsupported, "the file is Rich Text Format, which is not supported; save it as plain text"},
	{"\x84\x31\x95\x33", sdk.Unsupported, "the text is in GB18030, which is not supported; " + remedy},
	{"+/v8", sdk.Unsupported, "the text is in UTF-7, which is not supported; " + remedy},
}

func refuseBySignature(data []byte) error {
	for _, s := range signatures {
		if hasPrefix(data, s.prefix) {
			return &sdk.Error{Code: s.code, Message: s.reason}
		}
	}
	return nil
}

func errBinary() error {
	return sdk.Errorf(sdk.Binary, "the file holds binary data, not text; exclude it or give it its true extension")
}

// isControl reports whether text has no use for a character. Bell, backspace
// and escape do not count, because terminal transcripts are full of them.
func isControl(r rune) bool {
	return r < '\a' || r > '\r' && r < ' ' && r != '\x1b'
}

// isBinary reports whether data has more NUL bytes or control characters than
// a faulty export leaves in text.
func isBinary(data []byte) bool {
	if bytes.Count(data, []byte{0}) > len(data)/100 {
		return true
	}
	sample := data[:min(len(data), sampleSize)]
	controls := 0
	for _, b := range sample {
		if isControl(rune(b)) {
			controls++
		}
	}
	return controls > 1+len(sample)/20
}

func isUTF32(data []byte) bool {
	if len(data) < 4 || len(data)%4 != 0 {
		return false
	}
	sample := data[:min(len(data), sampleSize)]
	return allCodePoints(sample, binary.LittleEndian) || allCodePoints(sample, binary.BigEndian)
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

// refuseInvalid explains text that is not valid UTF-8. Legacy encodings seldom
// form valid sequences, so a majority of those means UTF-8 that was damaged.
func refuseInvalid(data []byte) error {
	first, valid, invalid := -1, 0, 0
	for i := 0; i < len(data); {
		r, width := utf8.DecodeRune(data[i:])
		if width > 1 {
			valid++
		} else if r == utf8.RuneError {
			if invalid++; first < 0 {
				first = i
			}
		}
		i += width
	}
	line := lineAt(data, first)
	if valid > 2*invalid || hasPrefix(data, byteOrderMark) {
		return sdk.Errorf(sdk.Unsupported,
			"the text is UTF-8 with stray bytes of another encoding (the first is 0x%02X on line %d); correct them and "+remedy,
			data[first], line)
	}
	return sdk.Errorf(sdk.Unsupported,
		"the text is in a legacy encoding such as Windows-1252, which is not supported (byte 0x%02X on line %d is not UTF-8); "+remedy,
		data[first], line)
}

// lineAt returns the number of the line that holds an offset.
func lineAt(data []byte, offset int) int {
	count := func(s string) int { return bytes.Count(data[:offset], []byte(s)) }
	return 1 + count("\n") + count("\r") - count("\r\n")
}
