package text

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// tagAt returns what lies between the angle brackets that open at offset i.
func tagAt(s string, i int) (inside string, ok bool) {
	s = s[i+1:]
	n := indexEither(s, '<', '>')
	if n <= 0 || s[n] != '>' || !isLetter(s[0]) && s[0] != '/' && s[0] != '!' {
		return "", false
	}
	return s[:n], true
}

// isMarkup tells a tag from a type's parameter or a placeholder, as in
// List<T> and <file name>, which belong to a heading's words.
func isMarkup(tag string) bool {
	switch tag {
	case "a", "b", "i", "u", "s", "em", "strong", "code", "kbd", "tt", "sub", "sup", "small", "span", "mark", "del", "ins", "br":
		return true
	}
	return tag[0] == '/' || tag[0] == '!' || tag[len(tag)-1] == '/' || strings.Contains(tag, "=")
}

func isAutolink(tag string) bool {
	return !strings.ContainsAny(tag, " \n") && (strings.Contains(tag, "://") || strings.HasPrefix(tag, "mailto:"))
}

// htmlLink reads <https://example.com>, <a href="..."> or <img src="..."> at offset i.
func htmlLink(s string, i int) match {
	tag, ok := tagAt(s, i)
	if !ok || len(tag) > maxTarget {
		return match{}
	}
	m := match{Range: sdk.Range{Start: i, End: i + len(tag) + 2}, kind: sdk.LinkURL}
	m.text = sdk.Range{Start: m.End, End: m.End}
	value := func(name string) string {
		r := attribute(tag, name)
		return tag[r.Start:r.End]
	}
	switch {
	case isAutolink(tag):
		m.target, m.text = tag, sdk.Range{Start: i + 1, End: m.End - 1}
	case strings.HasPrefix(tag, "a "):
		m.target = value("href")
		if n := strings.IndexByte(s[m.End:], '<'); n >= 0 && n <= maxLabel {
			m.text.End += n
		}
	case strings.HasPrefix(tag, "img"):
		alt := attribute(tag, "alt")
		m.kind, m.target, m.text = sdk.LinkImage, value("src"), sdk.Range{Start: i + 1 + alt.Start, End: i + 1 + alt.End}
	}
	if m.target == "" {
		return match{}
	}
	return m
}

// attribute finds the quoted value of a tag's attribute. It is empty if there is none.
func attribute(tag, name string) sdk.Range {
	for _, quote := range [...]string{`"`, `'`} {
		before, after, ok := strings.Cut(tag, name+"="+quote)
		if n := strings.Index(after, quote); ok && n >= 0 && before != "" && isSpace(before[len(before)-1]) {
			start := len(tag) - len(after)
			return sdk.Range{Start: start, End: start + n}
		}
	}
	return sdk.Range{}
}

// htmlHeading reads a line such as <h1 align="center">Title</h1>, with which
// many READMEs begin. The level is zero if s is none.
func htmlHeading(s string) (level int, title string) {
	if len(s) < 4 || s[:2] != "<h" || s[2] < '1' || s[2] > '6' {
		return 0, ""
	}
	_, title, _ = strings.Cut(s, ">")
	title, ok := strings.CutSuffix(title, "</"+s[1:3]+">")
	if !ok {
		return 0, ""
	}
	return int(s[2] - '0'), title
}

// entityAt reads the character reference that s starts with. The width is zero
// if there is none. Only the names that turn up in headings are known: the
// whole table would weigh more than this package.
func entityAt(s string) (r rune, width int) {
	name, _, ok := strings.Cut(s[1:min(len(s), 10)], ";")
	if !ok {
		return 0, 0
	}
	if digits, ok := strings.CutPrefix(name, "#"); ok {
		base := 10
		if hex, ok := strings.CutPrefix(strings.ToLower(digits), "x"); ok {
			digits, base = hex, 16
		}
		if n, err := strconv.ParseInt(digits, base, 32); err == nil && n >= ' ' && utf8.ValidRune(rune(n)) {
			return rune(n), len(name) + 2
		}
	}
	for _, e := range entities {
		if e.name == name {
			return e.char, len(name) + 2
		}
	}
	return 0, 0
}

var entities = []struct {
	name string
	char rune
}{
	{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}, {"nbsp", ' '},
	{"ndash", '–'}, {"mdash", '—'}, {"hellip", '…'}, {"middot", '·'}, {"rarr", '→'}, {"larr", '←'},
	{"lsquo", '‘'}, {"rsquo", '’'}, {"ldquo", '“'}, {"rdquo", '”'}, {"copy", '©'}, {"reg", '®'}, {"trade", '™'},
}
