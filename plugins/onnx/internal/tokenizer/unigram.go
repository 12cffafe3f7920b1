package tokenizer

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"
)

// wordMark starts each word of a Unigram vocabulary, in place of a space.
const wordMark = '▁'

// unigram is SentencePiece's tokenizer, as XLM-RoBERTa has it: it spells each
// word with the pieces whose scores have the greatest sum.
type unigram struct {
	common
	steps []step
	// dropsSpace says that white space only parts words. Otherwise every space
	// becomes a wordMark, even at the end of a text.
	dropsSpace   bool
	unknownScore float64
}

// letter is a character of the normalized text, and its source.
type letter struct {
	rune
	start, end int
}

// step is one stage of normalizing. It may overwrite its argument.
type step func([]letter) []letter

func spell(letters []letter) (text []byte) {
	for _, l := range letters {
		text = utf8.AppendRune(text, l.rune)
	}
	return text
}

func (u *unigram) Tokens(text string) []Token {
	l := lattice{unigram: u, tokens: make([]Token, 0, len(text)/4+1)}
	u.literals.split(&l.tokens, text, 0, l.addText)
	return l.tokens
}

// lattice holds the tokens so far, and the buffers in which the best spelling of one word is found.
type lattice struct {
	*unigram
	tokens []Token
	word   []letter
	bytes  []byte
	nodes  []node
}

// node is the best spelling of a word's first letters, by its last piece.
type node struct {
	// offset is where those letters end in lattice.bytes.
	offset int
	score  float64
	from   int
	id     int32
}

// addText adds the tokens of a text that has no literal, and that starts at the given offset.
func (l *lattice) addText(text string, offset int) {
	letters := make([]letter, 0, len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		letters = append(letters, letter{r, offset, offset + size})
		text = text[size:]
		offset += size
	}
	for _, step := range l.steps {
		letters = step(letters)
	}
	for _, c := range letters {
		switch {
		case l.dropsSpace && unicode.IsSpace(c.rune):
			l.endWord()
		case c.rune == ' ' || c.rune == wordMark:
			l.endWord()
			l.word = append(l.word, letter{wordMark, c.end, c.end})
		case len(l.word) <= 1:
			// The mark covers no text, which leaves the gap between words to be seen.
			l.word = append(l.word[:0], letter{wordMark, c.start, c.start}, c)
		default:
			l.word = append(l.word, c)
		}
	}
	l.endWord()
}

func (l *lattice) endWord() {
	l.findBest()
	first := len(l.tokens)
	for to := len(l.word); to > 0; {
		id := l.nodes[to].id
		from := l.nodes[to].from
		// A run of unknown characters is one token.
		for id == l.unknown && from > 0 && l.nodes[from].id == id {
			from = l.nodes[from].from
		}
		joined := from == 1 || from > 1 && !standsAlone(l.word[from-1].rune) && !standsAlone(l.word[from].rune)
		l.tokens = append(l.tokens, Token{Start: l.word[from].start, End: l.word[to-1].end, ID: id, Joined: joined})
		to = from
	}
	slices.Reverse(l.tokens[first:])
	l.word = l.word[:0]
}

// standsAlone is true of the characters that BERT treats as words by themselves. Without this rule, a page of Chinese
// would be one word, with no good place to cut it into windows.
func standsAlone(r rune) bool { return isPunctuation(r) || isHan(r) }

// findBest is Viterbi's algorithm. Of two equal spellings, the one with the
// longer last piece stays.
func (l *lattice) findBest() {
	l.bytes = l.bytes[:0]
	l.nodes = append(l.nodes[:0], node{})
	for _, c := range l.word {
		l.bytes = utf8.AppendRune(l.bytes, c.rune)
		l.nodes = append(l.nodes, node{offset: len(l.bytes), score: math.Inf(-1)})
	}
	for from := range l.word {
		start := l.nodes[from]
		for to := from + 1; to < len(l.nodes); to++ {
			end := &l.nodes[to]
			id, known := l.vocabulary.find(l.bytes[start.offset:end.offset])
			score := l.unknownScore
			switch {
			case known:
				score = l.vocabulary.numbers[id]
			case to == from+1:
				id = l.unknown
			default:
				score = math.Inf(-1)
			}
			score += start.score
			if score > end.score {
				end.score = score
				end.from = from
				end.id = id
			}
			if end.offset-start.offset >= l.vocabulary.longest {
				break
			}
		}
	}
}
