package tokenizer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// file is the part of tokenizer.json that decides ids. Its truncation and
// padding are ignored: they are whatever the exporter last used, and not the
// model's window.
type file struct {
	AddedTokens []struct {
		ID         int32  `json:"id"`
		Content    string `json:"content"`
		SingleWord bool   `json:"single_word"`
		Normalized bool   `json:"normalized"`
	} `json:"added_tokens"`
	Normalizer struct {
		Type         string `json:"type"`
		CleanText    bool   `json:"clean_text"`
		SplitHan     bool   `json:"handle_chinese_chars"`
		StripAccents *bool  `json:"strip_accents"`
		Lowercase    bool   `json:"lowercase"`
	} `json:"normalizer"`
	PreTokenizer struct {
		Type string `json:"type"`
	} `json:"pre_tokenizer"`
	PostProcessor postProcessor `json:"post_processor"`
	Model         struct {
		Type        string           `json:"type"`
		Unknown     string           `json:"unk_token"`
		TailPrefix  string           `json:"continuing_subword_prefix"`
		LongestWord int              `json:"max_input_chars_per_word"`
		Vocab       map[string]int32 `json:"vocab"`
	} `json:"model"`
}

// postProcessor names the frame either as a template, or as the pairs
// [token, id] in CLS and SEP.
type postProcessor struct {
	Single []struct {
		SpecialToken struct {
			ID string `json:"id"`
		}
	} `json:"single"`
	Pair []map[string]struct {
		Type int `json:"type_id"`
	} `json:"pair"`
	Type string `json:"type"`
	CLS  []any  `json:"cls"`
	SEP  []any  `json:"sep"`
}

func (p postProcessor) frame() (first, last string) {
	switch {
	case len(p.Single) == 3:
		return p.Single[0].SpecialToken.ID, p.Single[2].SpecialToken.ID
	case len(p.CLS) == 2 && len(p.SEP) == 2:
		return fmt.Sprint(p.CLS[0]), fmt.Sprint(p.SEP[0])
	}
	return "", ""
}

// Parse reads a tokenizer.json. With lowercase set, text is put in lower case
// whatever the file says.
func Parse(data []byte, lowercase bool) (Tokenizer, error) {
	var f file
	// Another kind of model has another shape, and is better refused by name.
	err := json.Unmarshal(data, &f)
	if kind := f.Model.Type; kind != "" && kind != "WordPiece" {
		return nil, fmt.Errorf("it is a %s tokenizer, and only WordPiece is supported", kind)
	}
	if err != nil {
		return nil, fmt.Errorf("it is not a WordPiece tokenizer: %w", err)
	}
	if f.Normalizer.Type != "BertNormalizer" || f.PreTokenizer.Type != "BertPreTokenizer" {
		return nil, fmt.Errorf("it prepares text with %q and %q, and only BertNormalizer and BertPreTokenizer are supported",
			f.Normalizer.Type, f.PreTokenizer.Type)
	}
	w := newWordPiece(f.Model.Vocab, f.Model.TailPrefix, f.Model.LongestWord)
	w.normalizer = normalizer{
		clean:        f.Normalizer.CleanText,
		splitHan:     f.Normalizer.SplitHan,
		stripAccents: *cmp.Or(f.Normalizer.StripAccents, &f.Normalizer.Lowercase),
		lowercase:    f.Normalizer.Lowercase || lowercase,
	}
	first, last := f.PostProcessor.frame()
	switch p := f.PostProcessor; {
	case len(p.Pair) >= 5:
		w.frame.Separators, w.frame.Typed = len(p.Pair)-4, p.Pair[len(p.Pair)-2]["Sequence"].Type == 1
	case p.Type == "RobertaProcessing":
		w.frame.Separators, w.frame.Typed = 2, false
	}
	for _, t := range f.AddedTokens {
		// Some exporters mark the special tokens as normalized. That matters
		// only to a text that spells one in another case.
		special := t.Content == first || t.Content == last || t.Content == f.Model.Unknown || isBracketed(t.Content)
		if t.SingleWord || t.Normalized && !special {
			return nil, fmt.Errorf("it adds %q to its vocabulary as a word, and only special tokens are supported", t.Content)
		}
		w.addLiteral(t.Content, t.ID)
	}
	return w, w.setSpecials(f.Model.Unknown, first, last)
}

