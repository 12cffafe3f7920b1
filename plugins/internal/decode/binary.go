package decode

import (
	"bytes"

	"github.com/anole/anole/sdk"
)

// sampleSize is how many bytes are examined where a guess needs only a sample.
const sampleSize = 8192

var errBinary = sdk.Errorf(sdk.Binary, "the file holds binary data, not text; exclude it or give it its true "+
	"extension, or if it is UTF-16 without a byte order mark, give its loader the setting encoding=utf-16le")

// isControl reports whether text has no use for a character. Bell, backspace
// and escape do not count, because terminal transcripts are full of them.
func isControl(r rune) bool {
	return r < '\a' || r > '\r' && r < ' ' && r != '\x1b'
}

// isBinary reports whether data has more NUL bytes (1%) or control characters (5%) than a faulty export leaves in text.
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

// lineAt returns the number of the line that holds an offset.
func lineAt(data []byte, offset int) int {
	count := func(s string) int { return bytes.Count(data[:offset], []byte(s)) }
	return 1 + count("\n") + count("\r") - count("\r\n")
}
