package host_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/sdk"
)

// editor drops a draft, chokes on poison, and puts two lines with the file's name before any other text.
func editor() sdk.Transformer {
	transform := func(_ sdk.Settings, doc sdk.Document) (sdk.Change, error) {
		if strings.Contains(doc.Text, "poison") {
			return sdk.Change{}, errors.New("it choked")
		}
		banner := sdk.Edit{Text: "From " + doc.Name + "\n\n"}
		return sdk.Change{Drop: strings.Contains(doc.Text, "draft"), Edits: []sdk.Edit{banner}}, nil
	}
	return sdk.Transformer{Info: sdk.Info{Name: "editor"}, Transform: transform}
}

func TestTransformersRunInOrderOnTheirFiles(t *testing.T) {
	k := newKB(t, map[string]string{
		"a.md": "oak\nelm\n", "b.txt": "oak", "draft.md": "oak draft", "bad.md": "oak poison",
		"a.pack": zipOf("bad.md", "oak poison", "good.txt", "oak"),
	})
	reply := k.ingest(settings{
		"embedder.plugin": "hash", "transformers": "editor,redact", "transformers.editor.match": "*.md",
		"transformers.redact.patterns": `F[a-z]{2,3}\b`,
	}, ".")
	if got := reasons(reply.Errors); len(reply.Errors) != 2 || !strings.Contains(got, "a.pack#bad.md: transformer") {
		t.Errorf("the errors are %s", got)
	}
	if got := reasons(reply.Skipped); got != "draft.md: left out by a transformer\n" {
		t.Errorf("skipped were %s", got)
	}
	k.finds("oak", "a.md", "a.pack#good.txt", "b.txt")
	hit := k.search(host.SearchRequest{Query: "elm"}).Results[0]
	if hit.Text != "[redacted] a.md\n\noak\nelm" || hit.Citation != "a.md:1-2" {
		t.Errorf("%s is %q", hit.Citation, hit.Text)
	}
	wantCode(t, k.tryIngest(settings{"transformers.redact.patterns": "("}), "INVALID_ARGUMENT")
}

func TestAddingATransformerErasesTheEarlierText(t *testing.T) {
	const secret = "zq7xk9"
	page := "---\nowner: " + secret + "\n---\n# Key " + secret + "\n\noak " + secret + " grows\n\n" +
		sections("elm", "yew")
	k := newKB(t, map[string]string{
		"here/a.md": page, "here/edited.md": "oak " + secret, "here/broken.book": "one:oak " + secret,
		"away/a.md": "oak " + secret, "here/bad.md": "poison " + secret,
	})
	k.ingest(hashed, "here", "away")
	k.must(k.AddText(t.Context(), host.TextRequest{DocID: "added", Text: "oak " + secret}))
	k.write("here/edited.md", "oak")
	k.write("here/broken.book", "panic:")
	k.remove("away")
	k.sync()

	check := func(when string) {
		k.finds(secret)
		k.finds("oak", "added", "away/a.md", "here/a.md", "here/broken.book#one", "here/edited.md")
		hit := k.search(host.SearchRequest{Query: "oak grows", Mode: "fulltext"}).Results[0]
		if hit.Citation != "here/a.md:4-10" || hit.Document.Title != "Key [redacted]" ||
			hit.Metadata["owner"] != "[redacted]" {
			t.Errorf("%s: %+v", when, hit)
		}
		if k.isOnDisk(secret) {
			t.Errorf("%s, the secret is on the disk", when)
		}
	}
	k.ingest(settings{
		"transformers":                 "redact,editor",
		"transformers.redact.patterns": `zq\dxk\d`,
		"transformers.editor.match":    "bad.md",
	})
	check("after the change of settings")
	k.sync()
	check("after a sync")
	k.rebuild()
	check("after a rebuild")
}

func TestAnExpanderFindsTheOtherName(t *testing.T) {
	k := newKB(t, map[string]string{
		"leave.md": "Paid time off is thirty days.",
		"short.md": "Book PTO in the portal.",
		"other.md": "Oaks grow slowly.",
	})
	k.ingest(hashed, ".")
	k.finds("PTO", "short.md")
	k.ingest(settings{"expander.plugin": "glossary", "expander.terms": "PTO = paid time off"})
	for _, mode := range []string{"fulltext", "vector", "hybrid"} {
		reply := k.search(host.SearchRequest{Query: "PTO", Mode: mode, MinScore: 0.3})
		if len(reply.Results) != 2 || len(reply.Expansions) != 1 || reply.Expansions[0] != "paid time off" {
			t.Errorf("%s: %+v", mode, reply)
		}
	}
	hit := k.search(host.SearchRequest{Query: "how many days of PTO", Brief: true}).Results[0]
	if !strings.Contains(hit.Snippet, "**Paid") {
		t.Errorf("%+v", hit)
	}
	k.ingest(settings{"expander.plugin": "none"})
	k.finds("PTO", "short.md")
}
