package userpath

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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

// Fold returns a name without the differences that the disks of macOS and Windows overlook.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }

// SameButForCase reports whether a disk that overlooks letter case takes two names for one.
func SameButForCase(a, b string) bool { return Fold(a) == Fold(b) }

// MayBeRespelt reports whether [AsTyped] could have produced a name from a different one.
func MayBeRespelt(typed string) bool {
	return strings.ContainsFunc(typed, func(r rune) bool { return r == '%' || r >= utf8.RuneSelf })
}

// RealTyped is [Real] for a name that may have been typed, or copied from a reply. For example, a typed "café.md" finds
// the file that macOS stores with a separate accent. If no file has the exact name, it returns the path of the one file
// that [AsTyped] spells the same way.
func RealTyped(name string) string { return Real(onDisk(Real(name))) }

// onDisk respells each part of an absolute path that its folder has under another spelling.
func onDisk(path string) string {
	if path == filepath.Dir(path) || !MayBeRespelt(path) || Exists(path) {
		return path
	}
	folder := onDisk(filepath.Dir(path))
	name := filepath.Base(path)
	// A folder that cannot be listed has no other spelling to offer.
	entries, _ := os.ReadDir(folder)
	typed := AsTyped(name)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return AsTyped(e.Name()) != typed })
	if len(entries) == 1 {
		name = entries[0].Name()
	}
	return filepath.Join(folder, name)
}
