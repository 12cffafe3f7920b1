package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func notInWord(r rune) bool { return !unicode.IsLetter(r) && r != '-' }

// mendHyphens joins the words that were broken at the end of a line, on one page or across two.
func mendHyphens(pages []Page) {
	var known map[string]bool
	var before *Line
	for _, page := range pages {
		for i := range page {
			l := &page[i]
			if head, broken := brokenEnd(before); broken && strings.IndexFunc(l.Text, unicode.IsLetter) == 0 {
				if known == nil {
					known = vocabulary(pages)
				}
				tail, rest, _ := strings.Cut(l.Text, " ")
				// In "pre- and post-war" the hyphen stands for a word's end.
				if !slices.Contains([]string{"and", "or", "und", "oder"}, tail) {
					before.Text, l.Text = head+hyphenBetween(head, tail, known)+tail, rest
				}
			}
			if l.Text != "" {
				before = l
			}
		}
	}
}

func brokenEnd(l *Line) (head string, broken bool) {
	if l == nil {
		return "", false
	}
	head = strings.TrimRight(l.Text, "-\u00ad\u2010")
	last, _ := utf8.DecodeLastRuneInString(head)
	return head, utf8.RuneCountInString(l.Text[len(head):]) == 1 && unicode.IsLetter(last)
}

// hyphenBetween keeps a hyphen that belongs to the word, judging by how the document spells it elsewhere.
func hyphenBetween(head, tail string, known map[string]bool) string {
	heads, tails := strings.FieldsFunc(head, notInWord), strings.FieldsFunc(tail, notInWord)
	first, second := heads[len(heads)-1], tails[0]
	a, b := strings.ToLower(first), strings.ToLower(second)
	capital := strings.IndexFunc(second, unicode.IsUpper) == 0
	switch {
	case known[a+b]:
		return ""
	case known[a+"-"+b], strings.Contains(a, "-") && len(a)-strings.LastIndex(a, "-") <= 4, capital != (first == strings.ToUpper(first)):
		return "-"
	case len(a) >= 4 && len(b) >= 4 && known[a] && known[b]:
		return "-"
	}
	return ""
}

// vocabulary leaves out the halves of broken words.
func vocabulary(pages []Page) map[string]bool {
	known, broken := map[string]bool{}, false
	for _, page := range pages {
		for _, l := range page {
			for word := range strings.FieldsFuncSeq(strings.ToLower(l.Text), notInWord) {
				if !broken {
					known[word] = true
				}
				broken = false
			}
			_, broken = brokenEnd(&l)
		}
	}
	return known
}