func isBracketed(token string) bool {
	return strings.HasPrefix(token, "[") && strings.HasSuffix(token, "]") ||
		strings.HasPrefix(token, "<") && strings.HasSuffix(token, ">")
}

// ParseVocab reads a vocab.txt, with the tokenizer_config.json that goes with
// it, or nil. Lowercase is as for [Parse].
func ParseVocab(vocab, config []byte, lowercase bool) (Tokenizer, error) {
	c := struct {
		Lowercase    bool      `json:"do_lower_case"`
		SplitHan     bool      `json:"tokenize_chinese_chars"`
		StripAccents *bool     `json:"strip_accents"`
		Unknown      tokenName `json:"unk_token"`
		First        tokenName `json:"cls_token"`
		Last         tokenName `json:"sep_token"`
		Pad          tokenName `json:"pad_token"`
		Mask         tokenName `json:"mask_token"`
	}{true, true, nil, "[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]"}
	if config != nil {
		if err := json.Unmarshal(config, &c); err != nil {
			return nil, fmt.Errorf("its tokenizer_config.json is damaged: %w", err)
		}
	}
	ids := map[string]int32{}
	var id int32
	for line := range strings.Lines(string(vocab)) {
		ids[strings.TrimRight(line, "\r\n")] = id
		id++
	}
	w := newWordPiece(ids, "##", 100)
	w.normalizer = normalizer{
		clean:        true,
		splitHan:     c.SplitHan,
		stripAccents: *cmp.Or(c.StripAccents, &c.Lowercase),
		lowercase:    c.Lowercase || lowercase,
	}
	for _, name := range []tokenName{c.Unknown, c.First, c.Last, c.Pad, c.Mask} {
		if id, ok := ids[string(name)]; ok {
			w.addLiteral(string(name), id)
		}
	}
	return w, w.setSpecials(string(c.Unknown), string(c.First), string(c.Last))
}

// tokenName is written as a string, or as an object with the string in "content".
type tokenName string

func (n *tokenName) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(n))
	}
	return json.Unmarshal(data, &struct{ Content *string }{(*string)(n)})
}

func newWordPiece(vocab map[string]int32, tailPrefix string, longestWord int) *wordPiece {
	w := &wordPiece{heads: vocab, tails: make(map[string]int32, len(vocab)/4), longestWord: longestWord, frame: Frame{Separators: 1, Typed: true}}
	for piece, id := range vocab {
		w.longestPiece = max(w.longestPiece, len(piece))
		if tail, ok := strings.CutPrefix(piece, tailPrefix); ok {
			w.tails[tail] = id
		}
	}
	return w
}

func (w *wordPiece) addLiteral(text string, id int32) {
	if text == "" {
		return
	}
	at, _ := slices.BinarySearchFunc(w.literals, len(text), func(l literal, size int) int { return size - len(l.text) })
	w.literals = slices.Insert(w.literals, at, literal{text, id})
	w.startsLiteral[text[0]] = true
}

func (w *wordPiece) setSpecials(unknown, first, last string) (err error) {
	if first == "" || last == "" {
		return errors.New("it does not put one token before a text and one after it, as BERT's does")
	}
	find := func(name string) int32 {
		if l, ok := w.literalAt(name + " "); ok && l.text == name {
			return l.id
		}
		id, ok := w.heads[name]
		if !ok {
			err = fmt.Errorf("its vocabulary lacks %q", name)
		}
		return id
	}
	w.unknown, w.frame.First, w.frame.Last = find(unknown), find(first), find(last)
	return err
}
