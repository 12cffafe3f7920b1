// Package decode turns a text file's bytes into UTF-8, or says why it cannot.
// A guess that is in doubt comes with a warning, and text that reads as no
// language is refused: garbage must not be indexed while the run reports success.
package decode

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"

	"github.com/anole/anole/plugins/internal/sniff"
	"github.com/anole/anole/sdk"
)

const (
	byteOrderMark = "\uFEFF"
	// padding is what DOS editors and preallocated logs leave at a file's end.
	padding = "\x00\x1a"
	remedy  = "save it as UTF-8"
)

// Document returns a file's text as valid UTF-8 with "\n" line ends, and without a
// byte order mark, NUL characters or terminal colours. Every line keeps its number,
// and a mark says so. The warnings say if the encoding was in doubt.
//
// Declared is the encoding that the file claims, if its format has a way to. It
// counts only where the bytes are not Unicode, since converters seldom update it.
func Document(data []byte, declared string) (sdk.Document, error) {
	doc := sdk.Document{ContentType: "text", Marks: []sdk.Mark{{Line: 1}}}
	data, doubt, err := toUTF8(data, declared)
	if err != nil {
		return sdk.Document{}, err
	} else if doubt != "" {
		doc.Warnings = []string{doubt}
	}
	text := unixLines(bytes.TrimLeft(data, byteOrderMark))
	doc.Text = strings.ReplaceAll(WithoutColours(text), "\x00", " ")
	return doc, nil
}

// Mistaken explains a file that is not in the binary format that its name
// promises. If it is text, the host is told to read it under the given extension.
func Mistaken(data []byte, expected, extension string) error {
	if err := sniff.Signature(data, expected); err != nil {
		return err
	}
	doc, err := Document(data, "")
	switch {
	case len(data) == 0:
		return sdk.Errorf(sdk.Damaged, "the file is empty; it may not have finished downloading")
	case err != nil || strings.TrimSpace(doc.Text) == "":
		return sdk.Errorf(sdk.Damaged, "the file is damaged: it does not start as %s does", expected)
	case sniff.IsHTML([]byte(doc.Text)) || strings.HasPrefix(doc.Text, "<table"):
		extension = ".html"
	}
	return &sdk.Error{Code: sdk.Unsupported, LooksLike: extension, Message: "the file is text, not " + expected + "; give it its true extension"}
}

func toUTF8(data []byte, declared string) (_ []byte, doubt string, err error) {
	if wide := fromUTF32(data); wide != nil {
		return wide, "", nil
	}
	switch {
	case hasPrefix(data, "\xff\xfe"):
		data, err = fromUTF16(data[2:], littleEndian)
		return data, "", err
	case hasPrefix(data, "\xfe\xff"):
		data, err = fromUTF16(data[2:], bigEndian)
		return data, "", err
	case hasPrefix(data, "+/v8"):
		return nil, "", sdk.Errorf(sdk.Unsupported, "the text is in UTF-7, which is not supported; "+remedy)
	}
	if err := sniff.Signature(data, "text"); err != nil {
		return nil, "", err
	}
	text := bytes.TrimRight(data, padding)
	binary := isBinary(text)
	if !binary && utf8.Valid(text) {
		if bytes.Contains(text, []byte("\x1b$B")) {
			return convert(text, japanese.ISO2022JP), "", nil
		} else if bytes.Contains(text, []byte("\x1b$)C")) {
			return nil, "", sdk.Errorf(sdk.Unsupported, "the text is in ISO-2022-KR, which is not supported; "+remedy)
		}
		return text, "", nil
	}
	if order, ok := guessUTF16(data); ok {
		data, err = fromUTF16(data, order)
		return data, "", err
	}
	if binary || bytes.IndexByte(text, 0) >= 0 {
		return nil, "", errBinary()
	}
	if mended, doubt := mendUTF8(text); mended != nil {
		return mended, doubt, nil
	}
	return fromLegacy(text, declared)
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

// WithoutColours removes a terminal's control sequences. Their last letter
// would join the next word, and nobody searches for "31merror".
func WithoutColours(text string) string {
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
