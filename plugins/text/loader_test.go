package text

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/anole/anole/internal/testenv"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/sdk"
)

func loadOne(t *testing.T, name, source string) sdk.Document {
	t.Helper()
	docs, err := Loader().Load(nil, sdk.File{Name: name, Data: []byte(source)})
	if err != nil || len(docs) != 1 {
		t.Fatalf("%.60q: got %d documents, %v", source, len(docs), err)
	}
	checkDocument(t, docs[0], []byte(source))
	return docs[0]
}

// checkDocument checks the contract, and that the text is the file's own from
// the line that its mark gives.
func checkDocument(t *testing.T, doc sdk.Document, data []byte) {
	t.Helper()
	file, _ := decode.Document(data, "")
	before, ok := strings.CutSuffix(file.Text, doc.Text)
	firstLine := sdk.Mark{Line: 1 + strings.Count(before, "\n")}
	if !ok || isBlank(doc.Text) || len(doc.Marks) != 1 || doc.Marks[0] != firstLine {
		t.Fatalf("text %.60q with marks %v is not the end of the file", doc.Text, doc.Marks)
	}
	if before != "" && doc.Metadata == nil {
		t.Errorf("%.60q was lost", before)
	}
	end := 0
	// The block beyond the limit is an empty heading.
	for _, b := range doc.Blocks[:min(len(doc.Blocks), maxBlocks)] {
		if b.Start < end || b.End <= b.Start || b.End > len(doc.Text) || !utf8.ValidString(doc.Text[b.Start:b.End]) {
			t.Fatalf("block %+v is misplaced after offset %d", b, end)
		}
		isHeading := b.Kind == sdk.BlockHeading
		if isHeading != (b.Level > 0) || isHeading != (b.Title != "") || !utf8.ValidString(b.Title) {
			t.Errorf("malformed block %+v", b)
		}
		end = b.End
	}
	for _, l := range doc.Links {
		if l.Target == "" || !utf8.ValidString(l.Target) || !utf8.ValidString(l.Text) {
			t.Errorf("malformed link %+v", l)
		}
	}
	if _, err := json.Marshal(doc.Metadata); err != nil {
		t.Errorf("metadata is not JSON: %v", err)
	}
}

