package find

import (
	"bytes"
	"regexp"
)

// A private key is known by its header and the first line of its body. A text that only mentions the header, or shows
// a key cut short, does not hold one.
const (
	// keyGap is what can stand between two lines of a key: an escaped line break as in JSON, or the quotes, bullets,
	// line numbers and table borders of the text around it. Dots are not allowed, because they mark a cut.
	keyGap = `(?:\\[nr]|\d\.|[^\pL.…])`
	// keyField is a line such as "Proc-Type: 4,ENCRYPTED".
	keyField = `[A-Za-z-]+: [^\n\\]*`
	keyDigit = `[A-Za-z0-9+/]`
	// keyBody is one whole line of Base64, or two that were wrapped more narrowly.
	keyBody = `(` + keyDigit + `{60}|` + keyDigit + `{32,}` + keyGap + `+` + keyDigit + `{32})`
)

// keyForms has, for each form of key, the words of its header and the pattern of what follows them.
var keyForms = []struct {
	header []byte
	rest   *regexp.Regexp
}{
	// This is PEM, which OpenSSH and PGP imitate. A word processor may have turned its hyphens into dashes.
	{[]byte("PRIVATE KEY"), regexp.MustCompile(`^(?: BLOCK)?[-–—]{2}(?:` + keyGap + `|` + keyField + `)*` + keyBody)},
	// This is PuTTY, whose shortest keys do not fill a line.
	{[]byte("Private-Lines: "), regexp.MustCompile(`^\d` + keyGap + `+(` + keyDigit + `{40})`)},
}

// checksum matches a hexadecimal number, which would pass for Base64. A list of key files may have one in each row.
var checksum = regexp.MustCompile(`^[[:xdigit:]]*\d[[:xdigit:]]*$`)

// HoldsPrivateKey reports whether a file's bytes or a loaded text have a private key.
func HoldsPrivateKey(data []byte) bool {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data, _ = toUTF8(data)
	}
	// A file that PuTTY has written counts whatever its body is like.
	if bytes.HasPrefix(data, []byte("PuTTY-User-Key-File-")) {
		return true
	}
	for _, form := range keyForms {
		_, after, isFound := bytes.Cut(data, form.header)
		for isFound {
			if startsWithKey(after, form.rest) {
				return true
			}
			_, after, isFound = bytes.Cut(after, form.header)
		}
	}
	return false
}

func startsWithKey(data []byte, pattern *regexp.Regexp) bool {
	// The first line of the body ends within this many bytes.
	const longestStart = 1 << 10
	match := pattern.FindSubmatch(data[:min(len(data), longestStart)])
	return match != nil && !checksum.Match(match[1])
}
