package text

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/sdk"
)

// backticks lets a raw string hold them, written as acute accents.
func backticks(s string) string { return strings.ReplaceAll(s, "´", "`") }

// outline gives each block as its lines in the file and what it is.
func outline(doc sdk.Document) string {
	lineOf := func(offset int) int { return doc.Marks[0].Line + strings.Count(doc.Text[:offset], "\n") }
	var parts []string
	for _, b := range doc.Blocks {
		what := string(b.Kind)
		if b.Kind == sdk.BlockHeading {
			what = strings.Repeat("#", b.Level) + " " + b.Title
		}
		parts = append(parts, fmt.Sprintf("%d-%d %s", lineOf(b.Start), lineOf(b.End), what))
	}
	return strings.Join(parts, "; ")
}

var blockCases = []struct{ name, file, source, want string }{
	{"ATX", "a.md", "# One\ntext\n  ## Two ##\n###\u00A0Three", "1-1 # One; 3-3 ## Two; 4-4 ### Three"},
	{"not headings", "a.md", "#tag\n####### seven\n#\n\n    # indented\n\n> # quoted\n\n- # item\n\\# escaped", ""},
	{"setext", "a.md", "One\n===\n\nTwo\nlines\n--", "1-2 # One; 4-6 ## Two lines"},
	{"rules", "a.md", "text\n\n---\n- item\n---\na\nb\nc\n---\n* * *\n</div>\n---", ""},
	{"HTML heading", "a.md", `<h1 align="center">Logo <b>x</b></h1>`, "1-1 # Logo x"},
	{"fence", "a.md", "´´´sh\n# comment\n´´´\n# Real", "1-3 code; 4-4 # Real"},
	{"fence in a fence", "a.md", "´´´´\n´´´\n# no\n´´´\n´´´´\n~~~\n´´´\n    ~~~\n~~~", "1-5 code; 6-9 code"},
	{"inline triple backticks", "a.md", "´´´code´´´\n# Real", "2-2 # Real"},
	{"fence never closed", "a.md", "´´´\n# no\n", "1-2 code"},
	{
		"fence in a list", "a.md",
		"1. a\n   - b\n\n     ´´´\n     # no\n\n     ´´´\n- ´´´\n  # no\n  ´´´",
		"4-7 code; 8-10 code",
	},
	{"fence ends with its item", "a.md", "- a\n  ´´´\n  code\n# Real", "2-3 code; 4-4 # Real"},
	{"fence in a quote", "a.md", "> ´´´\n> > # no\n\n# Real", "1-2 code; 4-4 # Real"},
	{"fence in an admonition", "a.md", "!!! note\n\n    ´´´\n    x\n    ´´´\n# Real", "3-5 code; 6-6 # Real"},
	{
		"table", "a.md",
		"Ports:\n| a | b |\n|:--|--:|\n| 1 | 2 |\n\nc | d\n-- | --\n# A | B",
		"2-4 table; 6-7 table; 8-8 # A | B",
	},
	{"comment", "a.md", "<!--\n# no\n\n-->\n# Real\n<!-- open\n# Also", "5-5 # Real; 7-7 # Also"},
	{
		"raw HTML", "a.md",
		"<pre>\n# no\n</pre>\n<table>\n</table>\n<preview>\n# Real\n</pre>",
		"1-3 code; 4-5 table; 7-7 # Real",
	},
	{"formula", "a.md", "$$\nx\n=\ny\n$$\n\n$$\n\n# Real\n$$", "1-5 code; 9-9 # Real"},
	{"joined files", "a.md", "text\n\uFEFF# Next", "2-2 # Next"},
	{"lines after front matter", "A.MD", "---\r\na: 1\r\n---\r\n\r\n# One\r\n", "5-5 # One"},
	{"MDX modules", "a.mdx", "import X from 'x'\nexport const y = ´\n\n# no\n´\n\n# Real", "1-5 code; 7-7 # Real"},
	{"MDX module never closed", "a.mdx", "export const y = {\n\n# Real", "1-1 code; 3-3 # Real"},
	{
		"JSX", "a.mdx",
		"<Tabs>\n    ## Real\n    <Code text={´\n# no\n´} />\n{/*\n# no\n*/}\n</Tabs>\n---",
		"2-2 ## Real; 3-5 code",
	},
	{"prose that starts with import", "a.md", "import duties\n===", "1-2 # import duties"},
	{"fence right under an admonition", "a.md", "!!! note\n    ´´´\n    # no\n    ´´´\n# Real", "2-4 code; 5-5 # Real"},
	{"comment in indented code", "a.md", "    <!--\n\n# Real\n\n    -->", "3-3 # Real"},
	{"quoted table", "a.md", "> a | b\n> -|-\n> 1 | 2\n\n# Real", "1-3 table; 5-5 # Real"},
	{"plain text", "a.txt", "# not Markdown", ""},
}

