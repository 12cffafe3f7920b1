package host_test

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"fmt"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A topic is a heading with its paragraphs. Each format writes it as its own unit: a section, a page, a slide or a
// sheet.
type topic struct {
	heading    string
	paragraphs []string
}

// formats write the same topics as a file of each stock format, by its extension.
var formats = map[string]func([]topic) string{
	"md":  func(all []topic) string { return "---\nkind: note\n---\n" + render(all, "## %s\n\n", "%s\n\n", "") },
	"txt": func(all []topic) string { return render(all, "%s\r\n\r\n", "%s\r\n", "\r\n\r\n") },
	"rst": func(all []topic) string { return render(all, "%s\n====================\n\n", "%s\n\n", "") },
	"go": func(all []topic) string {
		return "package a\n\n" + render(all, "func %s() {\n", "\tsay(%q)\n", "}\n\n")
	},
	"csv": func(all []topic) string { return "name,text\n" + render(all, "%s,\n", "row,%q\n", "") },
	"html": func(all []topic) string {
		return "<body>" + render(all, "<h2 id=%[1]q>%[1]s</h2>", "<p>%s</p>", "") + "</body>"
	},
	"htm":   func(all []topic) string { return render(all, "<h2>%s</h2>\n", "<p>%s</p>\n", "") },
	"json":  func(all []topic) string { return "{" + render(all, "%q:[", "%q,", `"end"],`) + `"last":1}` },
	"jsonl": func(all []topic) string { return render(all, `{"name":%q}`+"\n", `{"text":%q}`+"\n", "") },
	"yaml":  func(all []topic) string { return render(all, "%s:\n", "  - %s\n", "") },
	"toml":  func(all []topic) string { return render(all, "[%s]\ntexts = [\n", "  %q,\n", "]\n") },
	"xml": func(all []topic) string {
		return "<a>\n" + render(all, "<t name=%q>\n", "<p>%s</p>\n", "</t>\n") + "</a>"
	},
	"ipynb": func(all []topic) string {
		cells := render(all, `{"cell_type":"markdown","source":["## %s\n\n"`, `,"%s\n\n"`, "]},")
		return `{"nbformat":4,"cells":[` + strings.TrimSuffix(cells, ",") + "]}"
	},
	"docx": func(all []topic) string {
		const heading = `<p><pPr><outlineLvl val="0"/></pPr><r><t>%s</t></r></p>`
		body := render(all, heading, "<p><r><t>%s</t></r></p>", "")
		return zipped(map[string]string{"word/document.xml": "<document><body>" + body + "</body></document>"})
	},
	"odt": func(all []topic) string {
		body := render(all, `<h outline-level="1">%s</h>`, "<p>%s</p>", "")
		return zipped(map[string]string{"content.xml": "<d><body><text>" + body + "</text></body></d>"})
	},
	"pptx": func(all []topic) string {
		const line = "<p><r><t>%s</t></r></p>"
		parts := partsOf(all, "ppt/%s.xml", "<sld><spTree><sp><txBody>"+line, line, "</txBody></sp></spTree></sld>")
		slides := each(all, `<sldId r:id=%q/>`)
		parts["ppt/presentation.xml"] = "<presentation><sldIdLst>" + slides + "</sldIdLst></presentation>"
		parts["ppt/_rels/presentation.xml.rels"] = relationships(all, "slide")
		return zipped(parts)
	},
	"xlsx": func(all []topic) string {
		const row = `<row><c t="str"><v>cell</v></c><c t="str"><v>%s</v></c></row>`
		parts := partsOf(all, "xl/%s.xml", "<w>"+row, row, "</w>")
		parts["xl/workbook.xml"] = "<workbook>" + each(all, `<sheet name="Q #%[1]s" r:id=%[1]q/>`) + "</workbook>"
		parts["xl/_rels/workbook.xml.rels"] = relationships(all, "worksheet")
		return zipped(parts)
	},
	"epub": func(all []topic) string {
		parts := partsOf(all, "%s.xhtml", "<h1>%s</h1>", "<p>%s</p>", "")
		parts["META-INF/container.xml"] = `<c><rootfile full-path="p.opf"/></c>`
		items := each(all, `<item id=%[1]q href="%[1]s.xhtml" media-type="application/xhtml+xml"/>`)
		spine := each(all, "<itemref idref=%q/>")
		parts["p.opf"] = "<p><manifest>" + items + "</manifest><spine>" + spine + "</spine></p>"
		return zipped(parts)
	},
	"pdf": pdfOf,
}

