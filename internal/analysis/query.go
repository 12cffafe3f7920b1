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
	// Unquoted counts the words outside the phrases, stop words too. Two characters count as a word.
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
	var (
		q         Query
		tokenizer Tokenizer
		at        = make(map[string]int)
	)
	words := len(strings.Fields(text))
	shouted := words > 3 && text == strings.ToUpper(text)
	stretches := strings.Split(straightQuotes.Replace(text), `"`)
	q.Single = words == 1
	for i, stretch := range stretches {
		quoted := i%2 == 1 && i < len(stretches)-1
		var phrase []string
		var number string
		numberEnd := 0
		tokenizer.Scan(stretch, func(t Token) {
			if t.Kind == Code && shouted {
				return
			}
			term := Term{Text: string(t.Text), Kind: t.Kind, Quoted: quoted}
			if t.Kind == Number {
				number = term.Text
				numberEnd = t.End
			} else if t.End <= numberEnd {
				term.PieceOf = number
			}
			if quoted && t.Kind.Primary() {
				phrase = append(phrase, term.Text)
			} else if t.Kind == Word || t.Kind == Character && (t.Position%2 == 0 || q.Unquoted == 0) {
				q.Unquoted++
			}
			if t.Kind == Character && t.Position > 3 {
				q.Single = false // a sentence, though it has no spaces
			}
			if j, ok := at[term.Text]; ok {
				q.Terms[j].merge(term)
				return
			}
			at[term.Text] = len(q.Terms)
			q.Terms = append(q.Terms, term)
		})
		if phrase != nil {
			q.Phrases = append(q.Phrases, phrase)
		}
	}
	if len(indexed) > 0 {
		q.Language = q.language(indexed)
		q.dropStopWords(q.Language)
	}
	return q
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