func TestBlocks(t *testing.T) {
	for _, c := range blockCases {
		if got := outline(loadOne(t, c.file, backticks(c.source))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestHeadingTitles(t *testing.T) {
	for source, want := range map[string]string{
		"**Bold**, _thin_ and ~~gone~~":         "Bold, thin and gone",
		"The ´a_b *c*´ and ´´x´y´´ flags":       "The a_b *c* and x`y flags",
		"max_conn_count, about_* and 2*3*4":     "max_conn_count, about_* and 2*3*4",
		"C#":                                    "C#",
		`\*stars\* in C:\Users`:                 `*stars* in C:\Users`,
		"[Keys](keys.md) and [[Vault|safe]]":    "Keys and safe",
		"[1.2.0] - [unknown]":                   "1.2.0 - [unknown]",
		"anole [![build](b.svg)](ci)":           "anole",
		"![anole](logo.svg)":                    "anole",
		`<a id="x"></a>List<T> <code>y</code>`:  "List<T> y",
		"Q&amp;A &#x2013; R&D &unknown; &#233;": "Q&A – R&D &unknown; é",
		"Keys {#rotate}":                        "Keys",
		"GET /parcels/{id}":                     "GET /parcels/{id}",
		strings.Repeat("é", 5000):               strings.Repeat("é", maxTitle),
	} {
		if got := loadOne(t, "a.md", "# "+backticks(source)+"\n\n[1.2.0]: v1").Title; got != want {
			t.Errorf("%.50q: got %q, want %q", source, got, want)
		}
	}
}

var linkCases = map[string][]string{
	`[a *b*](x.md "title") [c](<y z.md>) [d](w_(1).md)`: {"url x.md a b", "url y z.md c", "url w_(1).md d"},
	"[two\nlines](x) and [two lines](x)":                {"url x two lines"},
	"[![alt](i.png)](page)":                             {"image i.png alt", "url page alt"},
	"[a][Ref] [ref][] [REF] [no]\n\n[ref]: x 'title'":   {"url x a", "url x ref", "url x REF"},
	"[[Page#Part|text]] ![[pic.png]] ![[Note]]": {
		"wiki Page#Part text", "image pic.png pic.png", "wiki Note Note",
	},
	"a | b\n-|-\n[[Page\\|text]] | [[1]](x)": {"wiki Page text", "url x [1]"},
	"<https://example.com/?a=1&amp;b=2>": {
		"url https://example.com/?a=1&b=2 https://example.com/?a=1&b=2",
	},
	`<a href="x">y</a> <img alt='z' src="i.png">`:     {"url x y", "image i.png z"},
	"!!! note\n\n    See [a](x).":                     {"url x a"},
	"Fact[^1]\n\n[^1]: [a](x)":                        {"url x a"},
	"[a][b] <xref:c>\n\n[b]:\n  x":                    {"url x a"},
	"´[a](x)´ \\[b](x) [c] (x)\n´´´\n[d](x)\n´´´":     nil,
	"![](data:image/png;base64,AAAA) [^1]\n\n[^1]: x": nil,
}

func TestLinks(t *testing.T) {
	for source, want := range linkCases {
		var got []string
		for _, l := range loadOne(t, "a.md", backticks(source)).Links {
			got = append(got, fmt.Sprint(l.Kind, " ", l.Target, " ", l.Text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestALongPageIsReadLikeItsParts(t *testing.T) {
	code := "```\n" + strings.Repeat("# no\n\n", maxPieceBytes/4) + "```\n"
	table := "a | b\n-|-\n" + strings.Repeat("1 | 2\n", maxPieceBytes/4)
	list := strings.Repeat("- item\n", maxPieceBytes/4)
	part := "# Real\n" + code + table + "\n" + list + "\n"
	one := loadOne(t, "a.md", part)
	if len(one.Blocks) != 3 || one.Text[one.Blocks[1].Start:one.Blocks[2].End+1] != code+table {
		t.Fatalf("got %s", outline(one))
	}

	doc := loadOne(t, "a.md", strings.Repeat(part, 3)+"[last]: x")
	if len(doc.Blocks) != 3*len(one.Blocks) {
		t.Fatalf("got %s", outline(doc))
	}
	for i, got := range doc.Blocks {
		want := one.Blocks[i%3]
		shift := i / 3 * len(part)
		if got.Kind != want.Kind || got.Start != want.Start+shift || got.End != want.End+shift {
			t.Errorf("block %d is %+v, want %+v moved by %d", i, got, want, shift)
		}
	}
}

func TestALinkFindsItsDefinitionInAnotherPiece(t *testing.T) {
	doc := loadOne(t, "a.md", "[first]\n\n"+strings.Repeat("Prose.\n\n", maxPieceBytes)+"[first]: x")
	want := []sdk.Link{{Kind: sdk.LinkURL, Target: "x", Text: "first"}}
	if !slices.Equal(doc.Links, want) {
		t.Errorf("got %v", doc.Links)
	}
}

func TestDeepNestingLeavesTheRestReadable(t *testing.T) {
	for _, marker := range []string{"> ", "+ ", "    "} {
		doc := loadOne(t, "a.md", strings.Repeat(marker, 100_000)+"deep\n\n# Real")
		if outline(doc) != "3-3 # Real" {
			t.Errorf("%q: got %q", marker, outline(doc))
		}
	}
}

func TestAListAfterTheDeepestOneIsStillAList(t *testing.T) {
	deepest := strings.Repeat("- ", maxOpenBlocks/2) + "a\n- b\n- c\n\ntext\n\n"
	doc := loadOne(t, "a.md", deepest+"- ```\n  code\n  ```\n\n# Real")
	if !strings.HasSuffix(outline(doc), "11-11 # Real") {
		t.Errorf("got %q", outline(doc))
	}
}

// A brace means nothing in Markdown, but an item that has one is parsed, and not passed over.
func TestPassingOverPlainItemsChangesNothing(t *testing.T) {
	plain := []string{"- a~", "* a~", "  - a~", "    - a~", "         - a~"}
	others := []string{
		"", "-", "- [a](b.md)", "- #tag", "# Title", "  ---", "===", "```", "  ```", "- a | b", "  -|-", "<!--", "-->",
		"- %%", "    #code", "> - a~", "[a]: c.md", "- [a]", "1. a", "a",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 2000 {
		length := 20
		if round == 0 {
			length = maxPieceBytes / 2
		}
		var source strings.Builder
		for range length {
			lines := plain
			if random.IntN(4) == 0 {
				lines = others
			}
			source.WriteString(lines[random.IntN(len(lines))] + "\n")
		}
		read := func(filler string) string {
			doc := loadOne(t, "a.md", strings.ReplaceAll(source.String(), "~", filler))
			return strings.ReplaceAll(fmt.Sprint(doc.Blocks, doc.Links, doc.Metadata), "{}", "()")
		}
		if got, want := read("()"), read("{}"); got != want {
			t.Fatalf("%.500q:\n got %.500s\nwant %.500s", source.String(), got, want)
		}
	}
}

func TestPlainItemsAreNotMadeIntoNodes(t *testing.T) {
	const items = 10_000
	file := sdk.File{Name: "a.md", Data: []byte(strings.Repeat("- an item\n  - a part\n", items/2))}
	if allocations := testing.AllocsPerRun(1, func() { _, _ = load(nil, file) }); allocations > items/10 {
		t.Errorf("%d items took %.0f allocations", items, allocations)
	}
}
