package office

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
)

// pptx packs one slide with further parts, which it relates as [docx] does.
func pptx(attributes, shapes string, parts ...string) string {
	all := []string{
		"ppt/presentation.xml", `<presentation><sldIdLst><sldId id="s.xml"/></sldIdLst></presentation>`,
		"ppt/_rels/presentation.xml.rels", related("slide", "s.xml"),
		"ppt/s.xml", "<sld " + attributes + "><spTree>" + shapes + "</spTree></sld>",
	}
	var relations []string
	for part := range slices.Chunk(parts, 2) {
		kind, _, _ := strings.Cut(part[0], ".")
		relations = append(relations, kind, part[0])
		all = append(all, "ppt/"+part[0], part[1])
	}
	return loadtest.Zip(append(all, "ppt/_rels/s.xml.rels", related(relations...))...)
}

func placedAt(top int) string {
	return fmt.Sprintf(`<spPr><xfrm><off x="0" y="%d"/><ext cx="100" cy="10"/></xfrm></spPr>`, top)
}

func boxAt(top int, runs string) string {
	return "<sp>" + placedAt(top) + "<txBody>" + para(runs) + "</txBody></sp>"
}

func TestSlidesAreReadByPosition(t *testing.T) {
	holder := func(attributes, rest string) string {
		return `<sp><nvSpPr><nvPr><ph ` + attributes + `/></nvPr></nvSpPr>` + rest + `</sp>`
	}
	// The group halves its members and moves them to 200 and 400.
	group := `<grpSp><grpSpPr><xfrm><off x="0" y="200"/><ext cx="100" cy="205"/><chOff x="0" y="1000"/>
		<chExt cx="100" cy="410"/></xfrm></grpSpPr>` +
		boxAt(1400, run("Fourth")) + boxAt(1000, run("Second")) + "</grpSp>"
	shapes := boxAt(500, run("Fifth")) + group +
		holder(`idx="7"`, "<txBody>"+para(run("Third"))+"</txBody>") +
		holder(`idx="8"`, "<txBody>"+para(run("First"))+"</txBody>") +
		`<sp><nvSpPr><cNvPr hidden="1"/></nvSpPr><txBody>` + para(run("Unseen")) + "</txBody></sp>" +
		shape("title", "Plan")
	data := pptx(`show="0"`, shapes,
		"slideLayout.xml", "<sldLayout><spTree>"+
			holder(`idx="7"`, placedAt(300))+holder(`idx="8"`, "")+"</spTree></sldLayout>",
		"_rels/slideLayout.xml.rels", related("slideMaster", "m.xml"),
		"m.xml", "<sldMaster><spTree>"+holder(`type="body"`, placedAt(100))+"</spTree></sldMaster>")
	loadtest.Want(t, loader, "a.pptx", data, "# Plan (hidden slide)\n\n- First\n\nSecond\n\n- Third\n\nFourth\n\nFifth")
}

func TestSlideFormattingKeepsItsMeaning(t *testing.T) {
	const runs = `<r><t>10</t></r><r><rPr baseline="30000"/><t>6</t></r><r><rPr strike="dblStrike"/><t> old</t></r>
		<r><rPr strike="noStrike" baseline="0"><sym typeface="Wingdings"/></rPr><t> a &#xF0E0; b</t></r>
		<r><rPr><latin typeface="Symbol"/></rPr><t> m</t></r>`
	equation := "<AlternateContent><Choice>" + boxAt(50, "<m>"+threeEighths+"</m>") + "</Choice><Fallback>" +
		boxAt(50, run("picture")) + "</Fallback></AlternateContent>"
	d := loadtest.Want(t, loader, "a.pptx", pptx("", boxAt(0, runs)+equation), "10⁶ ~~old~~ a → b μ\n\n3/8")
	wantWarnings(t, d)
}

func TestSlideTablesAndObjects(t *testing.T) {
	cell := func(attributes, text string) string { return "<tc " + attributes + ">" + para(run(text)) + "</tc>" }
	table := `<graphicFrame><tbl><tblPr firstRow="1"/><tr>` + cell("", "Site") + cell("", "Oats") + cell("", "Rye") +
		"</tr><tr>" + cell(`rowSpan="2"`, "North") + cell("", "1") + cell("", "2") +
		"</tr><tr>" + cell(`vMerge="1"`, "") + cell(`gridSpan="2"`, "none") + cell(`hMerge="1"`, "") +
		"</tr></tbl></graphicFrame>"
	const objects = `<graphicFrame><oleObj progId="Word.Document.12"/></graphicFrame>
		<AlternateContent><Choice><contentPart/></Choice><Fallback><pic/></Fallback></AlternateContent>`
	d := loadtest.Want(t, loader, "a.pptx", pptx("", table+objects),
		"| Site | Oats | Rye |\n|---|---|---|\n| North | 1 | 2 |\n| North | none | none |\n\n[embedded object]")
	wantWarnings(t, d, "Word.Document.12", "ink")
}

func TestAChartIsOneTable(t *testing.T) {
	points := func(values ...string) (xml string) {
		for i, value := range values {
			if value != "" {
				xml += fmt.Sprintf(`<pt idx="%d"><v>%s</v></pt>`, i, value)
			}
		}
		return xml
	}
	series := func(name, categories, values string) string {
		return "<ser><tx><v>" + name + "</v></tx><cat>" + categories + "</cat><val>" + values + "</val></ser>"
	}
	days := "<formatCode>yyyy-mm-dd</formatCode>" + points("45352", "45353")
	halves := "<lvl>" + points("H1", "H2") + "</lvl><lvl>" + points("2024") + "</lvl>"
	for want, chart := range map[string]string{
		"Rain\n\n| Day | A | B |\n|---|---|---|\n| 2024-03-01 | | 1 |\n| 2024-03-02 | 25% | 2 |": "<title><rich>" +
			para(run("Rain")) + "</rich></title><dateAx><title><v>Day</v></title></dateAx>" +
			series("A", days, "<formatCode>0%</formatCode>"+points("", "0.25")) + series("B", days, points("1", "2")),
		"| | A |\n|---|---|\n| 2024 H1 | 1 |\n| 2024 H2 | 2 |": series("A", halves, points("1", "2")),
		"| Series | X | Y |\n|---|---|---|\n| A | 1 | 2 |\n| B | 3 | 4 |": series("A", points("1"), points("2")) +
			series("B", points("3"), points("4")),
		"| | Cash |\n|---|---|\n| Rent | -5 |": `<chartData><data id="0">
			<strDim><lvl><pt idx="0">Rent</pt></lvl></strDim>
			<numDim><lvl><pt idx="0">-5</pt></lvl></numDim></data></chartData>
			<series><tx><v>Cash</v></tx><dataId val="0"/></series>`,
	} {
		data := pptx("", `<graphicFrame><chart id="c.xml"/></graphicFrame>`, "c.xml", "<c>"+chart+"</c>")
		wantWarnings(t, loadtest.Want(t, loader, "a.pptx", data, want))
	}
}
