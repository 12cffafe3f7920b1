// Package decode turns a text file's bytes into UTF-8, or says why it cannot.
// It never guesses between encodings that it cannot tell apart: a wrong guess
// would be indexed as garbage while the run reports success.
package decode

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

const (
	byteOrderMark = "\uFEFF"
	// padding is what DOS editors and preallocated logs leave at a file's end.
	padding = "\x00\x1a"
	remedy  = "save it as UTF-8"
)

// Text returns data as valid UTF-8 with "\n" line ends, and without a byte
// order mark, NUL characters or terminal colours. Every line keeps its number.
//
// It reads UTF-8 and UTF-16. Any other encoding is an [sdk.Unsupported] error,
// and what is not text at all is an [sdk.Binary] one.
func Text(data []byte) (string, error) {
	data, err := toUTF8(data)
	if err != nil {
		return "", err
	}
	text := unixLines(bytes.TrimLeft(data, byteOrderMark))
	return strings.ReplaceAll(withoutColours(text), "\x00", " "), nil
}

func toUTF8(data []byte) ([]byte, error) {
	switch {
	case isUTF32(data):
		return nil, sdk.Errorf(sdk.Unsupported, "the text is in UTF-32, which is not supported; "+remedy)
	case hasPrefix(data, "\xff\xfe"):
		return fromUTF16(data[2:], littleEndian)
	case hasPrefix(data, "\xfe\xff"):
		return fromUTF16(data[2:], bigEndian)
	}
	if err := refuseBySignature(data); err != nil {
		return nil, err
	}

	text := bytes.TrimRight(data, padding)
	binary := isBinary(text)
	if !binary && utf8.Valid(text) {
		if bytes.Contains(text, []byte("\x1b$B")) || bytes.Contains(text, []byte("\x1b$)C")) {
			return nil, sdk.Errorf(sdk.Unsupported, "the text is in an ISO-2022 encoding, which is not supported; "+remedy)
		}
		return text, nil
	}
	if order, ok := guessUTF16(data); ok {
		return fromUTF16(data, order)
	}
	if binary || bytes.IndexByte(text, 0) >= 0 {
		return nil, errBinary()
	}
	return nil, refuseInvalid(text)
}

// unixLines makes CRLF and lone CR into LF, with a single copy of the text.
func unixLines(data []byte) string {
	var out strings.Builder
	out.Grow(len(data))
	for {
		line, rest, found := bytes.Cut(data, []byte{'\r'})
		out.Write(line)
		if !found {
			return out.String()
		}
		if !hasPrefix(rest, "\n") {
			out.WriteByte('\n')
		}
		data = rest
	}
}

// withoutColours removes a terminal's control sequences. Their last letter
// would join the next word, and nobody searches for "31merror".
func withoutColours(text string) string {
	const introducer = "\x1b["
	if !strings.Contains(text, introducer) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		before, sequence, _ := strings.Cut(text, introducer)
		out.WriteString(before)
		if text = strings.TrimLeft(sequence, "0123456789;:?"); text != "" && text[0] >= '@' && text[0] <= '~' {
			text = text[1:]
		}
	}
	return out.String()
}

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}
