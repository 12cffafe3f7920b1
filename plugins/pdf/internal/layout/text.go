package layout

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/lazyregexp"
)

// listMarker matches what numbers an item of a list, a note or an equation: 1. and (a) and iv) and [12] and 2.1.
var listMarker = lazyregexp.New(`^([(\[]?(\d{1,3}(\.\d{1,2})*|[a-zA-Z]{1,2}|[ivxIVX]{1,5})[.)\]]+` +
	`|\d{1,2}(\.\d{1,2})*|[a-z])$`)

// isAmount is true of what a table has as a value and hardly ever as a column's name: 1,204 and ($3.50) and 12 kg,
// but not 2024 or 31/12/2024.
func isAmount(text string) bool {
	const longestUnit, longestAmount = 3, 32
	if text == "" || len(text) > longestAmount || text[0] >= 'a' && text[0] <= 'z' {
		return false
	}
	text, _, _ = strings.Cut(text, "^")
	code, rest, hasSpace := strings.Cut(text, " ")
	if hasSpace && len(code) == len("EUR") && code == strings.ToUpper(code) && !chars.IsFigure(code) {
		text = rest
	}
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	if len(text)-len(number) > longestUnit || !chars.IsFigure(number) || isYear(number) {
		return false
	}
	endsInYear := isYear(number[strings.LastIndexByte(number, '.')+1:])
	isDottedDate := strings.Count(number, ".") == 2 && !strings.Contains(number, ",") && endsInYear
	isDate := strings.Count(number, "/") > 1 || strings.Count(number, "-") > 1 || isDottedDate
	return !isDate
}

// isYear is true of text that starts with a year, such as 2024, 2024⁽¹⁾ and 2023–24.
func isYear(text string) bool {
	const digits = 4
	if len(text) < digits {
		return false
	}
	year, err := strconv.Atoi(text[:digits])
	next := chars.First(text[digits:])
	return err == nil && year >= 1900 && year <= 2100 && !unicode.IsDigit(next) && next != '.' && next != ','
}

// isValue is true of an amount, and of the dash that stands for none.
func isValue(text string) bool {
	if isAmount(text) {
		return true
	}
	return strings.ContainsAny(text, "-–—") && strings.TrimFunc(text, func(r rune) bool {
		return strings.ContainsRune("-–— %", r) || unicode.Is(unicode.Sc, r)
	}) == ""
}

func isCurrencySign(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && unicode.Is(unicode.Sc, r)
}

func isBullet(text string) bool {
	return utf8.RuneCountInString(text) == 1 && strings.ContainsAny(text, "•◦▪▫●○■◆❖➢►▸‣·∙⦁⬧")
}

// isMarker is true of what starts an item of a list or a footnote.
func isMarker(text string) bool {
	isSign := utf8.RuneCountInString(text) <= 4 && !strings.ContainsFunc(text, chars.InWord)
	return isSign || strings.HasPrefix(text, "^") || len(text) < 12 && listMarker().MatchString(text)
}

func startsInLowerCase(text string) bool {
	return unicode.IsLower(chars.First(text))
}

// mayRunOn is true of text that does not start a sentence, as far as its script tells.
func mayRunOn(text string) bool {
	first := chars.First(text)
	return unicode.IsLetter(first) && !unicode.IsUpper(first)
}

// isWordy is true of text with a word in it, and not only figures and the letters of formulas.
func isWordy(text string) bool {
	// One sign of Chinese, Japanese or Korean can be a word.
	const minLetters, firstCJK = 3, 0x2e80
	run := 0
	for _, r := range text {
		run++
		if !unicode.IsLetter(r) {
			run = 0
		}
		if run == minLetters || run > 0 && r >= firstCJK {
			return true
		}
	}
	return false
}

func isRemark(text string) bool { return strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") }

func endsInLetter(text string) bool {
	return unicode.IsLetter(chars.Last(text))
}

func endsWithAny(text, characters string) bool {
	return strings.ContainsRune(characters, chars.Last(text))
}

// letters returns the letters of a text in lower case, so that texts can be compared without numbers and punctuation.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
