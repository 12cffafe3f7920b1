package office

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
)

func odtFile(styles, body string, parts ...string) string {
	content := "<d><automatic-styles>" + styles + "</automatic-styles><body><text>" + body + "</text></body></d>"
	return loadtest.Zip(append(parts, "content.xml", content)...)
}

func textStyle(name, attributes, properties string) string {
	return `<style name="` + name + `" ` + attributes + `><text-properties ` + properties + `/></style>`
}

func TestOpenDocumentFormattingKeepsItsMeaning(t *testing.T) {
	const text = `family="text"`
	named := `<s><font-face name="F1" font-family="Symbol"/>` + textStyle("Up", text, `text-position="super 58%"`) +
		textStyle("Void", `family="paragraph"`, `text-line-through-style="solid"`) + "</s>"
	automatic := textStyle("T1", text+` parent-style-name="Up"`, "") +
		textStyle("T2", text, `text-position="-8% 80%"`) +
		textStyle("T3", text, `text-line-through-style="none"`) + textStyle("T4", text, `font-name="F1"`) +
		textStyle("T5", text, `display="none"`) + textStyle("T6", text, `text-position="2% 100%"`)
	for want, body := range map[string]string{
		"10⁶ H₂O": `<p>10<span style-name="T1">6</span> H<span style-name="T2">2</span>` +
			`<span style-name="T6">O</span></p>`,
		"~~old~~ new": `<p style-name="Void">old <span style-name="T3">new</span></p>`,
		"5 μΩ":        `<p>5 <span style-name="T4">&#xF06D;W</span></p>`,
		"a b": `<p>a<span style-name="T5">1</span> <hidden-text is-hidden="true">2</hidden-text>b</p>
			<p><hidden-paragraph is-hidden="true"/>3</p><section display="none"><p>4</p></section>`,
		"Mix 3/8 in": `<p>Mix<frame><object href="./Object 1"/><image/><desc>formula</desc></frame>in</p>`,
	} {
		data := odtFile(automatic, body, "styles.xml", named,
			"Object 1/content.xml", "<math><mfrac><mn>3</mn><mn>8</mn></mfrac></math>")
		wantWarnings(t, loadtest.Want(t, loader, "a.odt", data, want))
	}
}

func TestOpenDocumentFormsGiveTheirValues(t *testing.T) {
	const controls = `<forms><form><text id="a" value="Name" current-value="Ada"/><text id="b"/>
		<checkbox id="c" label="Tea" current-state="checked"/><radio id="d" label="Milk" selected="true"/>
		<listbox id="e"><option label="Attic"/><option label="Hall" current-selected="true"/></listbox>
		<password id="f" value="secret"/></form></forms>`
	for want, content := range map[string]string{
		"Ada, [not filled in]": `<control control="a"/>, <control control="b"/>`,
		"☒ Tea ☐ Milk":         `<control control="c"/><control control="d"/>`,
		"Hall":                 `<control control="e"/><control control="f"/>`,
		"☒ Yes": `<fieldmark type="x.FORMCHECKBOX">` +
			`<param name="Checkbox_Checked" value="true"/></fieldmark>Yes`,
		"B": `<fieldmark type="x.FORMDROPDOWN"><param name="Dropdown_ListEntry" value="A"/>` +
			`<param name="Dropdown_ListEntry" value="B"/><param name="Dropdown_Selected" value="1"/></fieldmark>`,
		"[not filled in: Town]": `<placeholder>&lt;Town&gt;</placeholder>`,
		"[not filled in: Age]":  `<content-control showing-place-holder="true">Age</content-control>`,
	} {
		loadtest.Want(t, loader, "a.odt", odtFile("", controls+para(content)), want)
	}
}

