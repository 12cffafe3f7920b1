package window

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/anole/anole/plugins/onnx/internal/tokenizer"
)

// letters makes a token of each of a, b and x, and three of the syllable 한.
func letters(t *testing.T) tokenizer.Tokenizer {
	vocab := "[UNK] [CLS] [SEP] a ##a b ##b x ##x \u1112 ##\u1112 ##\u1161 ##\u11ab"
	tok, err := tokenizer.ParseVocab([]byte(strings.ReplaceAll(vocab, " ", "\n")), nil, false)
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func TestSplitPrefersTheStrongestBoundary(t *testing.T) {
	tok := letters(t)
	for name, want := range map[string][]string{
		"it fits":                 {" a a a a a a a a a a a a\n"},
		"evenly":                  {"a a a a a a a", " ", "b b b b b b b"},
		"paragraph over sentence": {"a a a a a a a a. A", "\n\n", "b b b b b b"},
		"sentence over line":      {"a a a a a.\"", " ", "B b\nb b b b b b b"},
		"line over space":         {"a a a a a a", "\r\n", "b b b b b b b b b b"},
		"not after e.g.":          {"a a a a a. a a", " ", "b b b b b b b b"},
		"Chinese sentence":        {"字字字字字。", "", "字字字字字字字字字字"},
		"space over word":         {"aaaa", " ", "bbbbbbbbbb"},
		"word over character":     {"한한", "", "한한한"},
	} {
		text := strings.Join(want, "")
		var got []string
		end := 0
		for i, w := range Split(text, tok.Tokens(text), 12) {
			if i > 0 {
				got = append(got, text[end:w.Start])
			}
			got = append(got, text[w.Start:w.End])
			end = w.End
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestSplitCoversAnyText(t *testing.T) {
	tok := letters(t)
	piece := rapid.SampledFrom([]string{
		"a", "B", "xxxxxxxxxxxx", "한", "字", "á", "\u0301", "🎉", " ", "\n", ". ", "。", "\x00", "\u200b", "[SEP]",
	})
	rapid.Check(t, func(t *rapid.T) {
		least := rapid.IntRange(0, 200).Draw(t, "least")
		text := strings.Join(rapid.SliceOfN(piece, least, 300).Draw(t, "pieces"), "")
		limit := rapid.IntRange(9, 60).Draw(t, "limit")
		tokens := tok.Tokens(text)
		var covered []tokenizer.Token
		end := 0
		for _, w := range Split(text, tokens, limit) {
			followsLast := w.Start >= end && strings.TrimSpace(text[end:w.Start]) == ""
			if len(w.Tokens) > limit || !followsLast || !utf8.ValidString(text[w.Start:w.End]) {
				t.Fatalf("window %v of %d tokens follows %d", w.Range, len(w.Tokens), end)
			}
			for _, token := range w.Tokens {
				if token.Start < w.Start || token.End > w.End {
					t.Fatalf("token %v is outside its window %v", token, w.Range)
				}
			}
			covered = append(covered, w.Tokens...)
			end = w.End
		}
		if end != len(text) || !slices.Equal(covered, tokens) {
			t.Fatalf("the windows end at %d of %d, with %d of %d tokens", end, len(text), len(covered), len(tokens))
		}
	})
}

func TestSplitBalancesAHugeLine(t *testing.T) {
	text := strings.Repeat("a b ", 200_000)
	for _, w := range Split(text, letters(t).Tokens(text), 254) {
		if n := len(w.Tokens); n < 200 || n > 254 {
			t.Fatalf("window %v has %d tokens", w.Range, n)
		}
	}
}
