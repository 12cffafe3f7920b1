package transform

import (
	"net/url"
	"strings"
	"unicode"
)

// name is [editor.replace] for the name of a place, such as a sheet or an anchor.
func (e *editor) name(old string) string { return e.unlessSlug(e.replace(old)) }

// unlessSlug returns an anchor or a link's target as it is, or "" if it holds replaced words in another spelling. The
// heading "Case AB 1234" has the anchor case-ab-1234, in which a plain replacement of "AB 1234" finds nothing.
func (e *editor) unlessSlug(name string) string {
	decoded, err := url.PathUnescape(name)
	if err != nil {
		decoded = name
	}
	slug := slugOf(decoded)
	if e.slugs.Replace(slug) != slug {
		return ""
	}
	return name
}

func slugRemover(replacements map[string]string) *strings.Replacer {
	removals := map[string]string{}
	for old, replacement := range replacements {
		slug := slugOf(old)
		// A replacement that only spells the words differently hides nothing.
		if len(slug) >= minReplaced && !strings.Contains(slugOf(replacement), slug) {
			removals[slug] = ""
		}
	}
	return longestFirst(removals)
}

// slugOf keeps what all ways of making an anchor agree on: the letters and digits, in lower case.
func slugOf(words string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, words)
}
