// Package decode turns a text file's bytes into UTF-8, or says why it cannot. It guesses no encoding: text that is
// not Unicode, and whose encoding nobody has named, goes back to the host to be converted.
//
// A loader of text calls [File].
package decode

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/anole/anole/plugins/internal/sniff"
	"github.com/anole/anole/sdk"
)

// File is like [Document], but for a loader that offers the [Setting], which overrules what the file declares.
func File(settings sdk.Settings, data []byte, declared string) (sdk.Document, error) {
	name := settings.String(Setting.Name)
	if name == "" {
		return Document(data, declared)
	}
	chosen := encodingNamed(name)
	if chosen == nil {
		return sdk.Document{}, sdk.Errorf(sdk.InvalidSettings,
			"there is no encoding %q; use a name such as windows-1252, shift_jis or utf-16le", name)
	}
	if isPlainlyUnicode(data, chosen) {
		return Document(data, "")
	}
	return Document(convert(data, chosen), "")
}

// Document returns a file's text as valid UTF-8 with "\n" line ends, and without a
// byte order mark, NUL characters or terminal colours. Every line keeps its number,
// and a mark says so.
//
// Declared is the encoding that the file claims, if its format has a way to. It
// counts only where the bytes are not Unicode, since converters seldom update it.
func Document(data []byte, declared string) (sdk.Document, error) {
	data, warnings, err := toUTF8(data, declared)
	if err != nil {
		return sdk.Document{}, err
	}
	text := unixLines(bytes.TrimLeft(data, byteOrderMark))
	return sdk.Document{
		ContentType: "text",
		Text:        strings.ReplaceAll(WithoutColours(text), "\x00", " "),
		Marks:       []sdk.Mark{{Line: 1}},
		Warnings:    warnings,
	}, nil
}

// Member is like [Document], but for a file inside another, such as a book's chapter, which the host cannot convert.
// If it declares no encoding, it is read as a browser would.
func Member(data []byte, declared string) (sdk.Document, error) {
	doc, err := Document(data, declared)
	if errors.Is(err, errLegacy) {
		return Document(data, "windows-1252")
	}
	return doc, err
}

// Mistaken returns the error for a file that is not in the binary format that its name promises. Expected names that
// format, as in "a PDF". If the file is plain text, the error tells the host to read it under the given extension.
func Mistaken(data []byte, expected, extension string) error {
	if err := sniff.Signature(data, expected); err != nil {
		return err
	}
	doc, err := Member(data, "")
	switch {
	case len(data) == 0:
		return sdk.Errorf(sdk.Damaged, "the file is empty; it may not have finished downloading")
	case err != nil || strings.TrimSpace(doc.Text) == "":
		return sdk.Errorf(sdk.Damaged, "the file is damaged: it does not start as %s does", expected)
	}
	extension = cmp.Or(sniff.TextFormat(doc.Text), extension)
	return sniff.Misnamed(sdk.Unsupported, "text", extension, expected)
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
		if !bytes.HasPrefix(rest, []byte{'\n'}) {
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
		text = strings.TrimLeft(sequence, "0123456789;:?")
		if text != "" && text[0] >= '@' && text[0] <= '~' {
			text = text[1:]
		}
	}
	return out.String()
}
