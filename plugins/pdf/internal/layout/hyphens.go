package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// hyphenatedPrefixes keep their hyphen before a word, as in "self-publishing", though not in "selfish".
var hyphenatedPrefixes = []string{"self", "non", "well", "half", "cross", "all", "ill", "quasi"}

// spelling knows how a document writes its words, and so whether a hyphen at the end of a line is a part of one.
type spelling struct {
	known map[string]bool
	// breaksOnlyAtHyphens is true of a document that never hyphenates words, like most that come from word processors.
	breaksOnlyAtHyphens bool
}

func notInWord(r rune) bool { return !unicode.IsLetter(r) && r != '-' }

// spellingOf collects the words of a document. The second half of a broken word is not counted as one.
func spellingOf(pages []Page) *spelling {
	s := &spelling{known: map[string]bool{}}
	var breaks [][2]string
	head := ""
	for _, page := range pages {
		for _, line := range page.lines {
			text := strings.ToLower(line.Text)
			last := ""
			for word := range strings.FieldsFuncSeq(text, notInWord) {
				if head != "" {
					breaks = append(breaks, [2]string{head, word})
				} else if !s.known[word] {
					s.known[strings.Clone(word)] = true
				}
				head = ""
				last = word
			}
			_, isBroken := brokenEnd(text)
			if isBroken {
				head = strings.TrimRight(last, "-")
			}
		}
	}
	solid := count(breaks, func(halves [2]string) bool { return s.known[halves[0]+halves[1]] })
	hyphenated := count(breaks, func(halves [2]string) bool { return s.known[halves[0]+"-"+halves[1]] })
	s.breaksOnlyAtHyphens = hyphenated >= 3 && hyphenated > 4*solid
	return s
}

// dehyphenate joins the words that were broken at the end of a line, on one page or across two.
func (s *spelling) dehyphenate(pages []Page) {
	var before *Line
	for _, page := range pages {
		for i := range page.lines {
			line := &page.lines[i]
			if before != nil {
				before.Text, line.Text = s.rejoin(before.Text, line.Text)
			}
			if line.Text != "" || line.table != nil {
				before = line
			}
		}
	}
}

// unwrap puts the lines of a cell on one line.
func (s *spelling) unwrap(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i := 1; i < len(lines); i++ {
		lines[i-1], lines[i] = s.rejoin(lines[i-1], lines[i])
	}
	return strings.Join(lines, " ")
}

// rejoin moves the end of a broken word up from the second of two lines.
func (s *spelling) rejoin(upper, lower string) (string, string) {
	head, isBroken := brokenEnd(upper)
	if !isBroken || strings.IndexFunc(lower, unicode.IsLetter) != 0 {
		return upper, lower
	}
	tail, rest, _ := strings.Cut(lower, " ")
	// In "pre- and post-war" the hyphen stands for a word's end.
	if slices.Contains([]string{"and", "or", "und", "oder"}, tail) {
		return upper, lower
	}
	if !strings.HasSuffix(upper, "\u00ad") && s.keepsHyphen(head, tail) {
		head += "-"
	}
	return head + tail, rest
}

// brokenEnd reports whether a line ends in a letter and one hyphen, and returns it without the hyphen.
func brokenEnd(text string) (head string, isBroken bool) {
	head = strings.TrimRight(text, "-\u00ad\u2010")
	return head, utf8.RuneCountInString(text[len(head):]) == 1 && endsInLetter(head)
}

// keepsHyphen reports whether the hyphen between two halves belongs to the word.
func (s *spelling) keepsHyphen(head, tail string) bool {
	heads := strings.FieldsFunc(head, notInWord)
	first := heads[len(heads)-1]
	second := strings.FieldsFunc(tail, notInWord)[0]
	a := strings.ToLower(first)
	b := strings.ToLower(second)
	if s.known[a+b] {
		return false
	}
	changesCase := (strings.IndexFunc(second, unicode.IsUpper) == 0) != (first == strings.ToUpper(first))
	isInChain := strings.Contains(a, "-") && len(a)-strings.LastIndex(a, "-") <= 4
	areWords := len(a) >= 4 && len(b) >= 4 && s.known[a] && s.known[b]
	isEnding := len(b) < 4 || slices.Contains([]string{"ness", "less", "ings", "sense"}, b)
	isPrefixed := slices.Contains(hyphenatedPrefixes, a) && !isEnding
	return s.known[a+"-"+b] || s.breaksOnlyAtHyphens || changesCase || isInChain || areWords || isPrefixed
}
