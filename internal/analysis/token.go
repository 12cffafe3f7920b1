// Package analysis turns text into the terms that keyword search compares.
//
// It works in two steps. A [Tokenizer] cuts text into folded tokens, the same
// way in every language. A [Language] then stems a token's text into a term.
// Indexes hold the results, so a change to either step needs a new version of
// the segment format.
//
// For example, "Rotating maxConn" gives the tokens rotating, maxconn, max and conn, and English stems the first to
// rotat. Begin with [Kind] and [Tokenizer.Scan], and with [ParseQuery] for what is different about a query.
package analysis

import (
	"strings"
	"unicode/utf8"
)

// Kind says how a token relates to the text that it came from.
type Kind uint8

const (
	// Word is a run of letters and digits, or a symbol.
	Word Kind = iota
	// Character is one of several in a script that is written without spaces.
	Character
	// Pair is two neighbouring Characters.
	Pair
	// Compound is words joined by punctuation, such as max_conn or C++.
	Compound
	// Part is a piece of a word, such as the "conn" of maxConn.
	Part
	// Joint is two neighbouring words of a longer Compound, such as the DEC-0054
	// of DEC-0054-keys.md.
	Joint
	// Code is a word in capitals, such as IT, that would otherwise be mistaken for
	// the stop word of the same spelling. It keeps its case.
	Code
	// Number is digits in groups, without the separators: the 12500 of 12,500.00.
	Number
)

// Primary reports whether tokens of this kind have a position of their own.
// The other kinds are further readings of the same text.
func (k Kind) Primary() bool { return k <= Character }

// Token is one reading of a stretch of text.
type Token struct {
	// Text is folded, and valid only until the callback returns.
	Text []byte
	Kind Kind
	// Position counts primary tokens. It never falls from one token to the next.
	Position int
	// Start and End are byte offsets in the text.
	Start, End int
}

// maxToken bounds a token's bytes. A longer word is cut, in queries too, so it
// can still be found.
const maxToken = 64

// joiners are the marks that may stand between the words of a Compound.
const joiners = `-_./:\@`

// Tokenizer cuts text into tokens. The zero value is ready. It reuses its
// buffers, so it is not safe for concurrent use.
type Tokenizer struct {
	text     string
	yield    func(Token)
	position int
	// numberEnd is the end of the last Number, so that its later groups do not start another.
	numberEnd int
	// These are buffers for a token's text, for the cuts in a word, and for the text of a plain word.
	buf   []byte
	cuts  []int
	plain [maxToken]byte
}

// Scan calls yield for each token of text, and returns how many were primary.
func (t *Tokenizer) Scan(text string, yield func(Token)) int {
	t.text = text
	t.yield = yield
	t.position = 0
	t.numberEnd = 0
	for i := t.plainWords(0); i < len(text); i = t.plainWords(i) {
		if text[i] == '.' && t.dotted(i+1) {
			i++
		}
		class, size := classAt(text, i)
		switch class {
		case letter:
			i = t.compound(i)
		case raised:
			i = t.raised(i)
		case unspaced:
			i = t.characters(i)
		case symbol:
			t.emit(Word, i, i+size)
			t.position++
			i += size
		default:
			i += size
		}
	}
	t.text = ""
	t.yield = nil
	return t.position
}

// plainWords is the fast path, which covers most of a typical text: ASCII words that are in lower case after their
// first letter, and joined to nothing. It returns the start of the first thing that is anything else.
func (t *Tokenizer) plainWords(start int) int {
	text := t.text
	for start < len(text) {
		c := text[start]
		if !isASCIILetter(c) {
			if c >= utf8.RuneSelf || isDigit(c) || c == '.' && t.dotted(start+1) {
				break
			}
			start++
			continue
		}
		t.plain[0] = c | 0x20 // This bit makes an ASCII letter lower case.
		rest := text[start:]
		n := 1
		for ; n < len(rest) && n < len(t.plain) && rest[n]-'a' <= 'z'-'a'; n++ {
			t.plain[n] = rest[n]
		}
		if n < len(rest) && rest[n] != ' ' && !endsWord(rest[n:]) {
			break
		}
		t.yield(Token{Text: t.plain[:n], Position: t.position, Start: start, End: start + n})
		t.position++
		start += n
	}
	return start
}

// endsWord reports whether rest is sure to add nothing to the word before it.
func endsWord(rest string) bool {
	switch rest[0] {
	case '\n', '\r', '\t', ',', ';', ')', ']', '`', '"', '\'', '*', '?':
		return true
	case '.', ':':
		return len(rest) == 1 || rest[1] <= ' '
	}
	return false
}

// emit folds a range of the text and yields it as a token.
func (t *Tokenizer) emit(kind Kind, start, end int) {
	t.buf = appendFolded(t.buf[:0], t.text[start:end])
	text := t.buf
	if len(text) > maxToken {
		n := maxToken
		for !utf8.RuneStart(text[n]) {
			n--
		}
		text = text[:n]
	}
	// People write a version with and without its v.
	if (kind == Compound || kind == Joint) && len(text) > 1 && text[0] == 'v' && isDigit(text[1]) {
		text = text[1:]
	}
	if len(text) > 0 {
		t.yield(Token{Text: text, Kind: kind, Position: t.position, Start: start, End: end})
	}
}

