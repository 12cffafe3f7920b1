package office

import (
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

var loader = Loaders()[0]

// related takes pairs of a kind and a target. The target is also the id.
func related(pairs ...string) (xml string) {
	for pair := range slices.Chunk(pairs, 2) {
		xml += `<Relationship Id="` + pair[1] + `" Type="x/` + pair[0] + `" Target="` + pair[1] + `"/>`
	}
	return "<Relationships>" + xml + "</Relationships>"
}

func run(text string) string { return "<r><t>" + text + "</t></r>" }

func item(level, text string) string {
	return `<p><pPr><numPr><ilvl val="` + level + `"/><numId val="1"/></numPr></pPr>` + run(text) + "</p>"
}

func shape(kind, text string) string {
	return `<sp><nvSpPr><nvPr><ph type="` + kind + `"/></nvPr></nvSpPr><txBody><p>` + run(text) + "</p></txBody></sp>"
}

var box = "<txbxContent><p>" + run("Boxed") + "</p></txbxContent>"

// samples has a file of each format, as pairs of a part's name and its content. The main content comes first.
var samples = map[string][]string{
	"docx": docxSample(), "pptx": pptxSample, "xlsx": xlsxSample, "odt": odtSample, "epub": epubSample,
}

func docxSample() []string {
	heading := para(`<pPr><pStyle val="Titel2"/></pPr>`, run("Terms"))
	changes := "<del><r><delText>ten</delText></r></del><ins>" + run("thirty") + "</ins>" +
		"<moveFrom>" + run("old") + "</moveFrom>"
	noteAndBox := `<r><instrText>PAGE</instrText><footnoteReference id="4"/>` +
		"<AlternateContent><Choice>" + box + "</Choice><Fallback>" + box + "</Fallback></AlternateContent></r>"
	list := item("0", "First") + item("1", "Inner") + item("0", "Second")
	table := "<tbl>" + wordRow("", tc("", "a"), tc("", "b")) + wordRow("<del/>", tc("", "gone")) + "</tbl>"
	body := heading + "\n" + para(run("Pay in "), changes, run(" days"), "\n", noteAndBox) + list + table
	return []string{
		"word/document.xml", `<w:document xmlns:w="w"><body>` + body + "</body></w:document>",
		"word/_rels/document.xml.rels", related("styles", "s.xml", "numbering", "n.xml", "footnotes", "f.xml"),
		"word/s.xml", `<styles><style styleId="Titel2"><name val="heading 2"/><basedOn val="Titel2"/></style></styles>`,
		"word/n.xml", `<n><abstractNum abstractNumId="0"><lvl ilvl="0"><start val="1"/><lvlText val="%1."/></lvl>
			<lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%1%2)"/></lvl></abstractNum>
			<num numId="1"><abstractNumId val="0"/></num></n>`,
		"word/f.xml", `<f><footnote id="4"><p>` + run("Net.") + `<footnoteReference id="4"/></p></footnote></f>`,
	}
}

var pptxSample = []string{
	"ppt/a.xml", "<sld><spTree>" + shape("body", "Grow") + shape("title", "Plan") + shape("sldNum", "2") +
		"</spTree></sld>",
	"ppt/presentation.xml", `<presentation><sldIdLst>
		<sldId id="9" r:id="b.xml"/><sldId r:id="a.xml" id="8"/></sldIdLst></presentation>`,
	"ppt/_rels/presentation.xml.rels", related("slide", "a.xml", "slide", "b.xml"),
	"ppt/b.xml", "<sld><spTree>" + shape("ctrTitle", "Welcome") + "</spTree></sld>",
	"ppt/_rels/a.xml.rels", related("notesSlide", "notes.xml"),
	"ppt/notes.xml", "<notes>" + shape("body", "Pause here") + "</notes>",
}

var xlsxSample = []string{
	"xl/one.xml", `<w><row r="2"><c r="B2" t="s"><v>0</v></c><c r="C2" t="inlineStr"><is><t>Due</t></is></c>
		<c t="str"><v>Paid</v></c></row>
		<row r="7"><c r="C7" s="1"><v>45352</v></c><c r="D7" t="b"><v>1</v></c></row></w>`,
	"xl/workbook.xml", `<workbook><sheet name="Empty" r:id="two.xml"/><sheet name="Bills" r:id="one.xml"/></workbook>`,
	"xl/_rels/workbook.xml.rels",
	related("worksheet", "one.xml", "worksheet", "two.xml", "sharedStrings", "/xl/t.xml", "styles", "s.xml"),
	"xl/two.xml", "<w/>",
	"xl/t.xml", "<sst><si>" + run("It") + run("em") + "<rPh><t>no</t></rPh></si></sst>",
	"xl/s.xml", `<s><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></s>`,
}

var odtSample = []string{
	"content.xml", `<d><list-style name="L"><list-level-style-number level="1" num-format="1" num-suffix="."/>
		</list-style><body><text><tracked-changes><p>gone</p></tracked-changes><h outline-level="2">Terms</h>
		<p>Pay<s/><span>now</span><note><note-citation>i</note-citation><note-body><p>Net.</p></note-body></note>` +
		`<frame><text-box><p>Boxed</p></text-box></frame></p>
		<list style-name="L"><list-item><p>First</p><list><list-item><p>Inner</p></list-item></list></list-item></list>
		<table><table-row><table-cell><p>a</p></table-cell><table-cell><p>b</p></table-cell></table-row></table>
		</text></body></d>`,
}

var epubSample = []string{
	"o/a b.xhtml", `<html><head><title/></head><body><h1>End</h1><p>Last words</p></body></html>`,
	"META-INF/container.xml", `<c><rootfile full-path="o/p.opf"/></c>`,
	"o/p.opf", `<p><metadata><dc:title>Book</dc:title></metadata><manifest>
		<item id="a" href="a%20b.xhtml" media-type="application/xhtml+xml"/>
		<item id="z" href="z.xhtml" media-type="application/xhtml+xml"/>
		</manifest><spine><itemref idref="z"/><itemref idref="a"/></spine></p>`,
	"o/z.xhtml", "<h1>Start</h1>",
}

func TestEachFormatKeepsItsStructure(t *testing.T) {
	const terms = "[^1]\n\n[^1]: Net.\n\nBoxed\n\n1. First\n"
	for kind, c := range map[string]struct {
		text, words string
		at          sdk.Mark
	}{
		"docx": {"## Terms\n\nPay in thirty days" + terms + "  1a) Inner\n2. Second\n\n| a | b |", "Pay", sdk.Mark{}},
		"pptx": {"# Welcome\n\n# Plan\n\n- Grow\n\nNotes: Pause here", "Pause", sdk.Mark{Page: 2}},
		"xlsx": {"# Bills\n\nItem | Due | Paid\nDue: 2024-03-01 | Paid: TRUE", "TRUE", sdk.Mark{Row: 7, Part: "Bills"}},
		"odt":  {"## Terms\n\nPay now" + terms + "  - Inner\n\n| a | b |", "Pay", sdk.Mark{}},
		"epub": {"# Start\n\n# End\n\nLast words", "Last", sdk.Mark{Part: "a%20b.xhtml"}},
	} {
		t.Run(kind, func(t *testing.T) {
			d := loadtest.Want(t, loader, "misnamed.docx", loadtest.Zip(samples[kind]...), c.text)
			loadtest.Cited(t, d, c.words, c.at)
			if d.ContentType != kind {
				t.Error(d.ContentType)
			}
		})
	}
}

func TestRefusalsAreTrue(t *testing.T) {
	whole := loadtest.Zip(samples["docx"]...)
	const compound = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
	lockedODT := loadtest.Zip("content.xml", "\x01", "META-INF/manifest.xml", "<m><encryption-data/></m>")
	encryption := []string{"META-INF/encryption.xml", `<e><CipherReference URI="o/z.xhtml"/></e>`}
	lockedBook := loadtest.Zip(slices.Concat(epubSample, encryption)...)
	for name, c := range map[string]struct {
		data string
		code sdk.Code
	}{
		"empty":         {"", sdk.Damaged},
		"cut short":     {whole[:len(whole)/2], sdk.Damaged},
		"broken XML":    {loadtest.Zip("word/document.xml", "<document><body>"), sdk.Damaged},
		"lost slide":    {loadtest.Zip(samples["pptx"][2:]...), sdk.Damaged},
		"no text":       {loadtest.Zip("word/document.xml", "<document><body><p/></body></document>"), sdk.NoText},
		"other archive": {loadtest.Zip("a.txt", "a"), sdk.Unsupported},
		"Office 2003":   {compound, sdk.Binary},
		"password":      {compound + strings.Join(strings.Split("EncryptedPackage ", ""), "\x00"), sdk.Encrypted},
		"ODT password":  {lockedODT, sdk.Encrypted},
		"DRM":           {lockedBook, sdk.Encrypted},
		"bomb":          {docx("", "styles.xml", strings.Repeat(" ", 65<<20)), sdk.TooLarge},
		"deep":          {loadtest.Zip("word/document.xml", strings.Repeat("<a>", 300)), sdk.TooLarge},
	} {
		loadtest.Refused(t, loader, name, c.data, c.code)
	}
	if e := loadtest.Refused(t, loader, "export.xlsx", "a,b\n1,2\n", sdk.Unsupported); e.LooksLike != ".csv" {
		t.Errorf("%+v", e)
	}
}

// FuzzPart changes one part at a time, since a changed archive seldom gets past its checksums.
func FuzzPart(f *testing.F) {
	for kind, parts := range samples {
		for i := 1; i < len(parts); i += 2 {
			f.Add(kind, uint(i), parts[i])
		}
	}
	f.Add("docx", uint(1), "<document>"+para(threeEighths, fieldRuns("<ffData><ddList/></ffData>", "SYMBOL 9", ""))+
		"<tbl>"+wordRow("", contentControl("<showingPlcHdr/>", tc("<vMerge/>", "a")), tc("<hMerge/>", ""))+
		"</tbl></document>")
	f.Add("pptx", uint(1), "<sld><spTree><grpSp>"+boxAt(9, run("a"))+boxAt(0, threeEighths)+"</grpSp></spTree></sld>")
	f.Add("odt", uint(1), "<d><body><text><frame><object><math><mroot/></math></object></frame></text></body></d>")
	f.Fuzz(func(t *testing.T, kind string, at uint, content string) {
		parts := slices.Clone(samples[kind])
		if len(parts) > 0 {
			parts[at%uint(len(parts))|1] = content
			_, _ = loadtest.Try(t, loader, "a", loadtest.Zip(parts...))
		}
	})
}
