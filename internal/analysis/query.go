package analysis

import (
	"slices"
	"strings"
)

// Query is the analysed text of a keyword search. Its words are folded and not
// yet stemmed.
type Query struct {
	// Terms are distinct, and in the order in which they were written.
	Terms []Term
	// Phrases holds the primary tokens of each quoted stretch.
	Phrases [][]string
	// Single is set if the query is one word or one identifier.
	Single bool
	// OnlyStopWords is set if the query has words, and all of them are stop words.
	OnlyStopWords bool
	// Unquoted counts the words outside the phrases, stop words too. In a script without spaces, two characters count
	// as a word.
	Unquoted int
	// Language is the one whose stop words were left out. It is nil for an empty index.
	Language *Language
}

// Term is one token of a query.
type Term struct {
	Text string
	Kind Kind
	// Quoted is set if the term stands in a phrase.
	Quoted bool
	// Repeats counts the further times that the query has the term as this kind.
	Repeats int
	// PieceOf is the [Number] that the term is a piece of, if it stands nowhere else: 12500 for the 500 of 12,500.
	PieceOf string
}

// merge adds another occurrence of the term.
func (t *Term) merge(other Term) {
	t.Quoted = t.Quoted || other.Quoted
	if other.PieceOf == "" {
		t.PieceOf = ""
	}
	switch {
	case other.Kind == t.Kind:
		t.Repeats++
	case other.Kind < t.Kind:
		t.Kind = other.Kind
		t.Repeats = 0
	}
}

var straightQuotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`)

// ParseQuery analyses a query for an index that holds the given languages, the
// most used first. Double quotes in pairs are its only syntax, so it cannot
// fail. Stop words are left out unless they are quoted or are all there is.
func ParseQuery(text string, indexed []*Language) Query {
	words := len(strings.Fields(text))
	p := queryParser{indexes: map[string]int{}}
	p.Single = words == 1
	p.isAllCapitals = words > longestName && text == strings.ToUpper(text)

	// Every second piece is quoted, unless its closing quote is missing.
	pieces := strings.Split(straightQuotes.Replace(text), `"`)
	for i, piece := range pieces {
		p.parse(piece, i%2 == 1 && i < len(pieces)-1)
	}

	q := p.Query
	if len(indexed) > 0 {
		q.Language = q.language(indexed)
		q.dropStopWords(q.Language)
	}
	return q
}

const (
	// longestName is the most words in capitals that are taken for a name. More were typed with Caps Lock on.
	longestName = 3
	// longestUnspacedWord is the most characters without spaces that are taken for one word rather than a sentence.
	longestUnspacedWord = 4
)

// A queryParser builds a query from the quoted and unquoted pieces of its text.
type queryParser struct {
	Query
	tokenizer Tokenizer
	// indexes has the place of each term in Terms.
	indexes map[string]int
	// isAllCapitals says that capitals mean nothing in this query, so that IT is only "it".
	isAllCapitals bool
}

func (p *queryParser) parse(piece string, quoted bool) {
	var phrase []string
	var number string
	numberEnd := 0
	p.tokenizer.Scan(piece, func(t Token) {
		if t.Kind == Code && p.isAllCapitals {
			return
		}
		term := Term{Text: string(t.Text), Kind: t.Kind, Quoted: quoted}
		if t.Kind == Number {
			number = term.Text
			numberEnd = t.End
		} else if t.End <= numberEnd {
			term.PieceOf = number
		}
		p.add(term)

		countsAsWord := t.Kind == Word || t.Kind == Character && (t.Position%2 == 0 || p.Unquoted == 0)
		if quoted && t.Kind.Primary() {
			phrase = append(phrase, term.Text)
		} else if countsAsWord {
			p.Unquoted++
		}
		if t.Kind == Character && t.Position >= longestUnspacedWord {
			p.Single = false
		}
	})
	if phrase != nil {
		p.Phrases = append(p.Phrases, phrase)
	}
}

func (p *queryParser) add(term Term) {
	if i, ok := p.indexes[term.Text]; ok {
		p.Terms[i].merge(term)
		return
	}
	p.indexes[term.Text] = len(p.Terms)
	p.Terms = append(p.Terms, term)
}

// language picks the language whose stop words the query uses most.
func (q *Query) language(indexed []*Language) *Language {
	best, most := indexed[0], minEvidence-1
	for _, l := range indexed {
		n := 0
		for _, t := range q.Terms {
			if l.IsStop(t.Text) {
				n++
			}
		}
		if n > most {
			best, most = l, n
		}
	}
	return best
}

// dropStopWords removes the unquoted stop words, unless the query has nothing else.
func (q *Query) dropStopWords(l *Language) {
	keep := make(map[string]bool)
	if !slices.ContainsFunc(q.Terms, func(t Term) bool { return t.Kind.Primary() && !l.IsStop(t.Text) }) {
		q.OnlyStopWords = len(q.Terms) > 0
		// Of "who is IT", only IT matters, and it may be written in lower case.
		for _, t := range q.Terms {
			if t.Kind == Code {
				keep[strings.ToLower(t.Text)] = true
			}
		}
		if len(keep) == 0 {
			return
		}
	}
	q.Terms = slices.DeleteFunc(q.Terms, func(t Term) bool { return !t.Quoted && !keep[t.Text] && l.IsStop(t.Text) })
}
