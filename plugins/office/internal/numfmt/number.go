package numfmt

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

func (t token) isDigit() bool { return t.code == "0" || t.code == "#" || t.code == "?" }

func digits(tokens []token) (n int) {
	for _, t := range tokens {
		if t.isDigit() {
			n++
		}
	}
	return n
}

func cut(tokens []token, codes ...string) (before, after []token, found bool) {
	if i := slices.IndexFunc(tokens, func(t token) bool { return slices.Contains(codes, t.code) }); i >= 0 {
		return tokens[:i], tokens[i+1:], true
	}
	return tokens, nil, false
}

// number shows x, which is not negative.
func (s section) number(x float64) string {
	if _, below, found := cut(s.tokens, "/"); found && s.has("?") {
		return fraction(x, below)
	}
	tokens, power, scientific := cut(s.tokens, "e+", "e-")
	whole, decimals, _ := cut(tokens, ".")
	if scientific {
		return strconv.FormatFloat(x, 'E', digits(decimals), 64) + fill(power[digits(power):], "", x, false)
	}
	grouped := false
	for i, t := range tokens {
		switch {
		case t.code == "%":
			x *= 100
		case t.code == "," && i < len(whole) && digits(whole[i:]) > 0:
			grouped = true
		case t.code == "," && digits(tokens[:i]) > 0: // after the digits, it counts in thousands
			x /= 1000
		}
	}
	// A spreadsheet rounds the decimal that it shows, and halves away from zero.
	places := digits(decimals)
	integer, rest, _ := strings.Cut(strconv.FormatFloat(x*(1+4e-16), 'f', places, 64), ".")
	out := fill(whole, strings.TrimLeft(integer, "0"), x, grouped)
	var tail strings.Builder
	for _, t := range decimals {
		if !t.isDigit() {
			tail.WriteString(t.literal(x))
		} else if rest != "" {
			if t.code == "0" || strings.Trim(rest, "0") != "" {
				tail.WriteString(rest[:1])
			}
			rest = rest[1:]
		}
	}
	if shown := tail.String(); shown != "" && shown[0] >= '0' && shown[0] <= '9' {
		out += "."
	}
	return strings.TrimSpace(out + tail.String())
}

func (t token) literal(x float64) string {
	switch t.code {
	case "general":
		return General(x)
	case "%", "/", ".":
		return t.code
	}
	return t.text
}

// fill puts digits in their places from the right. The first place takes all that are left.
func fill(tokens []token, integer string, x float64, grouped bool) (out string) {
	places, written := digits(tokens), 0
	for _, t := range slices.Backward(tokens) {
		if !t.isDigit() {
			out = t.literal(x) + out
			continue
		}
		if places--; integer == "" && t.code == "0" {
			integer = "0"
		}
		for first := true; integer != "" && (first || places == 0); first = false {
			if grouped && written > 0 && written%3 == 0 {
				out = "," + out
			}
			out, integer, written = integer[len(integer)-1:]+out, integer[:len(integer)-1], written+1
		}
	}
	return out
}

// fraction takes the nearest with a given denominator, or with one of so many digits.
func fraction(x float64, below []token) string {
	whole, part := math.Modf(x)
	least, most := 1, int(math.Pow10(min(digits(below), 3)))-1
	var given string
	for _, t := range below {
		given += t.text + strings.Trim(t.code, "?#")
	}
	if n, err := strconv.Atoi(strings.TrimSpace(given)); err == nil && n > 0 && n < 1e6 {
		least, most = n, n
	}
	miss := func(d int) float64 { return math.Abs(part - math.Round(part*float64(d))/float64(d)) }
	best := least
	for d := least; d <= most; d++ {
		if miss(d) < miss(best)-1e-12 {
			best = d
		}
	}
	if above := int(math.Round(part * float64(best))); above != 0 && above != best {
		return strings.TrimPrefix(fmt.Sprintf("%.0f %d/%d", whole, above, best), "0 ")
	}
	return General(math.Round(x))
}