func TestOpenDocumentTables(t *testing.T) {
	cell := func(attributes, text string) string {
		return "<table-cell " + attributes + ">" + para(text) + "</table-cell>"
	}
	row := func(cells ...string) string { return "<table-row>" + strings.Join(cells, "") + "</table-row>" }
	const covered = "<covered-table-cell/>"
	table := "<table><table-header-rows>" +
		row(cell(`number-rows-spanned="2"`, "Site"), cell(`number-columns-spanned="2"`, "Yield"), covered) +
		row(covered, cell("", "Oats"), cell("", "Rye")) + "</table-header-rows>" +
		row(cell("", "North"), cell(`number-columns-repeated="2"`, "1"), cell(`number-columns-repeated="16000"`, "")) +
		row(cell(`number-columns-repeated="2"`, ""), cell("", "6")) + "</table>"
	wantWarnings(t, loadtest.Want(t, loader, "a.odt", odtFile("", table),
		"| Site | Yield Oats | Yield Rye |\n|---|---|---|\n| North | 1 | 1 |\n| | | 6 |"))

	endless := `<table><table-row number-rows-repeated="999999999">` +
		cell("", "1") + cell("", "2") + "</table-row></table>"
	d, err := loadtest.Try(t, loader, "a.odt", odtFile("", endless))
	if err != nil || len(d.Text) > 10*maxRepeatedBytes {
		t.Fatalf("got %d bytes, %v", len(d.Text), err)
	}
	wantWarnings(t, d, "repeats")
}

func TestOpenDocumentListsKeepTheirNumbers(t *testing.T) {
	const style = `<list-style name="L"><list-level-style-number level="1" num-format="1"
		num-suffix="." start-value="4"/>
		<list-level-style-number level="2" num-format="a" num-prefix="(" num-suffix=")"/></list-style>`
	const body = `<list style-name="L"><list-item><p>Pay</p><list><list-item><p>Soon</p></list-item></list></list-item>
		</list><p>Aside</p><list style-name="L" continue-numbering="true"><list-item><h>Leave</h></list-item></list>`
	loadtest.Want(t, loader, "a.odt", odtFile(style, body), "4. Pay\n  (a) Soon\n\nAside\n\n# 5. Leave")
}

func TestOpenDocumentHeadingsKeepTheirNumbers(t *testing.T) {
	const styles = `<outline-style><outline-level-style level="1" num-format="1"/>
		<outline-level-style level="2" num-format="1" display-levels="2"/><outline-level-style level="3" num-format=""/>
		</outline-style><style name="P1" family="paragraph" parent-style-name="Heading_20_1" list-style-name=""/>`
	const body = `<h style-name="P1" outline-level="1">Preface</h>
		<h style-name="Heading_20_1" outline-level="1">Terms</h>
		<h style-name="Heading_20_2" outline-level="2">Pay</h><h style-name="Heading_20_3" outline-level="3">Cash</h>`
	loadtest.Want(t, loader, "a.odt", odtFile(styles, body), "# Preface\n\n# 1 Terms\n\n## 1.1 Pay\n\n### Cash")
}

func TestOpenDocumentObjectsAndMargins(t *testing.T) {
	const chart = `<d><body><chart><title><p>Sales</p></title><table>
		<table-row><table-cell/><table-cell><p>Oats</p><g><desc>A1</desc></g></table-cell></table-row>
		<table-row><table-cell><p>May</p></table-cell><table-cell><p>3</p></table-cell></table-row>
		</table></chart></body></d>`
	const body = `<frame><object href="./Chart"/></frame><p>See<frame><object-ole/></frame></p>`
	const styles = `<s><master-page><header><p>Draft</p></header><footer><p>3</p></footer></master-page></s>`
	d := loadtest.Want(t, loader, "a.odt", odtFile("", body, "Chart/content.xml", chart, "styles.xml", styles),
		"Sales\n\n| | Oats |\n|---|---|\n| May | 3 |\n\nSee [embedded object]\n\nDraft")
	wantWarnings(t, d, "embedded object")
}
