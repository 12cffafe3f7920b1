package chunkers

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/sdk"
)

// wantCuts checks the structure chunker on a text that has ¦ wherever it should be cut.
func wantCuts(t *testing.T, size int, marked string, load func(string) sdk.Document) {
	t.Helper()
	want := strings.Split(marked, "¦")
	for i := range want {
		want[i] = strings.TrimSpace(want[i])
	}
	_, got := chunk(t, Structure(), sdk.Settings{"size": size}, load(strings.ReplaceAll(marked, "¦", "")))
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestStructure(t *testing.T) {
	const sentence = "This sentence has forty letters in all. "
	commands := func(lines int) string { return strings.Repeat("run --the command\n", lines) }
	code := func(lines int) string { return "~~~\n" + commands(lines) + "~~~\n\n" }
	for _, c := range []struct {
		name   string
		size   int
		marked string
	}{
		{"siblings stay apart", 200, "## A\n" + sentence + "\n¦## B\n" + sentence},
		{"headings go with their text", 100, "# A\n## B\n### C\n" + sentence + "\n¦## Empty\n## D\n" + sentence},
		{"a short introduction joins", 400, "# A\nAbout this page.\n## B\n" + sentence + "\n¦## C\n" + sentence},
		{"a longer one does not", 200, "# A\n" + sentence + "\n¦## B\n" + sentence},
		{"a tiny section joins backwards", 400, "## A\n" + sentence + "\n## B\nNone.\n¦## C\n" + sentence},
		{"a tiny section keeps its level", 400, "### A\n" + sentence + "\n¦## B\nNone."},
		{"a last heading is not alone", 100, "## A\n" + sentence + "\n# B"},
		{"a preamble does not take a heading", 400, "Hello.\n¦## A\n" + sentence},
		{"paragraphs before sentences", 140, sentence + "\n\n¦" + sentence + sentence + sentence},
		{"even lengths", 210, sentence + sentence + sentence + "¦" + sentence + sentence + sentence},
		{"no fragment at the end", 125, sentence + sentence + "¦" + sentence + "\n\nThe end."},
		{"items before sentences", 100, "- " + sentence + "\n¦- " + sentence + sentence},
		{"abbreviations", 50, "Ask them first. ¦Then see e.g. Dr. J. Doe about the other keys."},
		{"sentences before wrapped lines", 50, "One two three four. ¦Five six\nseven eight nine ten eleven."},
		{"Chinese sentences", 20, "他说：「每九十天轮换一次。」¦旧密钥在一天之内，仍然有效。"},
		{"no spaces at all", 20, strings.Repeat("x", 20) + "¦" + strings.Repeat("x", 20)},
		{"accents stay with their letters", 21, strings.Repeat("e\u0301", 10) + "¦" + strings.Repeat("e\u0301", 10)},
		{"a long block stays whole", 100, "# A\n\n" + code(10) + "¦" + sentence + sentence},
		{"with its lead-in", 100, sentence + sentence + "\n\n¦Run this:\n\n" + code(7)},
		{"and its last words", 100, code(7) + "Done."},
		{"a longer block is cut at lines", 100, "~~~\n" + commands(5) + "¦" + commands(5) + "¦" + commands(5) + "~~~"},
	} {
		t.Run(c.name, func(t *testing.T) { wantCuts(t, c.size, c.marked, markdown) })
	}
}

func TestStructureKeepsToPages(t *testing.T) {
	paged := func(source string) sdk.Document {
		doc := markdown(source)
		doc.Marks = []sdk.Mark{{Page: 1}}
		for i, r := range source {
			if r == '\f' {
				doc.Marks = append(doc.Marks, sdk.Mark{At: i, Page: len(doc.Marks) + 1})
			}
		}
		return doc
	}
	wantCuts(t, 1000, "One.\n\f¦Two.\n¦## At the foot of a page\n\f\fFour.", paged)
}

func TestStructureCutsAtAnOutlineEntry(t *testing.T) {
	wantCuts(t, 100, "The first part. ¦The second part.", func(source string) sdk.Document {
		entry := sdk.Block{Kind: sdk.BlockHeading, Range: sdk.Range{Start: 16, End: 16}, Level: 2, Title: "Second"}
		return sdk.Document{Text: source, Blocks: []sdk.Block{entry}}
	})
}

func TestOverlappingChunkers(t *testing.T) {
	for _, c := range []struct {
		chunker       sdk.Chunker
		size, overlap int
		text          string
		want          []string
	}{
		{
			Recursive(), 30, 0, "One two three.\n\nFour five. Six seven eight nine ten.",
			[]string{"One two three.", "Four five.", "Six seven eight nine ten."},
		},
		{Recursive(), 14, 6, "one two three four five six", []string{"one two three", "three four", "four five six"}},
		{Recursive(), 4, 1, "一二三四五六七", []string{"一二三四", "四五六七"}},
		{Words(), 3, 1, " a b\nc  d e f ", []string{"a b\nc", "c  d e", "e f"}},
		{Words(), 3, 1, "a b c", []string{"a b c"}},
		{Words(), 2, 0, "轮换密钥。", []string{"轮换", "密钥。"}},
		{Words(), 2, 0, strings.Repeat("x", 100), []string{strings.Repeat("x", 80), strings.Repeat("x", 20)}},
	} {
		_, got := chunk(t, c.chunker, sdk.Settings{"size": c.size, "overlap": c.overlap}, sdk.Document{Text: c.text})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s of %q: got %q, want %q", c.chunker.Name, c.text, got, c.want)
		}
	}
}

func TestAnEditMovesOnlyNearbyCuts(t *testing.T) {
	for name, c := range map[string]struct{ head, line string }{
		"table": {"| Name | Count |\n|---|---|\n", "| Item %d. Spare | %d |\n"},
		"log":   {"", "request %d took %d ms\n"},
		"prose": {"", "On day %d we walked %d miles.\n\n"},
	} {
		lines := []string{c.head}
		for i := range 3000 {
			lines = append(lines, fmt.Sprintf(c.line, i, i*i%977))
		}
		chunksOf := func(lines []string) []string {
			_, texts := chunk(t, Structure(), nil, markdown(strings.Join(lines, "")))
			return texts
		}
		countNew := func(before, after []string) int {
			return len(slices.DeleteFunc(after, func(text string) bool { return slices.Contains(before, text) }))
		}
		for end := 3000 - testenv.Size(10, 60); end < 3000; end++ {
			n := countNew(chunksOf(lines[:end]), chunksOf(lines[:end+1]))
			if n > 2 {
				t.Errorf("%s: appending line %d makes %d new chunks", name, end, n)
			}
		}
		whole := chunksOf(lines)
		const edits = 40
		changed := 0
		for i := range edits {
			changed += countNew(whole, chunksOf(slices.Delete(slices.Clone(lines), 1+i*71, 2+i*71)))
		}
		if changed > 2*edits {
			t.Errorf("%s: %d deleted lines make %d new chunks", name, edits, changed)
		}
		for _, text := range whole {
			hasWholeRows := strings.HasPrefix(text, "|") && strings.HasSuffix(text, "|")
			if runeCount(text) > 1000 || name == "table" && !hasWholeRows {
				t.Errorf("%s: a chunk is too long, or cuts a row: %q", name, text)
			}
		}
	}
}
