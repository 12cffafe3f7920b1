package host_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/anole/anole/host"
	"github.com/anole/anole/internal/testenv"
)

// savedOfficeFiles returns the files that testdata/office describes.
func savedOfficeFiles(t *testing.T) map[string]string {
	archive, err := zip.OpenReader("testdata/office/saved.zip")
	must(t, err)
	defer archive.Close()
	files := map[string]string{}
	for _, member := range archive.File {
		data, err := fs.ReadFile(archive, member.Name)
		must(t, err)
		files[member.Name] = string(data)
	}
	for _, name := range []string{"lease.fodt", "costs.fods", "talk.fodp"} {
		files[name] = testenv.Read(t, "testdata/office/"+name)
	}
	return files
}

func TestOldFormatsReadAsTheirModernTwins(t *testing.T) {
	k := newKB(t, savedOfficeFiles(t))
	k.ingest(hashed, ".")
	for _, c := range []struct {
		modern     string
		twins      []string
		has        string
		word, cite string
	}{
		{
			"lease.docx", []string{".doc", ".rtf", ".fodt"}, "~~four~~ two guests, and 10⁶ ml of H₂O.\n",
			"南向き", "#chunk=",
		},
		{"costs.xlsx", []string{".xls", ".ods", ".fods"}, "Jour: 1 March 2024 | Heure: 10:30", "Київ", "#倉庫:1-2"},
		{"talk.pptx", []string{".ppt", ".odp", ".fodp"}, "| Séjour | | 창문 두 개 |", "Запасной", "#page=4"},
	} {
		want := k.read(c.modern).Text
		if !strings.Contains(want, c.has) {
			t.Errorf("%s lacks %q:\n%s", c.modern, c.has, want)
		}
		for _, extension := range c.twins {
			twin := strings.TrimSuffix(c.modern, path.Ext(c.modern)) + extension
			if got := k.read(twin).Text; got != want {
				t.Errorf("%s reads as\n%s\n\nand %s as\n%s", twin, got, c.modern, want)
			}
			hits := k.search(host.SearchRequest{Query: c.word, Mode: "fulltext", Source: twin}).Results
			if len(hits) == 0 || !strings.HasPrefix(hits[0].Citation, twin+c.cite) {
				t.Errorf("%q in %s gives %+v, want the citation %s", c.word, twin, hits, c.cite)
			}
		}
	}
}

func TestTheStyleTitleGivesAnOldFileItsTitle(t *testing.T) {
	for _, name := range []string{"titled.doc", "titled.rtf"} {
		k := newKB(t, map[string]string{name: testenv.Read(t, "testdata/office/"+name)})
		k.ingest(keywordsOnly, ".")
		if got := k.onlyHit("walnut").Document.Title; got != "Garden rules" {
			t.Errorf("the title of %s is %q", name, got)
		}
	}
}

func TestOldFormatsAreReadUnderWrongNames(t *testing.T) {
	saved := savedOfficeFiles(t)
	k := newKB(t, map[string]string{
		"a.docx": saved["lease.doc"], "b.doc": saved["lease.docx"], "c.txt": saved["lease.rtf"],
		"d.xls": saved["lease.doc"], "e.doc": saved["lease.rtf"], "f.rtf": "Only text about Zürich",
		"g.xls": "town;size\nZürich;5\n", "h.doc": "<html><p>Zürich",
	})
	k.ingest(hashed, ".")
	k.finds("Zürich", "a.docx", "b.doc", "c.txt", "d.xls", "e.doc", "f.rtf", "g.xls", "h.doc")
}

func TestArchivesAndMailAreReadUnderWrongNames(t *testing.T) {
	archive := zipOf("a.md", "oak")
	k := newKB(t, map[string]string{
		"a.docx": archive,
		"b.pdf":  archive,
		"c.xls":  gzipped(t, tarOf(t, "a.md", "oak")),
		"d.txt":  tarOf(t, "a.md", "oak"),
		"e.eml":  tarOf(t, "a.md", "oak"),
		"f.eml":  messageOf("Hi", multipart("mixed", "\nSee it.", attached("a.doc", archive))),
		"g.doc":  mailboxOf(messageOf("Hi", "Content-Transfer-Encoding: base64\n\nZWxt")),
	})
	wantProblems(t, k.ingest(keywordsOnly, ".").Errors, nil)
	k.finds("oak", "a.docx#a.md", "b.pdf#a.md", "c.xls#a.md", "d.txt#a.md", "e.eml#a.md", "f.eml#a.doc#a.md")
	k.onlyHit("elm")
	k.expect(k.ingest(nil, "."), counts{unchanged: 8})

	k.write("a.docx", savedOfficeFiles(t)["lease.docx"])
	k.write("b.pdf", zipOf("a.md", "ash"))
	k.expect(k.ingest(nil, "."), counts{processed: 2, unchanged: 6})
	k.finds("oak", "c.xls#a.md", "d.txt#a.md", "e.eml#a.md", "f.eml#a.doc#a.md")
	k.finds("Zürich", "a.docx")
	k.finds("ash", "b.pdf#a.md")
}

