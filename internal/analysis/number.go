package analysis

import "strings"

// groupSeparators may stand between the thousands of a number: 12,500 and 12.500 and 12'500 and 12 500.
var groupSeparators = [...]string{",", ".", "'", "’", " ", "\u00a0", "\u2009", "\u202f"}

// number yields a [Number] if digits in groups begin at start. The groups are still read as words afterwards,
// because 100,200 may as well be a list and 3.141 a fraction.
func (t *Tokenizer) number(start int) {
	if start < t.numberEnd || t.text[start] == '0' {
		return
	}
	separator, end := groupedDigits(t.text, start)
	if separator == "" {
		return
	}
	t.buf = t.buf[:0]
	for i := start; i < end; i++ {
		if isDigit(t.text[i]) {
			t.buf = append(t.buf, t.text[i])
		}
	}
	t.numberEnd = end + zeroFraction(t.text[end:], separator)
	if len(t.buf) <= maxToken {
		t.yield(Token{Text: t.buf, Kind: Number, Position: t.position, Start: start, End: t.numberEnd})
	}
}

// groupedDigits returns the separator and the end of a number with groups, or no separator if none begins at start.
func groupedDigits(text string, start int) (separator string, end int) {
	first := leadingDigits(text[start:])
	if first > 3 {
		return "", 0
	}
	at := start + first
	for _, candidate := range groupSeparators {
		if strings.HasPrefix(text[at:], candidate) {
			separator = candidate
		}
	}
	for separator != "" && strings.HasPrefix(text[at:], separator) {
		digits := leadingDigits(text[at+len(separator):])
		// In India all groups but the last have two digits: 1,25,000.
		indian := digits == 2 && separator == "," && end == 0
		if digits != 3 && !indian {
			break
		}
		at += len(separator) + digits
		if digits == 3 {
			end = at
		}
	}
	if end == 0 {
		return "", 0
	}
	return separator, end
}

// zeroFraction returns the length of the .00 or ,00 that rest starts with, which adds nothing to a number.
func zeroFraction(rest, separator string) int {
	if rest == "" || rest[0] != '.' && rest[0] != ',' || rest[:1] == separator {
		return 0
	}
	digits := leadingDigits(rest[1:])
	if digits == 0 || strings.Trim(rest[1:1+digits], "0") != "" {
		return 0
	}
	return 1 + digits
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}
