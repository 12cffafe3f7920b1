package filter

import (
	"fmt"
	"strings"
)

// longestNumber is more than the digits of any float64.
const longestNumber = 400

// number is a decimal, in bytes that sort as its value does.
// It is exact, because long identifiers differ in digits that a float64 does not hold.
type number string

// parseNumber takes decimals only: 12e34 is more likely a hash than a number.
func parseNumber(s string) (number, bool) {
	unsigned, negative := strings.CutPrefix(s, "-")
	if !negative {
		unsigned = strings.TrimPrefix(s, "+")
	}
	whole, fraction, _ := strings.Cut(unsigned, ".")
	if len(s) > longestNumber || !isDigits(whole+fraction) {
		return "", false
	}
	whole = strings.TrimLeft(whole, "0")
	fraction = strings.TrimRight(fraction, "0")
	// The count of whole digits comes first, so that 10 sorts after 9.
	magnitude := fmt.Sprintf("%03d%s%s", len(whole), whole, fraction)
	if !negative || whole+fraction == "" {
		return number("p" + magnitude), true
	}
	// Negative numbers sort the other way round. The last byte is above every digit, so that -1 sorts after -1.5.
	inverted := strings.Map(func(digit rune) rune { return '9' - digit + '0' }, magnitude)
	return number("n" + inverted + "~"), true
}

func isNumber(s string) bool {
	_, ok := parseNumber(s)
	return ok
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
