package chunkers

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A boundary is a place where text can be cut. A greater value is a stronger division.
type boundary int

const (
	midWord boundary = iota
	afterWord
	afterClause
	afterLine
	afterSentence
	beforeItem
	afterParagraph
)

// A step is a word and the white space after it.
type step struct {
	end      int // where the word ends
	next     int // where the following word starts
	chars    int // how many characters the word has
	boundary boundary
}

// nextWord reads the word at start, but at most limit characters of it. In
// text without spaces, a word runs to the next punctuation mark.
func nextWord(text string, start, limit int) step {
	chars := visibleASCII(text[start:], limit)
	end := start + chars
	afterPunctuation := false
	for end < len(text) && text[end] != ' ' {
		r, width := utf8.DecodeRuneInString(text[end:])
		if unicode.IsSpace(r) || afterPunctuation && !isCJKPunctuation(r) && !isCloser(r) {
			break
		}
		if chars == limit {
			end = clusterStart(text, start, end)
			return step{end: end, next: end, chars: runeCount(text[start:end]), boundary: midWord}
		}
		afterPunctuation = afterPunctuation || isCJKPunctuation(r)
		end += width
		chars++
	}
	next := skipSpace(text, end)
	kind := boundaryBetween(text[start:end], text[end:next], text[next:])
	return step{end: end, next: next, chars: chars, boundary: kind}
}

func boundaryBetween(word, gap, rest string) boundary {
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
	case last == ',' || last == ';' || last == ':' || isCJKPunctuation(last):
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

// isAbbreviation reports whether a word that ends in a full stop leaves its sentence open. Besides the listed words,
// that is true of an initial such as "J." and of an item's number such as "12.".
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

// isCJKPunctuation reports whether r is punctuation that needs no space after it.
func isCJKPunctuation(r rune) bool {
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