// compound reads the joined words that begin at start, and returns their end. For adr/DEC-0054.md it yields the four
// words, the name DEC-0054, the joint 0054.md, and the whole.
func (t *Tokenizer) compound(start int) int {
	// at is the start of the current word, and previous that of the word before it. name is the start of the last
	// words that only hyphens and underscores join.
	at, previous, name := start, start, start
	for {
		end := t.word(at)
		if at == start && t.dotted(start) {
			t.emit(Compound, start-1, end)
		}
		next := t.afterJoiner(end)
		hasNext := next > end
		nameGoesOn := hasNext && (t.text[next-1] == '-' || t.text[next-1] == '_')

		// A name or a joint that is all of the compound is yielded only once, at the end.
		if at > name && !nameGoesOn && (name > start || hasNext) {
			t.emit(Compound, name, end)
		}
		isJoint := at > start && (previous > start || hasNext) && (previous != name || nameGoesOn)
		// Joints across slashes would fill the dictionary with pieces of URLs.
		if isJoint && t.text[at-1] != '/' && t.text[at-1] != '\\' {
			t.emit(Joint, previous, end)
		}
		if !hasNext {
			return t.endCompound(start, at, end)
		}

		t.position++
		previous, at = at, next
		if !nameGoesOn {
			name = next
		}
	}
}

// endCompound yields the whole of a compound whose last word runs from last to end. It returns the compound's end,
// which includes a suffix such as ++.
func (t *Tokenizer) endCompound(start, last, end int) int {
	suffix := t.suffix(end)
	end += suffix
	if suffix > 0 && last > start {
		t.emit(Compound, last, end) // This is the C++ of C/C++.
	}
	if (last > start || suffix > 0) && end-start <= maxToken {
		t.emit(Compound, start, end)
	}
	t.position++
	return end
}

// raised reads the raised digits at start, and returns their end. They are a word of their own, so that 10⁶ is
// not 106, and "rent²" is still "rent". After a unit they are also read as people type them: m² is found by m2.
func (t *Tokenizer) raised(start int) int {
	end := start
	for class, size := classAt(t.text, end); class == raised; class, size = classAt(t.text, end) {
		end += size
	}
	const longestUnit = 2
	unit := start
	for unit > 0 && start-unit <= longestUnit && isASCIILetter(t.text[unit-1]) {
		unit--
	}
	t.emit(Word, start, end)
	if unit < start && start-unit <= longestUnit {
		t.emit(Compound, unit, end)
	}
	t.position++
	return end
}

// dotted reports whether the word at start is a name such as .NET or .env.
func (t *Tokenizer) dotted(start int) bool {
	return 0 < start && start < len(t.text) && t.text[start-1] == '.' && isASCIILetter(t.text[start]) &&
		(start == 1 || strings.IndexByte(" \t\n(`'\"*", t.text[start-2]) >= 0)
}

// afterJoiner returns the start of the word that is joined to the one ending at
// end, or end if there is none.
func (t *Tokenizer) afterJoiner(end int) int {
	for i := end; i < end+2 && i+1 < len(t.text) && strings.IndexByte(joiners, t.text[i]) >= 0; i++ {
		class, _ := classAt(t.text, i+1)
		if class == letter {
			return i + 1
		}
	}
	return end
}

// suffix returns the length of the ++ or # that ends a name at end.
func (t *Tokenizer) suffix(end int) int {
	rest := t.text[end:]
	switch {
	case strings.HasPrefix(rest, "++"):
		return 2
	case rest == "#":
		return 1
	case strings.HasPrefix(rest, "#"):
		// A # before a letter starts an anchor, as in page#top.
		class, _ := classAt(rest, 1)
		if class != letter {
			return 1
		}
	}
	return 0
}

// word reads the word that begins at start, and returns its end.
func (t *Tokenizer) word(start int) int {
	if isDigit(t.text[start]) {
		t.number(start)
	}
	// A plain word has only a to z after its first letter, and so has no parts.
	plain := true
	end := start
	for end < len(t.text) {
		c := t.text[end]
		if 'a' <= c && c <= 'z' {
			end++
			continue
		}
		class, size := classAt(t.text, end)
		if class != letter && class != mark {
			break
		}
		plain = plain && end == start && !isDigit(t.text[end])
		end += size
	}
	t.emit(Word, start, end)
	word := t.text[start:end]
	if !plain && len(word) <= maxToken {
		if isCode(word) {
			t.buf = append(t.buf[:0], word...)
			t.yield(Token{Text: t.buf, Kind: Code, Position: t.position, Start: start, End: end})
		}
		t.parts(start, end)
	}
	return end
}

// parts yields the pieces of a word that are longer than one letter, such as the max and conn of maxConn.
func (t *Tokenizer) parts(start, end int) {
	t.cuts = appendCuts(t.cuts[:0], t.text[start:end])
	if len(t.cuts) == 0 {
		return
	}
	from := start
	t.cuts = append(t.cuts, end-start)
	for _, cut := range t.cuts {
		if utf8.RuneCountInString(t.text[from:start+cut]) > 1 {
			t.emit(Part, from, start+cut)
		}
		from = start + cut
	}
}

// characters reads a run of a script that has no spaces, and returns its end.
// Without a dictionary its words are unknown, so every character and every
// pair stands for one.
func (t *Tokenizer) characters(start int) int {
	previous, at := start, start
	for {
		end := characterEnd(t.text, at)
		class, _ := classAt(t.text, end)
		if at == start && class != unspaced {
			t.emit(Word, at, end)
		} else {
			t.emit(Character, at, end)
		}
		if at > start {
			t.emit(Pair, previous, end)
		}
		t.position++
		if class != unspaced {
			return end
		}
		previous, at = at, end
	}
}
