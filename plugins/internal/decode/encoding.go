package decode

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/anole/anole/plugins/internal/sniff"
	"github.com/anole/anole/sdk"
)

const (
	byteOrderMark = "\uFEFF"
	// padding is what DOS editors and preallocated logs leave at a file's end.
	padding = "\x00\x1a"
)

// Setting is offered by every loader of text.
var Setting = sdk.Setting{
	Name: "encoding", Type: sdk.String,
	Description: "The encoding of files that are not Unicode, such as windows-1252, if it should not be guessed.",
}

var errLegacy = &sdk.Error{
	Code: sdk.Unsupported, LooksLike: sdk.LegacyText,
	Message: "the text is not Unicode; save it as UTF-8, or give its loader the setting `encoding`",
}

// encodingNamed knows the names that browsers do, and a few more. It returns nil for any other.
func encodingNamed(name string) encoding.Encoding {
	switch strings.ToLower(name) {
	case "utf-32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case "utf-32be":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case "cp437", "ibm437":
		return charmap.CodePage437
	case "cp850", "ibm850":
		return charmap.CodePage850
	}
	named, err := htmlindex.Get(name)
	// Browsers refuse some encodings by mapping them to one that gives no text.
	if err != nil || named == encoding.Replacement {
		return nil
	}
	return named
}

// markedEncoding returns the encoding that a byte order mark names, unless that is UTF-8.
func markedEncoding(data []byte) encoding.Encoding {
	start := string(data[:min(len(data), 4)])
	switch {
	case start == "\xff\xfe\x00\x00" || start == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM)
	case strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	}
	return nil
}

// isPlainlyUnicode reports whether the setting should be ignored for a file. It is meant for a folder's old files, and
// must not garble the new ones.
func isPlainlyUnicode(data []byte, chosen encoding.Encoding) bool {
	isASCII := !slices.ContainsFunc(data, func(b byte) bool { return b >= utf8.RuneSelf })
	if chosen == japanese.ISO2022JP && isASCII {
		return false // That encoding uses only ASCII and escapes, so it is always valid UTF-8.
	}
	return markedEncoding(data) != nil || utf8.Valid(data) && !isBinary(bytes.TrimRight(data, padding))
}

func convert(data []byte, from encoding.Encoding) []byte {
	// These decoders replace what they cannot read, and do not fail.
	text, _ := from.NewDecoder().Bytes(data)
	return text
}

func toUTF8(data []byte, declared string) (text []byte, warnings []string, err error) {
	marked := markedEncoding(data)
	if marked != nil {
		if endsInEightBitLine(data) {
			warnings = []string{"it starts as UTF-16 or UTF-32 but ends in 8-bit text, as `echo >>` leaves it, " +
				"so its last lines are garbled; type them again and save it as UTF-8"}
		}
		return convert(data, marked), warnings, nil
	}

	if err := sniff.Signature(data, "text"); err != nil {
		return nil, nil, err
	}
	text = bytes.TrimRight(data, padding)
	if isBinary(text) {
		return nil, nil, errBinary
	}
	if utf8.Valid(text) {
		hasJapaneseEscapes := bytes.Contains(text, []byte("\x1b$B")) && bytes.Contains(text, []byte("\x1b(B"))
		if hasJapaneseEscapes {
			warnings = []string{
				"it was read as UTF-8; if it is Japanese, give its loader the setting encoding=iso-2022-jp",
			}
		}
		return text, warnings, nil
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, nil, errBinary
	}
	first, isStray := strayByte(text)
	if isStray {
		warning := fmt.Sprintf("it is UTF-8 with stray bytes, which were replaced (the first is on line %d)",
			lineAt(text, first))
		return bytes.ToValidUTF8(text, []byte("\uFFFD")), []string{warning}, nil
	}

	// The bytes are not Unicode, even if the file declares that they are.
	from := encodingNamed(declared)
	if from == nil || strings.HasPrefix(strings.ToLower(declared), "utf") {
		return nil, nil, errLegacy
	}
	return convert(text, from), nil, nil
}

// endsInEightBitLine reports whether UTF-16 or UTF-32 ends as 8-bit text does. The decoder cannot tell, since any two
// bytes are a character. A wide line end has a NUL beside it, and Gujarati and Gurmukhi have 0x0A in every character.
func endsInEightBitLine(data []byte) bool {
	line := bytes.TrimRight(data, "\r\n")
	lastTwo := line[max(len(line)-2, 0):]
	return bytes.HasSuffix(data, []byte("\n")) && !bytes.ContainsAny(lastTwo, "\x00\n")
}

// strayByte finds the first invalid byte, and reports whether the text is UTF-8 all the same, like a log in which one
// character was cut in two. Reading such a file in a legacy encoding would garble all its other non-ASCII characters.
func strayByte(text []byte) (first int, isStray bool) {
	valid, invalid := 0, 0
	for at := 0; at < len(text); {
		r, width := utf8.DecodeRune(text[at:])
		if width > 1 {
			valid++
		} else if r == utf8.RuneError {
			if invalid == 0 {
				first = at
			}
			invalid++
		}
		at += width
	}
	return first, valid > 2*invalid || bytes.HasPrefix(text, []byte(byteOrderMark))
}
