package tokenizer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode"
)

// unknownPenalty puts an unknown character below the rarest piece.
const unknownPenalty = 10

func (f *file) unigram(lowercase bool) (Tokenizer, error) {
	m := &f.Model
	if m.ByteFallback || m.UnknownID == nil || *m.UnknownID < 0 || int(*m.UnknownID) >= len(m.Vocab.numbers) {
		return nil, errors.New("it spells unknown characters in bytes, or has no token for them")
	}
	u := new(unigram)
	u.unknown = *m.UnknownID
	u.unknownScore = slices.Min(m.Vocab.numbers) - unknownPenalty

	splitters := f.PreTokenizer.parts()
	u.dropsSpace = len(splitters) == 2 && splitters[0].Type == "WhitespaceSplit"
	if u.dropsSpace {
		splitters = splitters[1:]
	}
	if len(splitters) != 1 || !splitters[0].marksEveryWord() {
		return nil, errors.New("it does not start every word with ▁, as XLM-RoBERTa's Metaspace does")
	}

	stages := f.Normalizer.parts()
	if !u.dropsSpace && !slices.ContainsFunc(stages, stage.squeezes) {
		return nil, errors.New("it keeps runs of spaces, which XLM-RoBERTa's does not")
	}
	if lowercase {
		u.steps = append(u.steps, lower)
	}
	for _, s := range stages {
		step, err := s.step()
		if err != nil {
			return nil, err
		}
		u.steps = append(u.steps, step)
	}
	return u, f.readCommon(&u.common, func(piece string) (int32, bool) { return u.vocabulary.find([]byte(piece)) })
}

func (s stage) marksEveryWord() bool {
	return s.Type == "Metaspace" && s.Replacement == string(wordMark) && cmp.Or(s.Prepend, "always") == "always" &&
		trueByDefault(s.PrefixSpace) && trueByDefault(s.Split)
}

func (s stage) squeezes() bool {
	return s.Type == "Replace" && s.Pattern.Regex == " {2,}" && (s.Content == " " || s.Content == string(wordMark))
}

func (s stage) step() (step, error) {
	switch {
	case s.Type == "Precompiled":
		m, err := parseCharMap(s.CharMap)
		return m.apply, err
	case s.Type == "Lowercase":
		return lower, nil
	case s.Type == "Strip":
		return s.strip, nil
	case s.squeezes():
		return s.squeeze, nil
	}
	return nil, fmt.Errorf("it normalizes text with a %s step that XLM-RoBERTa's does not have", s.Type)
}

func lower(letters []letter) []letter {
	out := make([]letter, 0, len(letters))
	var buf [2]rune
	for _, l := range letters {
		for _, r := range (normalizer{lowercase: true}).appendCased(buf[:0], l.rune) {
			out = append(out, letter{r, l.start, l.end})
		}
	}
	return out
}

func (s stage) strip(letters []letter) []letter {
	for s.StripLeft && len(letters) > 0 && unicode.IsSpace(letters[0].rune) {
		letters = letters[1:]
	}
	for s.StripRight && len(letters) > 0 && unicode.IsSpace(letters[len(letters)-1].rune) {
		letters = letters[:len(letters)-1]
	}
	return letters
}

// squeeze replaces each run of several spaces.
func (s stage) squeeze(letters []letter) []letter {
	out := letters[:0]
	afterSpace := false
	for _, l := range letters {
		if afterSpace && l.rune == ' ' {
			last := &out[len(out)-1]
			last.rune = []rune(s.Content)[0]
			last.end = l.end
			continue
		}
		out = append(out, l)
		afterSpace = l.rune == ' '
	}
	return out
}
