package office

import (
	"slices"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
)

func TestTitleIsTheDocumentsOwn(t *testing.T) {
	withProperty := func(kind, title string) []string {
		relations := []string{"_rels/.rels", related("core-properties", "c.xml")}
		properties := []string{"c.xml", "<c><title>" + title + "</title></c>"}
		return slices.Concat(samples[kind], relations, properties)
	}
	openingWith := func(title string) []string {
		parts := slices.Clone(samples["pptx"])
		parts[slices.Index(parts, "ppt/b.xml")+1] = "<sld><spTree>" + shape("title", title) + "</spTree></sld>"
		return parts
	}
	odt := func(body string) []string {
		return []string{"content.xml", "<d><body><text>" + body + "</text></body></d>"}
	}
	const sections = `<h outline-level="1">Costs</h><h outline-level="1">Risks</h>`

	for name, c := range map[string]struct {
		parts []string
		want  string
	}{
		"a sheet's name":          {samples["xlsx"], ""},
		"a workbook's property":   {withProperty("xlsx", "Budget"), "Budget"},
		"the first slide":         {samples["pptx"], "Welcome"},
		"a made-up property":      {withProperty("pptx", "Slide 1"), "Welcome"},
		"an agenda":               {openingWith("Agenda"), ""},
		"the second slide":        {openingWith(""), ""},
		"a file's name":           {withProperty("docx", "draft.doc"), "Terms"},
		"a section among several": {odt(sections), ""},
		"the style Title":         {odt(`<p style-name="Title">Bridge</p>` + sections), "Bridge"},
		"a book's property":       {samples["epub"], "Book"},
	} {
		d, err := loadtest.Try(t, loader, "a.docx", loadtest.Zip(c.parts...))
		if err != nil || d.Title != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, d.Title, err, c.want)
		}
	}
}
