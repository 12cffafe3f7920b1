// Package blobs takes base64 out of text. Nobody searches for it, and one pasted picture can be a hundred times as long
// as the words around it.
package blobs

import (
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
)

const (
	// Base64 is usually wrapped at 64 or 76 columns, and no word is this long.
	minWrappedLine = 60
	// minInDataURL leaves short data URLs alone, which may be examples.
	minInDataURL = 100
	// minUnmarked is higher, because only its length tells such base64 from a key or an identifier.
	minUnmarked = 256
)

// ShortenDataURLs cuts each long data URL down to "data:image/png;base64,…". The text keeps its line numbers.
func ShortenDataURLs(text string) string {
	const marker = ";base64,"
	if !strings.Contains(text, marker) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, marker)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		out.WriteString(marker)
		text = after
		blob := leadingBase64(text)
		if len(blob) >= minInDataURL {
			out.WriteString("…" + strings.Repeat("\n", strings.Count(blob, "\n")))
			text = text[len(blob):]
		}
	}
}

// Replace puts "(base64)" in place of each long stretch of base64, whether or not anything marks it as such.
func Replace(text string) string {
	if len(text) < minUnmarked {
		return text
	}
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		n := runLength(text[at:])
		if n < minWrappedLine {
			at += n
			continue
		}
		blob := leadingBase64(text[at:])
		// A long number, a hash or a sequence of genes has letters of one case at most.
		if len(blob) >= minUnmarked && blob != strings.ToLower(blob) && blob != strings.ToUpper(blob) {
			out.WriteString(text[copied:at] + "(base64)")
			copied = at + len(blob)
		}
		at += len(blob)
	}
	return out.String() + text[copied:]
}

// leadingBase64 returns the base64 that a text starts with, which may be wrapped into lines.
func leadingBase64(text string) string {
	end := runLength(text)
	for lines := 1; strings.HasPrefix(text[end:], "\n"); lines++ {
		n := runLength(text[end+1:])
		if n >= minWrappedLine {
			end += 1 + n
			continue
		}
		// The last line is short, like a word. It belongs to the base64 if it closes a URL, or if it stands alone
		// after several full lines.
		after := text[end+1+n:]
		closesURL := after != "" && strings.ContainsAny(after[:1], `)"'>`)
		standsAlone := after == "" || after[0] == '\n'
		if n > 0 && (closesURL || standsAlone && lines > 1) {
			end += 1 + n
		}
		break
	}
	return text[:end]
}

// runLength counts the characters of base64 at the start of a text.
func runLength(text string) int {
	for i := range len(text) {
		c := text[i]
		if !chars.IsAlphanumeric(c) && c != '+' && c != '/' && c != '=' {
			return i
		}
	}
	return len(text)
}
