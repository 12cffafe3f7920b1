// Package sniff tells what a file is by its first bytes, whatever it is called.
package sniff

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/anole/anole/sdk"
)

// Some of these formats are valid UTF-8, so only their first bytes give them away.
var signatures = []struct {
	prefix    string
	code      sdk.Code
	what      string
	extension string
}{
	{"%PDF-1.", sdk.Binary, "a PDF", ".pdf"},
	{"%PDF-2.", sdk.Binary, "a PDF", ".pdf"},
	// Every stock loader of a zipped format tells them all apart.
	{"PK\x03\x04", sdk.Binary, "a ZIP archive or an Office document", ".docx"},
	{"\x1f\x8b\x08", sdk.Binary, "compressed with gzip", ".tgz"},
	{"\x89PNG\r\n", sdk.Binary, "a PNG picture", ".png"},
	{"II*\x00", sdk.Binary, "a TIFF picture", ".tif"},
	{"MM\x00*", sdk.Binary, "a TIFF picture", ".tif"},
	{"\xff\xd8\xff", sdk.Binary, "a JPEG picture", ".jpg"},
	{`{\rtf1`, sdk.Unsupported, "Rich Text Format", ".rtf"},
	// The loader of these also tells Word, Excel and PowerPoint apart.
	{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", sdk.Binary, "in a format of Office 2003", ".doc"},
}

// encryptedPackage names, in UTF-16, the stream that holds an Office file with a password.
const encryptedPackage = "E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k\x00a\x00g\x00e\x00"

// Signature returns an error if data starts as a known format that is not text.
// Expected is what the loader wanted instead, such as "text".
func Signature(data []byte, expected string) error {
	if isTar(data) {
		return Misnamed(sdk.Binary, "a tar archive", ".tar", expected)
	}
	for _, s := range signatures {
		if !bytes.HasPrefix(data, []byte(s.prefix)) {
			continue
		}
		if s.extension == ".doc" && bytes.Contains(data, []byte(encryptedPackage)) {
			return sdk.Errorf(sdk.Encrypted, "the file is encrypted; save a copy without the password")
		}
		return Misnamed(s.code, s.what, s.extension, expected)
	}
	return nil
}

// Misnamed returns the error for a file that is not what was expected. The host then tries the loader for extension.
func Misnamed(code sdk.Code, what, extension, expected string) error {
	message := "the file is " + what + ", not " + expected + "; give it its true extension"
	return &sdk.Error{Code: code, LooksLike: extension, Message: message}
}

// isTar looks behind the name of the first member, with which a tar file starts.
func isTar(data []byte) bool {
	const signatureAt = 257
	rest := data[min(len(data), signatureAt):]
	return bytes.HasPrefix(rest, []byte("ustar\x00")) || bytes.HasPrefix(rest, []byte("ustar  \x00"))
}

// These patterns are seldom needed, so they are compiled on use rather than each time that a module starts.
const (
	htmlFragment = `(?i)^\s*(<!--[^>]*>\s*)*<(table|meta|style|link|head|title|body|div|p|h[1-6])[\s>]`
	mailbox      = `^From \S+ .*\d:\d\d.*\n[\w-]+:`
	mail         = `(?i)^([\w-]+:.*\n([ \t].*\n)*)*(mime-version|message-id):`
)

// TextFormat returns the extension for text that a program has saved under the name of a binary format, as many do
// with their exports. It is "" for plain text. A web page in one file, or MHT, has the form of a mail.
func TextFormat(text string) string {
	start := text[:min(len(text), 16<<10)]
	startsAs := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(start) }
	switch {
	case IsHTML([]byte(start)) || startsAs(htmlFragment):
		return ".html"
	case strings.HasPrefix(start, "<?xml"):
		return ".xml"
	case startsAs(mailbox):
		return ".mbox"
	case startsAs(mail):
		return ".eml"
	}
	return ""
}

// IsHTML reports whether text opens as a whole web page does.
func IsHTML(text []byte) bool {
	head := bytes.ToLower(bytes.TrimLeft(text[:min(len(text), 512)], "\ufeff \t\r\n"))
	if bytes.HasPrefix(head, []byte("<?xml")) {
		_, head, _ = bytes.Cut(head, []byte(">"))
		head = bytes.TrimSpace(head)
	}
	return bytes.HasPrefix(head, []byte("<!doctype html")) || bytes.HasPrefix(head, []byte("<html"))
}