func TestExportsUnderTheNamesOfOffice2003AreRead(t *testing.T) {
	const workbook = `<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
		<Worksheet ss:Name="Q1"><Table>
		<Row><Cell><Data>Town</Data></Cell><Cell><Data>Size</Data></Cell><Cell><Data>Day</Data></Cell></Row>
		<Row ss:Index="3"><Cell><Data>Bergen</Data></Cell>
		<Cell ss:Index="3"><Data ss:Type="DateTime">2024-03-01T00:00:00.000</Data></Cell></Row>
		</Table></Worksheet></Workbook>`
	const document = `<?xml version="1.0"?><w:wordDocument><w:body><wx:sect>
		<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Rent</w:t></w:r></w:p>
		<w:p><w:r><w:t>Due month</w:t></w:r><w:r><w:t>ly</w:t></w:r></w:p>
		<w:sectPr><w:hdr><w:p><w:r><w:t>Draft</w:t></w:r></w:p></w:hdr></w:sectPr></wx:sect></w:body></w:wordDocument>`
	page := "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9</p>"
	k := newKB(t, map[string]string{
		"a.xls": workbook,
		"b.doc": document,
		"c.doc": "MIME-Version: 1.0\n" + multipart("related", page),
		"d.xls": "<meta charset=utf-8><TABLE><tr><th>Town<th>Size<tr><td>Oslo<td>7</TABLE>",
	})
	wantProblems(t, k.ingest(keywordsOnly, ".").Errors, nil)
	for name, want := range map[string]string{
		"a.xls": "# Q1\n\nTown | Size | Day\nTown: Bergen | Day: 2024-03-01",
		"b.doc": "# Rent\n\nDue monthly\n\nDraft",
		"c.doc": "Café",
		"d.xls": "| Oslo | 7 |",
	} {
		if got := strings.TrimSpace(k.read(name).Text); !strings.HasSuffix(got, want) {
			t.Errorf("%s reads as %q, want %q", name, got, want)
		}
	}
}

func TestOldFormatsThatCannotBeReadSayWhy(t *testing.T) {
	files := map[string]string{"note.md": "unharmed", "empty.doc": ""}
	want := map[string]string{"empty.doc": "empty"}
	for name, data := range savedOfficeFiles(t) {
		if strings.HasPrefix(name, "locked") {
			files[name] = data
			want[name] = "without the password"
			continue
		}
		files["cut-"+name] = data[:len(data)/2]
		want["cut-"+name] = "cut short"
	}
	k := newKB(t, files)
	reply := k.ingest(hashed, ".")
	told := strings.Split(reasons(reply.Errors)+strings.Join(reply.Warnings, "\n"), "\n")
	for name, cause := range want {
		var about []string
		for _, line := range told {
			if strings.HasPrefix(line, name+": ") {
				about = append(about, line)
			}
		}
		if !strings.Contains(strings.Join(about, " "), cause) {
			t.Errorf("%s: got %q, want %q", name, about, cause)
		}
	}
	k.finds("unharmed", "note.md")
}

func TestRTFKeepsWhatItsFormattingMeans(t *testing.T) {
	const start = `{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f3\fcharset2 Symbol;}{\f4 Segoe UI Symbol;}}` +
		`{\stylesheet{\s1\b heading 1;}{\s2\b Title;}{\s3\b Table Title;}}`
	cases := map[string]string{
		`50 {\f3 m}l and {\f3\u-3987\'3f}m`:                      "50 μl and μm",
		`10\super 6\nosupersub  and {\b\i loud} a\\b`:            `10⁶ and loud a\b`,
		`\s1 Rent\par\pard\plain Due {\deleted never }{\v x}now`: "# Rent\n\nDue now",
		`Due{\*\annotation\pard\plain Late}`:                     "Due\n\nComment: Late",
		`a{\pict\bin3 \i}}b`:                                     "ab",
		`{\f4 metres}`:                                           "metres",
		`m\up6 2\up0  each`:                                      "m² each",
		`a{\deleted b\super 2\nosupersub c}d`:                    "ad",
		`\s2 Lease\par\pard\s3 Rooms\par`:                        "# Lease\n\nRooms",
		`\trowd\cellx9\intbl{\listtext 3.\tab}\ls1 Pay\cell\row`: "3. Pay",
	}
	files := map[string]string{}
	want := map[string]string{}
	for source, text := range cases {
		name := fmt.Sprintf("%d.rtf", len(files))
		files[name] = start + source + "}"
		want[name] = text
	}
	k := newKB(t, files)
	k.ingest(hashed, ".")
	for name, text := range want {
		if got := strings.TrimSpace(k.read(name).Text); got != text {
			t.Errorf("%s reads as %q, want %q", files[name], got, text)
		}
	}
}
