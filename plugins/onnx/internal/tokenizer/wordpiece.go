package tokenizer

import (
	"unicode"
	"unicode/utf8"
)

// wordPiece is BERT's tokenizer: it cuts at white space and punctuation, then
// spells each word with the longest pieces in the vocabulary.
type wordPiece struct {
	common
	normalizer
	// tailPrefix marks a piece that continues a word, as in "##ing".
	tailPrefix string
	// longestWord is in characters. A longer word becomes the unknown token.
	longestWord int
}

func (w *wordPiece) Tokens(text string) []Token {
	s := scanner{wordPiece: w, tokens: make([]Token, 0, len(text)/4+1)}
	var buf [8]rune
	for at := 0; at < len(text); {
		if l, ok := w.literals.at(text[at:]); ok {
			s.endWord()
			s.tokens = append(s.tokens, Token{Start: at, End: at + len(l.Text), ID: l.ID})
			at += len(l.Text)
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		alone := w.splitHan && isHan(r)
		for _, n := range w.normalize(buf[:0], r) {
			switch {
			case unicode.IsSpace(n):
				s.endWord()
			case alone || isPunctuation(n):
				s.endWord()
				s.add(n, at, at+size)
				s.endWord()
			default:
				s.add(n, at, at+size)
			}
		}
		at += size
	}
	s.endWord()
	return s.tokens
}

// scanner holds the tokens so far and the word being read.
type scanner struct {
	*wordPiece
	tokens []Token
	// word is the normalized word so far, and chars has its characters.
	word  []byte
	chars []char
	// piece is a buffer for the piece that is being looked up.
	piece []byte
}

// char ties a character of the normalized word to its source in the text.
type char struct {
	// at is its offset in scanner.word.
	at         int
	start, end int
}

func (s *scanner) add(r rune, start, end int) {
	if len(s.chars) > s.longestWord {
		// The word is unknown already, and may be megabytes of base64.
		s.chars[len(s.chars)-1].end = end
		return
	}
	s.chars = append(s.chars, char{len(s.word), start, end})
	s.word = utf8.AppendRune(s.word, r)
}

func (s *scanner) endWord() {
	if len(s.chars) == 0 {
		return
	}
	before := len(s.tokens)
	if len(s.chars) > s.longestWord || !s.spell() {
		unknown := Token{Start: s.chars[0].start, End: s.chars[len(s.chars)-1].end, ID: s.unknown}
		s.tokens = append(s.tokens[:before], unknown)
	}
	s.word = s.word[:0]
	s.chars = s.chars[:0]
}

// spell appends the word's pieces, and reports whether they make up all of it.
func (s *scanner) spell() bool {
	for from := 0; from < len(s.chars); {
		to, id := s.longestMatch(from)
		if to == from {
			return false
		}
		s.tokens = append(s.tokens, Token{Start: s.chars[from].start, End: s.chars[to-1].end, ID: id, Joined: from > 0})
		from = to
	}
	return true
}

func (s *scanner) longestMatch(from int) (to int, id int32) {
	s.piece = s.piece[:0]
	if from > 0 {
		s.piece = append(s.piece, s.tailPrefix...)
	}
	s.piece = append(s.piece, s.word[s.chars[from].at:]...)
	end := len(s.word)
	for to = len(s.chars); to > from; to-- {
		if id, ok := s.find(s.piece[:len(s.piece)-(len(s.word)-end)]); ok {
			return to, id
		}
		end = s.chars[to-1].at
	}
	return from, 0
}
