package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// file is the part of tokenizer.json that decides ids. Its truncation and
// padding are ignored: they are whatever the exporter last used, and not the
// model's window.
type file struct {
	AddedTokens []struct {
		literal
		SingleWord bool `json:"single_word"`
		Normalized bool `json:"normalized"`
	} `json:"added_tokens"`
	Normalizer    stage         `json:"normalizer"`
	PreTokenizer  stage         `json:"pre_tokenizer"`
	PostProcessor postProcessor `json:"post_processor"`
	Model         struct {
		Type  string     `json:"type"`
		Vocab vocabulary `json:"vocab"`
		// These are for WordPiece.
		Unknown     string `json:"unk_token"`
		TailPrefix  string `json:"continuing_subword_prefix"`
		LongestWord int    `json:"max_input_chars_per_word"`
		// These are for Unigram.
		UnknownID    *int32 `json:"unk_id"`
		ByteFallback bool   `json:"byte_fallback"`
		// These are for BPE.
		Merges       json.RawMessage `json:"merges"`
		WordSuffix   string          `json:"end_of_word_suffix"`
		Dropout      float64         `json:"dropout"`
		IgnoreMerges bool            `json:"ignore_merges"`
		FuseUnknown  bool            `json:"fuse_unk"`
	} `json:"model"`
}

// stage is a normalizer or a pre-tokenizer, with the fields of each type that we know.
type stage struct {
	Type string `json:"type"`
	// These are for a Sequence.
	Normalizers   []stage `json:"normalizers"`
	PreTokenizers []stage `json:"pretokenizers"`
	// These are for a BertNormalizer.
	CleanText    bool  `json:"clean_text"`
	SplitHan     bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    bool  `json:"lowercase"`
	// These are for Precompiled, Strip and Replace.
	CharMap    []byte                 `json:"precompiled_charsmap"`
	StripLeft  bool                   `json:"strip_left"`
	StripRight bool                   `json:"strip_right"`
	Pattern    struct{ Regex string } `json:"pattern"`
	Content    string                 `json:"content"`
	// These are for Metaspace.
	Replacement string `json:"replacement"`
	PrefixSpace *bool  `json:"add_prefix_space"`
	Prepend     string `json:"prepend_scheme"`
	Split       *bool  `json:"split"`
	// UseRegex is for ByteLevel, which also has PrefixSpace.
	UseRegex *bool `json:"use_regex"`
}

// trueByDefault reads a flag that is on by default.
func trueByDefault(flag *bool) bool { return flag == nil || *flag }

// parts returns the stages that s stands for, in order.
func (s stage) parts() (parts []stage) {
	if s.Type != "" && s.Type != "Sequence" {
		return []stage{s}
	}
	for _, part := range append(s.Normalizers, s.PreTokenizers...) {
		parts = append(parts, part.parts()...)
	}
	return parts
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
	// Processors are the steps of a Sequence.
	Processors []postProcessor `json:"processors"`
}

// framing returns the step that adds tokens. A ByteLevel step only moves offsets.
func (p postProcessor) framing() postProcessor {
	for _, step := range p.Processors {
		if step.Type != "ByteLevel" {
			return step
		}
	}
	return p
}

func (p postProcessor) ends() (first, last string) {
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
	// The kind is checked before this error, as an unsupported kind may not decode, and is better refused by name.
	err := json.Unmarshal(data, &f)
	kind := f.Model.Type
	f.PostProcessor = f.PostProcessor.framing()
	switch {
	case kind != "" && kind != "WordPiece" && kind != "Unigram" && kind != "BPE":
		return nil, fmt.Errorf("it is a %s tokenizer, and only WordPiece, Unigram and BPE are supported", kind)
	case err != nil:
		return nil, fmt.Errorf("it is not a WordPiece, Unigram or BPE tokenizer: %w", err)
	case kind == "BPE", f.Model.Merges != nil:
		return f.byteLevel(lowercase)
	case kind == "Unigram", f.Model.UnknownID != nil: // Old files do not name their kind.
		return f.unigram(lowercase)
	}
	return f.wordPiece(lowercase)
}

// readCommon sets what WordPiece and Unigram have. find returns the id of a piece in c's vocabulary.
func (f *file) readCommon(c *common, find func(string) (int32, bool)) error {
	c.vocabulary = f.Model.Vocab
	c.vocabulary.index()
	first, last := f.PostProcessor.ends()
	for _, t := range f.AddedTokens {
		// Some exporters mark the special tokens as normalized. That matters
		// only to a text that spells one in another case.
		special := t.Text == first || t.Text == last || t.Text == f.Model.Unknown || isBracketed(t.Text)
		if t.SingleWord || t.Normalized && !special {
			return fmt.Errorf("it adds %q to its vocabulary as a word, and only special tokens are supported", t.Text)
		}
		c.literals.add(t.literal)
	}
	return f.readFrame(c, find)
}

// readFrame sets the tokens that go around a text.
func (f *file) readFrame(c *common, find func(string) (int32, bool)) error {
	first, last := f.PostProcessor.ends()
	c.frame = bertFrame
	pair := f.PostProcessor.Pair
	switch {
	case len(pair) >= 5:
		// The template has the first token, a text, the separators, the other text and the last token.
		c.frame.Separators = len(pair) - 4
		c.frame.Typed = pair[len(pair)-2]["Sequence"].Type == 1
	case f.PostProcessor.Type == "RobertaProcessing":
		c.frame.Separators = 2
		c.frame.Typed = false
	}
	if first == "" || last == "" {
		return errors.New("it does not put one token before a text and one after it, as BERT's does")
	}
	return errors.Join(c.resolve(&c.frame.First, first, find), c.resolve(&c.frame.Last, last, find))
}

// resolve sets id to that of a special token.
func (c *common) resolve(id *int32, name string, find func(string) (int32, bool)) error {
	l, ok := c.literals.at(name)
	if ok && l.Text == name {
		*id = l.ID
		return nil
	}
	*id, ok = find(name)
	if !ok {
		return fmt.Errorf("its vocabulary lacks %q", name)
	}
	return nil
}

func isBracketed(token string) bool {
	return strings.HasPrefix(token, "[") && strings.HasSuffix(token, "]") ||
		strings.HasPrefix(token, "<") && strings.HasSuffix(token, ">")
}
