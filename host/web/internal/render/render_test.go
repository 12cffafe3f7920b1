package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// excerptOf returns all of a text as one chunk. A name that ends in .csv gives it rows.
func excerptOf(name, contentType, text string) *host.Excerpt {
	all := sdk.Range{End: len(text)}
	chunk := corpus.Chunk{Range: all, Place: corpus.Place{Lines: [2]int{1, 1 + strings.Count(text, "\n")}}}
	if strings.HasSuffix(name, ".csv") {
		chunk.Rows = chunk.Lines
	}
	return &host.Excerpt{
		Document: host.Document{DocID: name, ContentType: contentType},
		Chunks:   []corpus.Chunk{chunk}, Text: text, Shown: all,
	}
}

// sketch writes nodes as in p(a strong(word)), with any number after the tag.
func sketch(nodes []*Node) string {
	var text strings.Builder
	for _, node := range nodes {
		text.WriteString(node.Text)
		if node.Tag == "" {
			continue
		}
		text.WriteString(node.Tag)
		if node.Number > 0 {
			fmt.Fprint(&text, "#", node.Number)
		}
		text.WriteString("(" + sketch(node.Children) + ")")
	}
	return text.String()
}

func TestEachKindOfTextIsLaidOut(t *testing.T) {
	cases := []struct{ name, contentType, text, want string }{
		{"a.md", "text", `a \* &lt; *b* <i>`, "p(a * < em(b) span(<i>))"},
		{"a.md", "text", "[[Page|label]] [[1]](b.md)", "p(a(label) a([1]))"},
		{"a.md", "text", "- [x] `a  b` www.a.org ![](b.png)", "ul(li(p(☒ code(a  b) a(www.a.org) img(picture))))"},
		{"a.md", "text", "| a |\n|-|\n| `b\\|c` | d |", "table(tr(th(a))tr(td(code(b|c))td(d)))"},
		{"a.md", "text", "3. a\n3. b", "ol(li#3(p(a))li#4(p(b)))"},
		{"a.md", "text", "a\n\n***\n\nb", "p(a)hr()p(b)"},
		{"a.md", "text", "a[^1] b[^2]\n\n[^1]: Ibid.\n[^x]: c", "p(asup(1) b[^2])div(p(sup(1) Ibid.))div(p(sup(x) c))"},
		{"a.eml", "email", "+ 5\n* a\n1) b\n~~~ c\n``` d", "p(+ 5br()* abr()1) bbr()~~~ cbr()``` d)"},
		{"a.html", "html", "- a\n  - b\n\n```\n# c\n```", "ul(li(p(a)ul(li(p(b)))))pre(div(# c\n))"},
		{"a.txt", "text", "# *a*\n\nb", "div(div(# *a*)div()div(b))"},
		{"a.go", "code", "a\n\nb", "div(div#1(a)div#2()div#3(b))"},
		{"a.docx", "docx", "2 *3* 5~10 or 20~30 ~~four~~\nnext", "p(2 *3* 5~10 or 20~30 del(four)br()next)"},
		{"a.docx", "docx", "3. a\n7. b", "ol(li#3(p(a))li#7(p(b)))"},
		{"a.docx", "docx", "| Name | Lind \\| Ek |\n| Town | |", "table(tr(td(Name)td(Lind | Ek))tr(td(Town)td()))"},
		{"a.csv", "csv", "a | b\n1 | 2", "table(tr#1(td(a)td(b))tr#2(td(1)td(2)))"},
		{
			"a.csv", "csv", "Sum | Sum: net | Sum\nSum: 1 | Sum: 3 | x\nTotal | Sum: 4",
			"table(tr#1(th()th(Sum)th(Sum: net)th(Sum))tr#2(td()td(1)td()td(3 | x))tr#3(td(Total)td(4)td()td()))",
		},
	}
	for _, c := range cases {
		got := sketch(Excerpt(excerptOf(c.name, c.contentType, c.text), nil))
		if got != c.want {
			t.Errorf("%s with %q:\n got %s\nwant %s", c.name, c.text, got, c.want)
		}
	}
}

func TestDeepNestingIsFlattened(t *testing.T) {
	got := sketch(Excerpt(excerptOf("a.md", "text", strings.Repeat("> ", 1000)+"deep"), nil))
	if strings.Count(got, "blockquote") != maxDepth || !strings.Contains(got, "deep") {
		t.Errorf("got %s", got)
	}
}

// TestNoWordIsLost cuts random markup in two, as "Show later text" does, and looks for each word in the halves.
func TestNoWordIsLost(t *testing.T) {
	shapes := []string{
		"W ", "W\n", "\n", "# W\n", "- W\n", "  1. W\n", "> W\n", "    W\n", "**W** ", "~~W~~ ", "`W` ", "é W ",
		"\n```\nW\n```\n", "[W](a.md) ", "[[W]] ", "![W](a.png) ", "\n<div>W</div>\n\n", "<!-- W --> ", "\n---\n",
		"\n\n| W | W |\n|---|---|\n| W | W |\n\n", "\n\n| W | W |\n\n", "\nA | B\nA: W | B: W\n", "C: W | W\n",
		"[^W] ", "\n[^W]: W\n", "+ W\n",
	}
	kinds := [][2]string{{"a.md", "text"}, {"a.txt", "text"}, {"a.go", "code"}, {"a.pdf", "pdf"}, {"a.csv", "csv"}}
	word := regexp.MustCompile(`w\d+x`)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(shapes), 1, 30).Draw(t, "shapes"), "")
		for n := range strings.Count(text, "W") {
			text = strings.Replace(text, "W", fmt.Sprintf("w%dx", n), 1)
		}
		bounds := append(word.FindAllStringIndex(text, -1), []int{0, 0})
		cut := rapid.SampledFrom(bounds).Draw(t, "cut")[0]
		match := rapid.SampledFrom(bounds).Draw(t, "match")
		kind := rapid.SampledFrom(kinds).Draw(t, "kind")

		var shown string
		for _, half := range []sdk.Range{{End: cut}, {Start: cut, End: len(text)}} {
			excerpt := excerptOf(kind[0], kind[1], text)
			excerpt.Shown = half
			excerpt.Passage = sdk.Range{Start: match[0], End: len(text)}
			shown += sketch(Excerpt(excerpt, []sdk.Range{{Start: match[0], End: match[1]}}))
		}
		found := word.FindAllString(shown, -1)
		for _, want := range word.FindAllString(text, -1) {
			if !slices.Contains(found, want) {
				t.Fatalf("%s of %q is not in %s", want, text, shown)
			}
		}
	})
}
