package tokenizer

import (
	"slices"
	"strings"
	"unicode"
)

// literals are tokens, such as "[SEP]", that are matched before normalizing.
type literals struct {
	// list has the longest literals first.
	list []literal
	// starts is true for each byte with which a literal starts.
	starts [256]bool
}

type literal struct {
	Text string `json:"content"`
	ID   int32  `json:"id"`
	// A literal may take the white space on either side of it.
	TakesLeft  bool `json:"lstrip"`
	TakesRight bool `json:"rstrip"`
}

func (ls *literals) add(l literal) {
	if l.Text == "" {
		return
	}
	at, _ := slices.BinarySearchFunc(ls.list, len(l.Text), func(l literal, size int) int { return size - len(l.Text) })
	ls.list = slices.Insert(ls.list, at, l)
	ls.starts[l.Text[0]] = true
}

// at returns the literal that a text starts with.
func (ls *literals) at(text string) (literal, bool) {
	if text != "" && ls.starts[text[0]] {
		for _, l := range ls.list {
			if strings.HasPrefix(text, l.Text) {
				return l, true
			}
		}
	}
	return literal{}, false
}

// split appends a token for each literal in a text, and calls between for the text before, between and after them, so
// that it can append those tokens. The text starts at the given offset.
func (ls *literals) split(tokens *[]Token, text string, offset int, between func(text string, offset int)) {
	from := 0
	for at := 0; at < len(text); at++ {
		l, found := ls.at(text[at:])
		if !found {
			continue
		}
		before := text[min(from, at):at]
		if l.TakesLeft {
			before = strings.TrimRightFunc(before, unicode.IsSpace)
		}
		between(before, offset+from)

		end := at + len(l.Text)
		*tokens = append(*tokens, Token{Start: offset + at, End: offset + end, ID: l.ID})
		from = end
		if l.TakesRight {
			from = len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
		}
		at = end - 1
	}
	between(text[from:], offset+from)
}
