package chunkers

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A seam is a place where text can be cut. Greater ones divide more.
type seam int

const (
	midWord seam = iota
	afterWord
	afterClause
	afterLine
	afterSentence
	beforeItem
	afterParagraph
)

// A step is a word and the white space after it.
type step struct {
	end   int // where the word ends
	next  int // where the following word starts
	chars int // in the word
	seam  seam
}

// nextWord reads the word at start, but at most limit characters of it. In
// text without spaces, a word runs to the next punctuation mark.
func nextWord(text string, start, limit int) step {
	chars := visibleASCII(text[start:], limit)
	end, stopped := start+chars, false
	for end < len(text) && text[end] != ' ' {
		r, width := utf8.DecodeRuneInString(text[end:])
		if unicode.IsSpace(r) || stopped && !isWideStop(r) && !isCloser(r) {
			break
		}
		if chars == limit {
			end = clusterStart(text, start, end)
			return step{end: end, next: end, chars: length(text[start:end]), seam: midWord}
		}
		stopped = stopped || isWideStop(r)
		end += width
		chars++
	}
	next := skipSpace(text, end)
	return step{end: end, next: next, chars: chars, seam: seamBetween(text[start:end], text[end:next], text[next:])}
}

func seamBetween(word, gap, rest string) seam {
	lines := 0
	if gap != " " {
		lines = strings.Count(gap, "\n")
	}
	switch {
	case lines > 1 || rest == "":
		return afterParagraph
	case lines == 1 && startsItem(rest):
		return beforeItem
	}
	last, width := utf8.DecodeLastRuneInString(word)
	for isCloser(last) {
		word = word[:len(word)-width]
		last, width = utf8.DecodeLastRuneInString(word)
	}
	switch {
	case endsSentence(word, last, rest):
		return afterSentence
	case lines == 1:
		return afterLine
	case last == ',' || last == ';' || last == ':' || isWideStop(last):
		return afterClause
	}
	return afterWord
}

func endsSentence(word string, last rune, rest string) bool {
	switch last {
	case '。', '！', '？', '｡', '．', '।', '؟', '۔':
		return true
	case '.', '!', '?', '…':
		first, _ := utf8.DecodeRuneInString(rest)
		return !unicode.IsLower(first) && (last != '.' || !isAbbreviation(strings.TrimLeft(word, `("'`)))
	}
	return false
}

// isAbbreviation also takes in initials and the numbers of list items.
func isAbbreviation(word string) bool {
	switch word {
	case "e.g.", "i.e.", "vs.", "cf.", "Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.", "No.", "Fig.", "Sr.", "Sra.":
		return true
	}
	return len(word) == 2 || len(word) == 3 && isDigit(word[0])
}

// startsItem reports whether a line begins with a bullet or an item's number.
func startsItem(line string) bool {
	for _, bullet := range [...]string{"- ", "* ", "+ ", "•", "・"} {
		if strings.HasPrefix(line, bullet) {
			return true
		}
	}
	n := 0
	for n < len(line) && n < 3 && isDigit(line[n]) {
		n++
	}
	return n > 0 && (strings.HasPrefix(line[n:], ". ") || strings.HasPrefix(line[n:], ") "))
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// isWideStop reports whether r is punctuation that needs no space after it.
func isWideStop(r rune) bool {
	return r >= '、' && strings.ContainsRune("。！？｡．、，；：", r)
}

// isCloser reports whether r may follow the mark that ends a sentence.
func isCloser(r rune) bool {
	switch r {
	case '"', '\'', ')', ']', '*', '_', '”', '’', '»', '」', '』', '）', '】', '》':
		return true
	}
	return false
}
