package office

import (
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

// docx packs a body with further parts. It relates each of them under the kind that its name has before the dot.
func docx(body string, parts ...string) string {
	all := []string{"word/document.xml", "<document><body>" + body + "</body></document>"}
	var relations []string
	for part := range slices.Chunk(parts, 2) {
		kind, _, _ := strings.Cut(part[0], ".")
		relations = append(relations, kind, part[0])
		all = append(all, "word/"+part[0], part[1])
	}
	return loadtest.Zip(append(all, "word/_rels/document.xml.rels", related(relations...))...)
}

func para(content ...string) string { return "<p>" + strings.Join(content, "") + "</p>" }

func styledRun(properties, text string) string {
	return "<r><rPr>" + properties + "</rPr><t>" + text + "</t></r>"
}

func fieldRuns(form, code, result string) string {
	return `<r><fldChar fldCharType="begin">` + form + `</fldChar></r><r><instrText>` + code + `</instrText></r>
		<r><fldChar fldCharType="separate"/></r>` + result + `<r><fldChar fldCharType="end"/></r>`
}

func contentControl(properties, content string) string {
	return "<sdt><sdtPr>" + properties + "</sdtPr><sdtContent>" + content + "</sdtContent></sdt>"
}

func wordRow(properties string, cells ...string) string {
	return "<tr><trPr>" + properties + "</trPr>" + strings.Join(cells, "") + "</tr>"
}

func tc(properties, text string) string {
	return "<tc><tcPr>" + properties + "</tcPr>" + para(run(text)) + "</tc>"
}

// wantWarnings expects one warning for each of some words, in their order.
func wantWarnings(t *testing.T, d sdk.Document, words ...string) {
	t.Helper()
	if !slices.EqualFunc(d.Warnings, words, strings.Contains) {
		t.Errorf("got the warnings %q, want ones with %q", d.Warnings, words)
	}
}

const threeEighths = `<oMath><f><num><r><t>3</t></r></num><den><r><t>8</t></r></den></f></oMath>`

func TestWordFormattingKeepsItsMeaning(t *testing.T) {
	const styles = `<styles><style styleId="Up"><rPr><vertAlign val="superscript"/></rPr></style>
		<style styleId="Power"><basedOn val="Up"/></style><style styleId="Void"><rPr><strike/></rPr></style>
		<style styleId="Aside"><rPr><vanish/></rPr></style></styles>`
	const emoji = `<r><AlternateContent><Choice><symEx char="1F600"/></Choice>
		<Fallback><t>😀</t></Fallback></AlternateContent></r>`
	for want, content := range map[string]string{
		"10⁶ H₂O": run("10") + styledRun(`<rStyle val="Power"/>`, "6") +
			run(" H") + styledRun(`<vertAlign val="subscript"/>`, "2") + run("O"),
		"m³ level":     run("m") + styledRun(`<position val="3pt"/>`, "3") + styledRun(`<position val="1"/>`, " level"),
		"all moved":    styledRun(`<position val="8"/>`, "all moved"),
		"~~four~~ two": styledRun(`<dstrike/>`, "fo") + styledRun(`<strike/><dstrike val="0"/>`, "ur") + run(" two"),
		"~~old~~ new":  `<pPr><pStyle val="Void"/></pPr>` + run("old") + styledRun(`<strike val="false"/>`, " new"),
		"seen":         run("seen") + styledRun(`<rStyle val="Aside"/>`, "unseen"),
		"±5 kΩ ✓": `<r><sym font="Symbol" char="F0B1"/></r>` + run("5 k") +
			styledRun(`<rFonts ascii="Symbol"/>`, "W ") +
			fieldRuns("", `SYMBOL 252 \f "Wingdings" \s 10`, ""),
		"max ≤ 5":    styledRun(`<rFonts hAnsi="Symbol"/>`, "max £ 5"),
		"2 3/8 cups": run("2") + threeEighths + run("cups"),
		"Done 😀":     run("Done ") + emoji,
		"Once": `<pPr><framePr dropCap="drop"/></pPr>` + styledRun(`<position val="-9"/>`, "O") +
			"</p><p>" + run("nce"),
	} {
		d := loadtest.Want(t, loader, "a.docx", docx(para(content), "styles.xml", styles), want)
		wantWarnings(t, d)
	}
}

func TestWordFormsGiveTheirValues(t *testing.T) {
	const glossary = `<g><docPart><docPartPr><name val="town"/></docPartPr><p><r><t>Your town</t></r></p></docPart></g>`
	const prompting = `<showingPlcHdr/><placeholder><docPart val="town"/></placeholder>`
	formField := func(settings, result string) string {
		return fieldRuns("<ffData>"+settings+"</ffData>", "FORM", result)
	}
	for _, c := range []struct{ want, content string }{
		{"☒ Yes", formField(`<checkBox><default val="1"/></checkBox>`, "") + run("Yes")},
		{"☐", formField(`<checkBox><default val="1"/><checked val="0"/></checkBox>`, "")},
		{"Hall", formField(`<ddList><result val="1"/><listEntry val="Attic"/><listEntry val="Hall"/></ddList>`, "")},
		{"Attic", formField(`<ddList><listEntry val="Attic"/><listEntry val="Hall"/></ddList>`, "")},
		{"Ada", formField(`<textInput><default val="Name"/></textInput>`, run("Ada"))},
		{"[not filled in]", formField(`<textInput/>`, run("\u2002\u2002"))},
		{"☒", contentControl(`<checkbox><checked val="1"/></checkbox>`, run("x"))},
		{"Hall", contentControl(`<dropDownList><listItem value="Attic"/></dropDownList>`, run("Hall"))},
		{"[not filled in]", contentControl(`<text/>`, run("Click or tap here to enter text."))},
		{"[not filled in: Your town]", contentControl(prompting, run("Your town"))},
		{"Leeds", contentControl(prompting, run("Leeds"))},
	} {
		loadtest.Want(t, loader, "a.docx", docx(para(c.content), "glossaryDocument.xml", glossary), c.want)
	}
	aroundParagraph := contentControl("<showingPlcHdr/>", para(run("Remarks")))
	aroundCell := "<tbl>" + wordRow("", tc("", "Age"), contentControl("<showingPlcHdr/>", tc("", "0"))) + "</tbl>"
	loadtest.Want(t, loader, "a.docx", docx(aroundParagraph+aroundCell),
		"[not filled in: Remarks]\n\n| Age | [not filled in: 0] |")
}

func TestWordLinks(t *testing.T) {
	body := para(
		fieldRuns("", `HYPERLINK \o "A tip" "https://example.org/a"`, run("one ")),
		fieldRuns("", `HYPERLINK \l "top"`, run("up ")),
		`<fldSimple instr="HYPERLINK https://example.org/b">`+run("two")+`</fldSimple>`,
		`<r><footnoteReference id="1"/></r>`)
	data := docx(body,
		"footnotes.xml", `<f><footnote id="1"><p><hyperlink id="c.html">`+
			run("three")+`</hyperlink></p></footnote></f>`,
		"_rels/footnotes.xml.rels", related("hyperlink", "c.html"))
	d := loadtest.Want(t, loader, "a.docx", data, "one up two[^1]\n\n[^1]: three")
	want := []sdk.Link{
		{Kind: sdk.LinkURL, Target: "https://example.org/a", Text: "one"},
		{Kind: sdk.LinkURL, Target: "https://example.org/b", Text: "two"},
		{Kind: sdk.LinkURL, Target: "c.html", Text: "three"},
	}
	if !slices.Equal(d.Links, want) {
		t.Errorf("got %v", d.Links)
	}
}

func TestWordTables(t *testing.T) {
	const start, rest = `<vMerge val="restart"/>`, `<vMerge/>`
	spans := "<tbl>" +
		wordRow("<tblHeader/>", tc(start, "Site"), tc(`<gridSpan val="2"/>`, "Yield")) +
		wordRow("<tblHeader/>", tc(rest, ""), tc("", "Oats"), tc("", "Rye")) +
		contentControl("", wordRow("", tc(start, "North"), tc("", "1"), tc("", "2"))) +
		wordRow("", tc(rest, ""), tc("", "3"), tc("", "4")) +
		wordRow(`<gridBefore val="2"/>`, tc("", "6")) + "</tbl>"
	loadtest.Want(t, loader, "a.docx", docx(spans),
		"| Site | Yield Oats | Yield Rye |\n|---|---|---|\n| North | 1 | 2 |\n| North | 3 | 4 |\n| | | 6 |")

	figures := wordRow("", tc("", "1"), tc("", "2")) + wordRow("", tc("", "3"), tc("", "4"))
	const styles = `<s><style styleId="Banded"><tblStylePr type="firstRow"/></style><style styleId="Plain"/></s>`
	for style, want := range map[string]string{
		"Banded": "| 1 | 2 |\n|---|---|\n| 3 | 4 |",
		"Plain":  "| 1 | 2 |\n| 3 | 4 |",
	} {
		table := `<tbl><tblPr><tblStyle val="` + style + `"/><tblLook val="04A0"/></tblPr>` + figures + "</tbl>"
		loadtest.Want(t, loader, "a.docx", docx(table, "styles.xml", styles), want)
	}

	inner := "<tc><tbl>" + figures + "</tbl></tc>"
	nested := "<tbl>" + wordRow("", tc("", "5"), inner) + wordRow("", tc("", "6"), tc("", "7")) + "</tbl>"
	loadtest.Want(t, loader, "a.docx", docx(nested),
		"| 5 | [inner table 1] |\n| 6 | 7 |\n\n[inner table 1]:\n\n| 1 | 2 |\n| 3 | 4 |")
	layout := "<tbl>" + wordRow("", tc("", "Aside"), inner) + "</tbl>"
	loadtest.Want(t, loader, "a.docx", docx(layout), "Aside\n\n| 1 | 2 |\n| 3 | 4 |")
}

func TestWordImportsWholeFiles(t *testing.T) {
	longLine := strings.Repeat("<b></b>", 1000)
	archived := "MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n boundary=\"=_x\"\r\n\r\n--=_x\r\n" +
		"Content-Type: text/html; charset=windows-1252\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n" +
		longLine + "<p>Caf=E9 op=\r\nen</p>\r\n--=_x\r\nContent-Type: image/png\r\n\r\nAAAA\r\n--=_x--"
	for name, content := range map[string]string{
		"a.html": "<html><body><p>Café open</p></body></html>",
		"a.dat":  "<p>Caf&eacute; open",
		"a.mht":  archived,
		"b.mht":  "Content-Type: text/html\nContent-Transfer-Encoding: base64\n\nPHA+Q2Fmw6kg\nb3Blbg==",
		"a.txt":  "Café open",
		"a.docx": docx(para(run("Café open"))),
	} {
		data := docx(para(run("Before"))+`<altChunk id="`+name+`"/>`+para(run("After")), name, content)
		wantWarnings(t, loadtest.Want(t, loader, name, data, "Before\n\nCafé open\n\nAfter"))
	}

	nested := docx(para(run("Deep")))
	for range deepestImport + 1 {
		nested = docx(`<altChunk id="a.docx"/>`, "a.docx", nested)
	}
	for cause, content := range map[string]string{
		"RTF":        `{\rtf1 Lost}`,
		"damaged":    "PK\x03\x04",
		"not a Word": loadtest.Zip(samples["xlsx"]...),
		"too deeply": nested,
	} {
		data := docx(para(run("Kept"))+`<altChunk id="a.bin"/>`, "a.bin", content)
		wantWarnings(t, loadtest.Want(t, loader, cause, data, "Kept"), cause)
	}
}

func TestWordWarnsOfWhatItDoesNotRead(t *testing.T) {
	object := func(program string) string { return `<r><object><OLEObject ProgID="` + program + `"/></object></r>` }
	body := para(run("Take"), object("Equation.3"), run("from"), object("Excel.Sheet.12"), object("PBrush"),
		`<r><sym font="Icons" char="F041"/><control/><contentPart/><chart id="lost"/></r>`)
	d := loadtest.Want(t, loader, "a.docx", docx(body), "Take [equation] from [embedded object]\ufffd")
	wantWarnings(t, d, "Equation Editor", "Excel.Sheet.12", "Icons", "ActiveX", "ink", "chart")

	refusal := loadtest.Refused(t, loader, "a.docx", docx(para("<r><contentPart/></r>")), sdk.NoText)
	if !strings.Contains(refusal.Message, "ink") {
		t.Errorf("the refusal does not give its cause: %s", refusal.Message)
	}
}

// The limit on a part of which a tree is built does not apply to the body.
func TestLargeBodiesAreScanned(t *testing.T) {
	padding := strings.Repeat(" ", 65<<20)
	loadtest.Want(t, loader, "a.docx", docx(padding+para(run("End"))), "End")
	loadtest.Want(t, loader, "a.odt", odtFile("", padding+"<p>End</p>"), "End")
}
