package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// byteLevel is the BPE of GPT-2, RoBERTa and ModernBERT. It cuts a text into words that keep the space before them,
// and merges each word's bytes in the order that it learned.
type byteLevel struct {
	common
	// lateLiterals are matched after normalizing, in the text that the others leave.
	lateLiterals literals
	// byteIDs has each byte's token, or noToken if the byte is dropped.
	byteIDs [256]int32
	merges  map[[2]int32]merge

	composes, lowercase bool
	// addsSpace puts a space before the text, so that its first word gets the same tokens as any other.
	addsSpace bool
}

const noToken = -1

func (b *byteLevel) Tokens(text string) []Token {
	m := merger{byteLevel: b, tokens: make([]Token, 0, len(text)/4+1)}
	b.literals.split(&m.tokens, text, 0, m.addRaw)
	tighten(text, m.tokens)
	return m.tokens
}

// addRaw adds the tokens of a text that is not normalized yet.
func (m *merger) addRaw(text string, offset int) {
	if !m.lowercase && (!m.composes || norm.NFC.IsNormalString(text)) {
		m.lateLiterals.split(&m.tokens, text, offset, m.addWords)
		return
	}
	normal, sources := m.normalize(text)
	first := len(m.tokens)
	m.lateLiterals.split(&m.tokens, normal, 0, m.addWords)
	for i := first; i < len(m.tokens); i++ {
		t := &m.tokens[i]
		last := max(t.Start, t.End-1)
		t.Start = offset + sources[t.Start].start
		t.End = offset + sources[last].end
	}
}

// source is a range of the text before normalizing.
type source struct{ start, end int }

// normalize also returns where each byte of its result came from.
func (b *byteLevel) normalize(text string) (string, []source) {
	var normal strings.Builder
	var sources []source
	for at := 0; at < len(text); {
		end := at + norm.NFC.NextBoundaryInString(text[at:], true)
		part := text[at:end]
		if b.lowercase {
			part = ToLower(part)
		}
		if b.composes {
			part = norm.NFC.String(part)
		}
		normal.WriteString(part)
		for range len(part) {
			sources = append(sources, source{at, end})
		}
		at = end
	}
	return normal.String(), sources
}

// addWords adds the tokens of a normalized text that has no literal.
func (m *merger) addWords(text string, offset int) {
	start := offset
	first := len(m.tokens)
	if m.addsSpace && text != "" && text[0] != ' ' {
		text = " " + text
		offset--
	}
	for text != "" {
		size := wordSize(text)
		m.addWord(text[:size], offset)
		text = text[size:]
		offset += size
	}
	if first < len(m.tokens) {
		m.tokens[first].Start = max(m.tokens[first].Start, start)
	}
}

// tighten makes each token cover whole characters and no white space, as the other tokenizers' do. A token of white
// space alone covers nothing, which leaves the gap between two words to be seen by whoever cuts the text.
func tighten(text string, tokens []Token) {
	lastEnd := 0
	for i := range tokens {
		t := &tokens[i]
		for n := 1; n < utf8.UTFMax && t.Start > 0 && !utf8.RuneStart(text[t.Start]); n++ {
			t.Start--
		}
		for n := 1; n < utf8.UTFMax && t.End < len(text) && !utf8.RuneStart(text[t.End]); n++ {
			t.End++
		}
		visible := strings.TrimLeftFunc(text[t.Start:t.End], unicode.IsSpace)
		t.Start = t.End - len(visible)
		if visible == "" {
			t.Start = lastEnd
		}
		t.End = t.Start + len(strings.TrimRightFunc(visible, unicode.IsSpace))
		lastEnd = t.End
	}
}
