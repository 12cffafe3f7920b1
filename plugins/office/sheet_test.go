package office

import (
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

// workbookOf packs one sheet. Its styles are plain, struck out, in the font Symbol, and bold.
func workbookOf(sheet string, parts ...string) string {
	return loadtest.Zip(append(parts,
		"xl/one.xml", "<x:worksheet>"+sheet+"</x:worksheet>",
		"xl/workbook.xml", `<workbook><sheet name="S" r:id="one.xml"/></workbook>`,
		"xl/_rels/workbook.xml.rels", related("worksheet", "one.xml", "styles", "s.xml"),
		"xl/s.xml", `<s><fonts><font><strike val="0"/></font><font><strike/></font><font><name val="Symbol"/></font>
<font><b/></font></fonts><cellXfs><xf fontId="0"/><xf fontId="1"/><xf fontId="2"/><xf fontId="3"/></cellXfs></s>`,
	)...)
}

// sheetRow takes pairs of a reference and a text.
func sheetRow(pairs ...string) string {
	xml := "<row>"
	for pair := range slices.Chunk(pairs, 2) {
		xml += `<c r="` + pair[0] + `" t="inlineStr"><is><t>` + pair[1] + "</t></is></c>"
	}
	return xml + "</row>"
}

func TestCellsSayWhatTheyShow(t *testing.T) {
	const raised = `<r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r>`
	const escaped = `a_x000D_&#10;b_x0009_c _x005F_x000D_ _xD83D__xDE00_ _xyz`
	for cell, want := range map[string]string{
		`<c t="inlineStr"><is><r><t>10</t></r>` + raised + `</is></c>`:       "10⁶",
		`<c t="inlineStr" s="1"><is><r><t>10</t></r>` + raised + `</is></c>`: "~~10~~⁶",
		`<c s="1"><v>45</v></c>`: "~~45~~",
		`<c t="inlineStr"><is><r><t>5 </t></r><r><rPr><rFont val="Symbol"/></rPr><t>W</t></r></is></c>`: "5 Ω",
		`<c t="str" s="2"><v>a</v></c>`:                  "α",
		`<c t="str"><f>A1</f><v>` + escaped + `</v></c>`: "a b c _x000D_ 😀 _xyz",
	} {
		loadtest.Want(t, loader, "a.xlsx", workbookOf("<row>"+cell+"</row>"), "# S\n\n"+want)
	}
}

func TestBoldCellsAreNames(t *testing.T) {
	bold := func(row string, count int) string { return strings.Replace(row, " t=", ` s="3" t=`, count) }
	form := bold(sheetRow("A1", "Name", "B1", "Al"), 1) + bold(sheetRow("A2", "Town", "B2", "York"), 1)
	loadtest.Want(t, loader, "a.xlsx", workbookOf(form), "# S\n\nName | Al\nTown | York")

	tables := sheetRow("A1", "Cook", "B1", "Day") + sheetRow("A2", "Al", "B2", "Mon") + sheetRow() +
		bold(sheetRow("A4", "Firm", "B4", "Town"), 2) + sheetRow("A5", "Elm", "B5", "York")
	loadtest.Want(t, loader, "a.xlsx", workbookOf(tables),
		"# S\n\nCook | Day\nCook: Al | Day: Mon\n\nFirm | Town\nFirm: Elm | Town: York")
}

func TestMergedCellsCoverTheirArea(t *testing.T) {
	sheet := sheetRow("A1", "Shop", "B1", "Tea", "D1", "mergeCells") + sheetRow("B2", "Q1", "C2", "Q2") +
		sheetRow("A3", "Mill", "B3", "1", "C3", "2") + sheetRow("A4", "covered", "C4", "4") +
		`<x:mergeCells><x:mergeCell ref="A1:A2"/><x:mergeCell ref="B1:C1"/><x:mergeCell ref="A3:A4"/></x:mergeCells>`
	d := loadtest.Want(t, loader, "a.xlsx", workbookOf(sheet),
		"# S\n\nShop | Tea Q1 | Tea Q2 | mergeCells\nShop: Mill | Tea Q1: 1 | Tea Q2: 2\nShop: Mill | Tea Q2: 4")
	loadtest.Cited(t, d, "Q2: 4", sdk.Mark{Row: 4, Part: "S"})
}

func TestWhatFloatsAboveASheetIsReadOrNamed(t *testing.T) {
	control := func(kind, state, label string) string {
		return `<shape><textbox><div>` + label + `</div></textbox><ClientData ObjectType="` + kind + `">` +
			`<Anchor>1, 5, 6, 0</Anchor>` + state + `</ClientData></shape>`
	}
	data := workbookOf(`<row><c><f>1+1</f></c></row><hyperlink r:id="https://example.org/"/>`,
		"xl/_rels/one.xml.rels",
		related("ctrlProp", "c.xml", "vmlDrawing", "v.vml", "oleObject", "o.bin", "hyperlink", "https://example.org/"),
		"xl/v.vml", "<xml>"+control("Checkbox", "<Checked>1</Checked>", "Hall<br>key")+control("Radio", "", "Late")+
			control("Drop", "", "")+"</xml>")
	d := loadtest.Want(t, loader, "a.xlsx", data, "# S\n\n☒ Hall key\n☐ Late")
	loadtest.Cited(t, d, "Late", sdk.Mark{Row: 7, Part: "S"})
	for _, cause := range []string{"form controls", "embedded objects", "1 formulas"} {
		if !strings.Contains(strings.Join(d.Warnings, "\n"), cause) {
			t.Errorf("no warning of %s among %q", cause, d.Warnings)
		}
	}
	if len(d.Links) != 1 {
		t.Errorf("the links are %v", d.Links)
	}
}
