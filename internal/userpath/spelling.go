package userpath

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Printable writes each byte of a name that is not UTF-8 as %XX. JSON would show them all as U+FFFD, and so give
// two files one name.
func Printable(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var printable strings.Builder
	for len(name) > 0 {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&printable, "%%%02X", name[0])
		} else {
			printable.WriteString(name[:size])
		}
		name = name[size:]
	}
	return printable.String()
}

// AsTyped returns a name as somebody would type or paste it: printable, and with "é" as one character where macOS
// stores two.
func AsTyped(name string) string { return norm.NFC.String(Printable(name)) }

// MayBeRespelt reports whether [AsTyped] could have made a name of another.
func MayBeRespelt(typed string) bool {
	return strings.ContainsFunc(typed, func(r rune) bool { return r == '%' || r >= utf8.RuneSelf })
}
