package decode

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/anole/anole/sdk"
)

func convert(data []byte, from encoding.Encoding) []byte {
	text, _ := from.NewDecoder().Bytes(data) // these decoders replace what they cannot read
	return bytes.ToValidUTF8(text, []byte("\ufffd"))
}

// fromLegacy reads data in every legacy encoding, and takes the reading that is
// most like a language which that encoding is used for.
func fromLegacy(data []byte, declared string) (_ []byte, doubt string, _ error) {
	sample, high := sampleOf(data)
	// A file that calls itself UTF-8 or UTF-16 and got this far is wrong.
	if from, err := htmlindex.Get(declared); err == nil && !strings.HasPrefix(strings.ToLower(declared), "utf") &&
		bytes.Count(convert(sample, from), []byte("\ufffd")) <= high/50 {
		return convert(data, from), "", nil
	}
	type reading struct {
		name, text string
		from       encoding.Encoding
		score      float64
	}
	var readings []reading
	for _, c := range candidates {
		r := reading{name: c.name, score: math.Inf(-1)}
		r.from, _ = htmlindex.Get(c.name) // a test reads text in each
		r.text = string(convert(sample, r.from))
		for _, letters := range c.languages {
			r.score = max(r.score, c.prior+likeness(r.text, letters, c.script))
		}
		readings = append(readings, r)
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return int(math.Round(1000 * (b.score - a.score))) })
	best := readings[0]
	if best.score < -3-0.1*float64(high) {
		return nil, "", sdk.Errorf(sdk.Unsupported, "the text is not Unicode, and reads as no language in the common legacy encodings; "+remedy)
	}
	rival := slices.IndexFunc(readings, func(r reading) bool { return r.text != best.text })
	if best.score < 0.3*float64(high) || rival > 0 && readings[rival].score > best.score-0.7-0.03*float64(high) {
		doubt = "the encoding is uncertain, and was taken for " + best.name + "; if the text looks wrong, " + remedy
	}
	return convert(data, best.from), doubt, nil
}

// sampleOf gathers the words that are not ASCII, wherever in the file they are,
// and counts their high bytes. No encoding has a space inside a character.
func sampleOf(data []byte) (sample []byte, high int) {
	const most = 4096
	for word := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r <= ' ' }) {
		if at := slices.IndexFunc(word, func(b byte) bool { return b >= utf8.RuneSelf }); at >= 0 {
			word = word[max(0, at-1):]
			if sample = append(append(sample, word[:min(len(word), most)]...), ' '); len(sample) >= most {
				break
			}
		}
	}
	for _, b := range sample {
		high += int(b >> 7)
	}
	return sample, high
}

// likeness scores a text by up to about 2.5 for each high byte that it came from.
func likeness(text, letters string, s script) (score float64) {
	rank, count := map[rune]int{}, utf8.RuneCountInString(letters)
	for _, r := range letters {
		rank[r] = len(rank)
	}
	runes := []rune("  " + text + " ")
	for i := 2; i < len(runes)-1; i++ {
		before, r, after := runes[i-1], runes[i], runes[i+1]
		if r < utf8.RuneSelf {
			continue
		}
		place, known := rank[unicode.ToLower(r)]
		switch {
		case r == utf8.RuneError || unicode.IsControl(r) || unicode.Is(unicode.Co, r):
			score -= 8
			continue
		case !unicode.IsLetter(r) && !known:
			score += symbol(before, r, after, s)
			continue
		case s == ideographic:
			score += ideograph(r, known)
		case !known:
			score -= 1.5
		case s == latin:
			score += 1.9 - 0.12*float64(place)
		case !unicode.IsLetter(before) && !unicode.IsLetter(after): // as likely the French "à" or the Italian "è"
			score += 0.5
		default:
			score += 2.5 - 2.5*float64(place)/float64(count)
		}
		if s == latin && before >= utf8.RuneSelf && runes[i-2] >= utf8.RuneSelf && unicode.IsLetter(before) && unicode.IsLetter(runes[i-2]) {
			score -= 2.5 // accented letters seldom come in threes
		}
		if s != latin && (isASCIILetter(before) || isASCIILetter(after)) {
			score -= 3
		}
		switch {
		case unicode.IsUpper(r) && unicode.IsLower(before), strings.ContainsRune(finalLetters, r) && unicode.IsLetter(after):
			score -= 4
		case s == alphabetic && unicode.IsUpper(r) && unicode.IsUpper(before):
			score -= 0.4
		}
	}
	return score
}

func isASCIILetter(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }

func symbol(before, r, after rune, s script) float64 {
	switch {
	case s == ideographic && strings.ContainsRune("、。，．！？：；（）「」『』《》・“”\u3000", r):
		return 4
	case strings.ContainsRune("’–—…·\u00a0\u00ad", r):
		return 1.5
	case unicode.IsLetter(before) && unicode.IsLetter(after):
		return -3
	case strings.ContainsRune("“”„‘«»€£¥°§©®™•¿¡×±²³½¼¾№،؛؟", r):
		return 1.2
	}
	return -1
}

// ideograph scores a character of two bytes.
func ideograph(r rune, common bool) float64 {
	switch {
	case common:
		return 5.5
	case r >= 0xff66 && r <= 0xff9f: // half-width katakana, which any high byte may pass for
		return -0.5
	case unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana):
		return 1
	}
	return -1
}
