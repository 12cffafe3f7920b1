package tokenizer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

func (f *file) wordPiece(lowercase bool) (Tokenizer, error) {
	if f.Normalizer.Type != "BertNormalizer" || f.PreTokenizer.Type != "BertPreTokenizer" {
		return nil, fmt.Errorf("it prepares text with %q and %q, "+
			"and only BertNormalizer and BertPreTokenizer are supported", f.Normalizer.Type, f.PreTokenizer.Type)
	}
	w := &wordPiece{tailPrefix: f.Model.TailPrefix, longestWord: f.Model.LongestWord}
	w.normalizer = normalizer{
		clean:        f.Normalizer.CleanText,
		splitHan:     f.Normalizer.SplitHan,
		stripAccents: *cmp.Or(f.Normalizer.StripAccents, &f.Normalizer.Lowercase),
		lowercase:    f.Normalizer.Lowercase || lowercase,
	}
	if err := f.readCommon(&w.common, w.idOf); err != nil {
		return nil, err
	}
	return w, w.resolve(&w.unknown, f.Model.Unknown, w.idOf)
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
	w := &wordPiece{common: common{frame: bertFrame}, tailPrefix: "##", longestWord: 100}
	for line := range bytes.Lines(vocab) {
		w.vocabulary.add(bytes.TrimRight(line, "\r\n"), float64(len(w.vocabulary.ends)))
	}
	w.vocabulary.index()
	w.normalizer = normalizer{
		clean:        true,
		splitHan:     c.SplitHan,
		stripAccents: *cmp.Or(c.StripAccents, &c.Lowercase),
		lowercase:    c.Lowercase || lowercase,
	}
	for _, name := range []tokenName{c.Unknown, c.First, c.Last, c.Pad, c.Mask} {
		if id, ok := w.idOf(string(name)); ok {
			w.literals.add(literal{Text: string(name), ID: id})
		}
	}
	return w, errors.Join(w.resolve(&w.unknown, string(c.Unknown), w.idOf),
		w.resolve(&w.frame.First, string(c.First), w.idOf), w.resolve(&w.frame.Last, string(c.Last), w.idOf))
}

// tokenName is written as a string, or as an object with the string in "content".
type tokenName string

func (n *tokenName) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*string)(n))
	}
	return json.Unmarshal(data, &struct{ Content *string }{(*string)(n)})
}