func TestTitle(t *testing.T) {
	for source, want := range map[string]string{
		"---\ntitle: Front\n---\n# Heading":    "Front",
		"---\nTitle: 1984\n---\n# Heading":     "1984",
		"---\ntitle: ''\n---\n# Heading":       "Heading",
		"---\ntitle: Untitled\n---\n# Heading": "Heading",
		"## Contents\n# Top\n## Second":        "Top",
		"# Overview\n## Parts":                 "Overview",
		"# anole\n# Why\n# Install":            "anole",
		"\n## Opening\n### Next":               "Opening",
		"\n## Opening\n## Next":                "",
		"## Log\n- baked":                      "",
		"## 1. Notes:\n### Nine":               "",
		"# Log\n# Tasks":                       "",
		"# Monday\n# Tuesday":                  "",
		"# {{title}}":                          "",
		"Some prose.\n## Install":              "",
	} {
		if got := loadOne(t, "name.md", source).Title; got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestBlankFileHasNoDocuments(t *testing.T) {
	for _, source := range []string{"", " \r\n\t\n", "\uFEFF", "\xff\xfe\n\x00"} {
		docs, err := Loader().Load(nil, sdk.File{Name: "a.md", Data: []byte(source)})
		if docs != nil || err != nil {
			t.Errorf("%q: got %v, %v", source, docs, err)
		}
	}
}

func TestUndecodableFileIsRefused(t *testing.T) {
	docs, err := Loader().Load(nil, sdk.File{Name: "a.md", Data: []byte(`{\rtf1 cafe}`)})
	if e, ok := errors.AsType[*sdk.Error](err); docs != nil || !ok || e.Code != sdk.Unsupported {
		t.Errorf("got %v, %v", docs, err)
	}
}

func TestLimitsLoseNoText(t *testing.T) {
	var links strings.Builder
	for i := range maxLinks + 1 {
		fmt.Fprintf(&links, "[a](%d)\n", i)
	}
	if doc := loadOne(t, "a.md", links.String()); len(doc.Links) != maxLinks || len(doc.Warnings) != 1 {
		t.Errorf("%d links, warnings %q", len(doc.Links), doc.Warnings)
	}
}

func TestNoHeadingReachesPastTheLimit(t *testing.T) {
	limit := maxBlocks
	t.Cleanup(func() { maxBlocks = limit })
	maxBlocks = testenv.Size(20_000, limit) // Even the smaller page is parsed in several pieces.

	for name, heading := range map[string]string{"a.md": "# a\n", "a.adoc": "= a\n"} {
		doc := loadOne(t, name, strings.Repeat(heading, maxBlocks+2))
		at := maxBlocks * len(heading)
		want := sdk.Block{Kind: sdk.BlockHeading, Range: sdk.Range{Start: at, End: at}, Level: 1}
		last := doc.Blocks[len(doc.Blocks)-1]
		if len(doc.Blocks) != maxBlocks+1 || last != want || len(doc.Warnings) != 1 {
			t.Errorf("%s: %d blocks, the last %+v, warnings %q", name, len(doc.Blocks), last, doc.Warnings)
		}
	}
}

func TestLongLogKeepsItsEntriesWhole(t *testing.T) {
	const entry = "10:00:00 failed\n  at main\n"
	doc := loadOne(t, "a.log", strings.Repeat(entry, maxBlocks+1))
	end := -1
	for _, block := range doc.Blocks {
		if block.Start != end+1 || block.Start%len(entry) != 0 || block.End-block.Start > 2*bytesPerEntry {
			t.Fatalf("after %d comes %+v", end, block)
		}
		end = block.End
	}
	if end != len(doc.Text)-1 || len(doc.Warnings) > 0 {
		t.Errorf("the entries end at %d of %d, warnings %q", end, len(doc.Text), doc.Warnings)
	}
}

// A parser that searched to the end of the text for each closing mark would not finish.
func TestNothingEverClosed(t *testing.T) {
	for _, opening := range []string{
		"[", "[[", "[a](", "[a](b (", "[a][", "[a](<", "<a ", "<!--\n", "<pre>\n", "{`\n", "import {\n\n", "- ",
	} {
		source := strings.Repeat(opening, 500_000/len(opening))
		if doc := loadOne(t, "a.mdx", source); doc.Text != source || doc.Links != nil {
			t.Errorf("%q: the text changed or has links", opening)
		}
	}
}

func TestNothingEverClosedBesideATag(t *testing.T) {
	for _, opening := range []string{"[", "[a](", "[a](b (", "<a ", "x <!--", "x <code>", "$a ", "*", "#", "{ "} {
		source := "#tag " + strings.Repeat(opening, 500_000/len(opening))
		if got := fmt.Sprint(loadOne(t, "a.md", source).Metadata); got != "map[tags:[tag]]" {
			t.Errorf("%q: got %.80s", opening, got)
		}
	}
}

func TestAnyMixOfMarkupKeepsTheContract(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n", "\n\n", " ", "  ", "    ", "\t", "é", "word", "\uFEFF", "\u00A0", "\\", "&amp;",
		"# ", "#", "#tag", "===", "---", "-", "- ", "1. ", "> ", ">", "```", "~~~", "`", "*", "_", "|", "a|b\n-|-",
		"[", "]", "[[", "]]", "![", "](x)", "[a]: x", "[^1]: x", "[a]", "<", "<a href='x'>", "<a\nhref='x'>", "<code>",
		"<!--", "-->", "<pre>", "</pre>", "<table>", "</table>", "<h1>", "</h1>",
		"$$", "$", "%%", "{`", "`}", "import ",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		var source strings.Builder
		// Some pages are padded, so that a piece ends within the markup.
		if i%50 == 0 {
			source.WriteString("> " + strings.Repeat("x", maxPieceBytes-random.IntN(50)))
		}
		for range 1 + random.IntN(25) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		source.WriteString([]string{"x", "x\n", "\n>"}[random.IntN(3)])
		loadOne(t, []string{"a.md", "a.mdx"}[random.IntN(2)], source.String())
	}
}

func FuzzLoad(f *testing.F) {
	for _, c := range blockCases {
		f.Add(c.file, []byte(backticks(c.source)))
	}
	for source := range linkCases {
		f.Add("a.md", []byte("# "+backticks(source)))
	}
	for source := range tagCases {
		f.Add("a.md", []byte(backticks(source)))
	}
	for header := range frontMatterCases {
		f.Add("a.mdx", []byte(header+"\nBody"))
	}
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		docs, _ := Loader().Load(nil, sdk.File{Name: name, Data: data})
		for _, doc := range docs {
			checkDocument(t, doc, data)
		}
	})
}
