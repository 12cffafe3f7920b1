package office

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
)

// bookOf packs a book with a spine of ids, which may name the items chapter, nav, scan and picture.
func bookOf(spine, metadata, chapter string) string {
	var references strings.Builder
	for id := range strings.FieldsSeq(spine) {
		references.WriteString(`<itemref idref="` + id + `"/>`)
	}
	return loadtest.Zip(
		"META-INF/container.xml", `<c><rootfile full-path="book.opf"/></c>`,
		"book.opf", `<p><metadata>`+metadata+`</metadata><manifest>
			<item id="chapter" href="text/one.xhtml" media-type="application/xhtml+xml"/>
			<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>
			<item id="scan" href="scan.pdf" media-type="application/pdf"/>
			<item id="picture" href="one.png" media-type="image/png" fallback="chapter"/>
			</manifest><spine>`+references.String()+`</spine></p>`,
		"text/one.xhtml", `<html><head><link rel="stylesheet" href="../book.css"/></head>`+
			`<body>`+chapter+`</body></html>`,
		"nav.xhtml", `<html><body><p>Preface</p><nav><ol><li>Dawn</li></ol></nav></body></html>`,
		"book.css", `.x1 { vertical-align: super } span.x2 { text-decoration: line-through }`,
	)
}

func TestABooksStylesAndNotes(t *testing.T) {
	chapter := `<p>10<span class="x1">6</span> <span class="x2">no</span><del/> ` +
		`£45<a epub:type="noteref" href="#n">2</a></p>`
	loadtest.Want(t, Loaders()[1], "a.epub", bookOf("chapter", "", chapter), "10⁶ ~~no~~ £45[^2]")
}

func TestABooksContentsAreKeptOnlyIfItHasNothingElse(t *testing.T) {
	loadtest.Want(t, Loaders()[1], "a.epub", bookOf("nav chapter", "", "Words"), "Preface\n\nWords")
	for _, spine := range []string{"nav", "chapter", "nav chapter"} {
		loadtest.Want(t, Loaders()[1], "a.epub", bookOf(spine, "", ""), "Preface\n\n1. Dawn")
	}
}

func TestAChapterOfAnotherType(t *testing.T) {
	d := loadtest.Want(t, Loaders()[1], "a.epub", bookOf("scan picture", "", "Words"), "Words")
	if len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], "scan.pdf") {
		t.Error(d.Warnings)
	}
}

func TestABookIsDatedByItsPublication(t *testing.T) {
	for metadata, want := range map[string]any{
		`<dc:date>1851-10-18</dc:date>`: "1851-10-18",
		`<dc:date opf:event="conversion">2020</dc:date><dc:date opf:event="publication">1851</dc:date>`: "1851",
		`<dc:date>0101-01-01T00:00:00+00:00</dc:date>`:                                                  nil,
	} {
		d := loadtest.Want(t, Loaders()[1], "a.epub", bookOf("chapter", metadata, "Words"), "Words")
		if d.Metadata["date"] != want {
			t.Errorf("%s: %v", metadata, d.Metadata)
		}
	}
}