// render writes each topic's heading and paragraphs by their patterns, and then the ending.
func render(all []topic, heading, paragraph, ending string) string {
	var out strings.Builder
	for _, t := range all {
		fmt.Fprintf(&out, heading, t.heading)
		for _, p := range t.paragraphs {
			fmt.Fprintf(&out, paragraph, p)
		}
		out.WriteString(ending)
	}
	return out.String()
}

// each writes only the headings.
func each(all []topic, pattern string) (text string) {
	for _, t := range all {
		text += fmt.Sprintf(pattern, t.heading)
	}
	return text
}

// partsOf renders each topic as a file of its own.
func partsOf(all []topic, name, heading, paragraph, ending string) map[string]string {
	parts := map[string]string{}
	for _, t := range all {
		parts[fmt.Sprintf(name, t.heading)] = render([]topic{t}, heading, paragraph, ending)
	}
	return parts
}

func relationships(all []topic, kind string) string {
	entries := each(all, `<Relationship Id=%[1]q Type="x/`+kind+`" Target="%[1]s.xml"/>`)
	return "<Relationships>" + entries + "</Relationships>"
}

func zipped(parts map[string]string) string {
	var members []string
	for name, content := range parts {
		members = append(members, name, content)
	}
	return zipOf(members...)
}

// pdfOf gives each topic a page.
func pdfOf(all []topic) string {
	var kids, objects string
	for i, t := range all {
		content := "BT /F 4 Tf 5 TL 20 800 Td\n"
		for line := range slices.Chunk(strings.Fields(render([]topic{t}, "%s ", "%s ", "")), 20) {
			content += "(" + strings.Join(line, " ") + ") '\n"
		}
		content += "ET"
		page := 10 * (i + 1)
		kids += fmt.Sprintf("%d 0 R ", page)
		objects += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/Contents %d 0 R>> endobj\n", page, page+1)
		objects += fmt.Sprintf("%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", page+1, len(content), content)
	}
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 595 842]
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
%strailer <</Root 1 0 R>>`, len(all), kids, objects)
}

// sections is a page whose sections are each long enough to be a chunk.
func sections(words ...string) string {
	var page strings.Builder
	for _, word := range words {
		fmt.Fprintf(&page, "## About %s\n\n%s\n\n", word, strings.Repeat("The "+word+" grows here. ", 20))
	}
	return page.String()
}

// manyNotes returns short notes in the folder d.
func manyNotes(n int) map[string]string {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("d/%04d.md", i)] = fmt.Sprint("note number", i)
	}
	return files
}

// zipOf takes pairs of a name and a content.
func zipOf(members ...string) string {
	var out strings.Builder
	w := zip.NewWriter(&out)
	for member := range slices.Chunk(members, 2) {
		f, _ := w.Create(member[0]) // A builder cannot fail.
		_, _ = io.WriteString(f, member[1])
	}
	_ = w.Close()
	return out.String()
}

// tarOf takes pairs of a name and a content.
func tarOf(t *testing.T, members ...string) string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for member := range slices.Chunk(members, 2) {
		must(t, w.WriteHeader(&tar.Header{Name: member[0], Size: int64(len(member[1]))}))
		_, err := io.WriteString(w, member[1])
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}

func gzipped(t *testing.T, data string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, data)
	must(t, err)
	must(t, w.Close())
	return out.String()
}

// picture returns a PNG file that no other seed gives.
func picture(seed uint64) string {
	img := image.NewGray(image.Rect(0, 0, 16, 16))
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range img.Pix {
		img.Pix[i] = uint8(random.Uint32())
	}
	var file strings.Builder
	_ = png.Encode(&file, img) // A builder cannot fail.
	return file.String()
}

// privateKey has the form of a key, and is none.
var privateKey = "-----BEGIN PRIVATE KEY-----\n" + strings.Repeat("A", 64) + "\n-----END PRIVATE KEY-----\n"
