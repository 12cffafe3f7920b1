// Package symbol reads text that is set in a symbol font. Such a font draws its own signs in the places of
// letters, so a file holds "m", or the private code U+F06D, where its reader sees μ.
package symbol

import (
	"strings"
	"unicode"

	"golang.org/x/text/encoding/charmap"
)

// Unknown stands for a sign that could not be read. Without it, the words on its two sides would join.
const Unknown = '\uFFFD'

// Windows puts the 256 codes of a symbol font into this range of the private use area.
const (
	firstPrivate = 0xF000
	lastPrivate  = 0xF0FF
)

// IsFont reports whether a font, named as in a document or a PDF, is a symbol font.
func IsFont(font string) bool { return tableOf(font) != nil }

// Text returns what a reader sees of text in a font. In an ordinary font only private codes change.
// If a sign is not known, it becomes [Unknown] and complete is false.
func Text(font, text string) (seen string, complete bool) { return translate(font, text, true) }

// Private is [Text] for a source that has already turned what it could into Unicode, as a PDF library has.
// It changes only the private codes.
func Private(font, text string) (seen string, complete bool) { return translate(font, text, false) }

func translate(font, text string, lettersToo bool) (seen string, complete bool) {
	signs := tableOf(font)
	if signs == nil {
		// In UTF-8, every private code starts with this byte.
		if strings.IndexByte(text, 0xEF) < 0 {
			return text, true
		}
		signs = anyFont
		lettersToo = false
	}
	complete = true
	seen = strings.Map(func(r rune) rune {
		code := byte(r)
		isCode := r >= firstPrivate && r <= lastPrivate
		if !isCode && lettersToo && !unicode.IsSpace(r) {
			code, isCode = charmap.Windows1252.EncodeRune(r)
		}
		if !isCode {
			return r
		}
		sign := signs.sign(code)
		if sign == Unknown {
			complete = false
		}
		return sign
	}, text)
	return seen, complete
}

// A table has a font's signs in runs of consecutive codes. Each run gives the code of its first sign.
type table []struct {
	first byte
	signs string
}

func (t table) sign(code byte) rune {
	if code <= ' ' {
		return ' '
	}
	for _, run := range t {
		at := run.first
		for _, sign := range run.signs {
			if at == code {
				return sign
			}
			at++
		}
	}
	return Unknown
}

// tableOf returns nil for an ordinary font. "Segoe UI Symbol" is one: it has its signs at their Unicode places.
func tableOf(font string) table {
	// A PDF names a font as in "ABCDEF+Wingdings-Regular" or "Symbol,Bold", and CSS as in "'Symbol', serif".
	name := font[strings.IndexByte(font, '+')+1:]
	end := strings.IndexAny(name, ",;-")
	if end >= 0 {
		name = name[:end]
	}
	switch strings.ToLower(strings.ReplaceAll(strings.Trim(name, ` '"`), " ", "")) {
	case "symbol", "symbolmt", "symbolps", "standardsymbolsl", "standardsymbolsps":
		return adobeSymbol
	case "wingdings":
		return wingdings
	case "wingdings2":
		return wingdings2
	case "wingdings3":
		return wingdings3
	case "webdings":
		return webdings
	case "marlett":
		return marlett
	case "zapfdingbats", "itczapfdingbats", "monotypesorts":
		return zapfDingbats
	}
	return nil
}
