package numfmt

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/chars"
)

// isDigit is true of a placeholder for a digit. "0" always shows one, while "#" and "?" show only a significant one.
func (t token) isDigit() bool { return t.code == "0" || t.code == "#" || t.code == "?" }

func countDigits(tokens []token) (n int) {
	for _, t := range tokens {
		if t.isDigit() {
			n++
		}
	}
	return n
}

// cut is like [strings.Cut], around the first token that has one of the codes.
func cut(tokens []token, codes ...string) (before, after []token, found bool) {
	i := slices.IndexFunc(tokens, func(t token) bool { return slices.Contains(codes, t.code) })
	if i < 0 {
		return tokens, nil, false
	}
	return tokens[:i], tokens[i+1:], true
}

// number shows x, which is not negative.
func (s section) number(x float64) string {
	_, denominator, hasSlash := cut(s.tokens, "/")
	if hasSlash && s.has("?") {
		return fraction(x, denominator)
	}
	mantissa, exponent, isScientific := cut(s.tokens, "e+", "e-")
	whole, decimals, _ := cut(mantissa, ".")
	if isScientific {
		suffix := exponent[countDigits(exponent):]
		return strconv.FormatFloat(x, 'E', countDigits(decimals), 64) + fillInteger(suffix, "", x, false)
	}

	isGrouped := false
	for i, t := range mantissa {
		switch {
		case t.code == "%":
			x *= 100
		case t.code == "," && i < len(whole) && countDigits(whole[i:]) > 0:
			isGrouped = true
		case t.code == "," && countDigits(mantissa[:i]) > 0:
			// A comma after the digits shows the number in thousands.
			x /= 1000
		}
	}

	// A spreadsheet rounds the decimal number, and halves away from zero, so 1.005 becomes 1.01. In binary, 1.005 is
	// slightly less than that, and the nudge makes up for it.
	const nudge = 1 + 4e-16
	rounded := strconv.FormatFloat(x*nudge, 'f', countDigits(decimals), 64)
	integer, fractional, _ := strings.Cut(rounded, ".")
	shown := fillInteger(whole, strings.TrimLeft(integer, "0"), x, isGrouped) + fillDecimals(decimals, fractional, x)
	return strings.TrimSpace(shown)
}

// literal returns the text of a token that is not a digit.
func (t token) literal(x float64) string {
	switch t.code {
	case "general":
		return General(x)
	case "%", "/", ".":
		return t.code
	}
	return t.text
}

// fillInteger puts digits into their placeholders from the right. The leftmost placeholder takes all that remain.
func fillInteger(tokens []token, digits string, x float64, isGrouped bool) (out string) {
	placeholders := countDigits(tokens)
	written := 0
	for _, t := range slices.Backward(tokens) {
		if !t.isDigit() {
			out = t.literal(x) + out
			continue
		}
		if digits == "" && t.code == "0" {
			digits = "0"
		}
		placeholders--
		count := min(len(digits), 1)
		if placeholders == 0 {
			count = len(digits)
		}
		for range count {
			if isGrouped && written > 0 && written%3 == 0 {
				out = "," + out
			}
			last := len(digits) - 1
			out = digits[last:] + out
			digits = digits[:last]
			written++
		}
	}
	return out
}

// fillDecimals puts digits into their placeholders from the left. It starts with the point, if any digit is shown.
func fillDecimals(tokens []token, digits string, x float64) string {
	var out strings.Builder
	for _, t := range tokens {
		if !t.isDigit() {
			out.WriteString(t.literal(x))
			continue
		}
		if digits == "" {
			// A percentage has overflowed to infinity.
			continue
		}
		if t.code == "0" || strings.Trim(digits, "0") != "" {
			out.WriteByte(digits[0])
		}
		digits = digits[1:]
	}
	shown := out.String()
	if shown != "" && chars.IsDigit(shown[0]) {
		return "." + shown
	}
	return shown
}

// fraction shows x as the nearest mixed number, such as 1 3/4, whose denominator the given tokens allow.
func fraction(x float64, denominatorTokens []token) string {
	whole, part := math.Modf(x)
	errorWith := func(d int) float64 { return math.Abs(part - math.Round(part*float64(d))/float64(d)) }
	least, most := denominators(denominatorTokens)
	denominator := least
	for d := least; d <= most; d++ {
		// The margin keeps a rounding error from choosing 2/4 over 1/2.
		if errorWith(d) < errorWith(denominator)-1e-12 {
			denominator = d
		}
	}
	numerator := int(math.Round(part * float64(denominator)))
	if numerator == 0 || numerator == denominator {
		return General(math.Round(x))
	}
	return strings.TrimPrefix(fmt.Sprintf("%.0f %d/%d", whole, numerator, denominator), "0 ")
}

// denominators returns the range that the tokens after a slash allow: only 8 for "?/8", and 1 to 99 for "?/??".
func denominators(tokens []token) (least, most int) {
	const maxDigits, maxFixed = 3, 1e6
	var written string
	for _, t := range tokens {
		written += t.text + strings.Trim(t.code, "?#")
	}
	fixed, err := strconv.Atoi(strings.TrimSpace(written))
	if err == nil && fixed > 0 && fixed < maxFixed {
		return fixed, fixed
	}
	return 1, int(math.Pow10(min(countDigits(tokens), maxDigits))) - 1
}
