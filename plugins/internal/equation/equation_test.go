package equation

import (
	"regexp"
	"testing"

	"github.com/anole/anole/plugins/internal/markup"
)

// parse reads XML in which each 'quoted' text stands for the element that the template makes of it.
func parse(t *testing.T, source, template string) *markup.Node {
	t.Helper()
	source = regexp.MustCompile(`'([^']*)'`).ReplaceAllString(source, template)
	tree, err := markup.Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return tree.Children()[0]
}

func TestMathML(t *testing.T) {
	const half = `<mfrac>'1' '2'</mfrac>`
	const square = `<mtable><mtr><mtd>'a'</mtd><mtd>'b'</mtd></mtr><mtr><mtd>'c'</mtd><mtd>'d'</mtd></mtr></mtable>`
	for want, source := range map[string]string{
		"1/2":            half,
		"2 1/2":          `'2'` + half,
		"y=1/2+x":        `'y''='` + half + `'+''x'`,
		"cos(1/2)+x":     `'cos'<mrow>` + half + `'+''x'</mrow>`,
		"(1/2)x":         half + `'x'`,
		"(1/2)²":         `<msup>` + half + `'2'</msup>`,
		"(1/2)/(1/2)":    `<mfrac>` + half + half + `</mfrac>`,
		"(a+b)/(2c)":     `<mfrac><mrow>'a''+''b'</mrow><mrow>'2''c'</mrow></mfrac>`,
		"2a/(b+c)":       `<mfrac><mrow>'2''a'</mrow><mfenced><mrow>'b''+''c'</mrow></mfenced></mfrac>`,
		"dy/dx":          `<mfrac><mrow>'d''y'</mrow><mrow>'d''x'</mrow></mfrac>`,
		"distance/time":  `<mfrac>'distance''time'</mfrac>`,
		"(n choose k)":   `'('<mfrac linethickness="0">'n''k'</mfrac>')'`,
		"√(x+1)":         `<msqrt>'x''+''1'</msqrt>`,
		"(√2)x":          `<msqrt>'2'</msqrt>'x'`,
		"∛8+x^(1/n)":     `<mroot>'8''3'</mroot>'+'<mroot>'x''n'</mroot>`,
		"x_i y":          `<msub>'𝑥''i'</msub>'y'`,
		"(x²)³":          `<msup><msup>'x''2'</msup>'3'</msup>`,
		"e^(−x²)":        `<msup>'e'<mrow>'−'<msup>'x''2'</msup></mrow></msup>`,
		"f′(x)":          `<msup>'f''′'</msup><mfenced>'x'</mfenced>`,
		"∑_(i=1)^n i":    `<munderover>'∑'<mrow>'i''=''1'</mrow>'n'</munderover>'i'`,
		"∫₀^∞ f":         `<msubsup>'∫''0''∞'</msubsup>'f'`,
		"2 sin x":        `'2''sin''&#x2061;''x'`,
		"x̂+vec(AB)":     `<mover>'x''^'</mover>'+'<mover><mrow>'A''B'</mrow>'→'</mover>`,
		"M=[a, b; c, d]": `'M''='` + square,
		"|a, b; c, d|":   `'|'` + square + `'|'`,
		"{a, b; c, d}":   `'{'` + square,
		"₉₂²³⁵U":         `<mmultiscripts>'U'<mprescripts/>'92''235'</mmultiscripts>`,
		"x":              `<semantics>'x'<annotation>\chi</annotation></semantics><mphantom>'y'</mphantom>`,
		"plus(a, 1)":     `<apply><plus/><ci>a</ci><cn>1</cn></apply>`,
		"3/":             `<mfrac>'3'</mfrac><apply/><mmultiscripts/>`,
	} {
		got := MathML(parse(t, "<math>"+source+"</math>", "<mi>$1</mi>"))
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOMML(t *testing.T) {
	for want, source := range map[string]string{
		"3/8": `<f><fPr/><num>'3'</num><den>'8'</den></f>`,
		"x=(-b±√(b²-4ac))/(2a)": `'x='<f><num>'-b±'<rad><radPr><degHide val="1"/></radPr><deg/>
			<e><sSup><e>'b'</e><sup>'2'</sup></sSup>'-4ac'</e></rad></num><den>'2a'</den></f>`,
		"∑_(k=0)^n a_k": `<nary><naryPr><chr val="∑"/></naryPr><sub>'k=0'</sub><sup>'n'</sup>
			<e><sSub><e>'a'</e><sub>'k'</sub></sSub></e></nary>`,
		"∫ xdx":        `<nary><sub/><sup/><e>'xdx'</e></nary>`,
		"2 sin(2x)":    `'2'<func><fName>'sin'</fName><e>'2x'</e></func>`,
		"lim_(n→∞) a":  `<func><fName><limLow><e>'lim'</e><lim>'n→∞'</lim></limLow></fName><e>'a'</e></func>`,
		"x̂+bar(AB)":   `<acc><e>'x'</e></acc>'+'<bar><barPr><pos val="top"/></barPr><e>'AB'</e></bar>`,
		"(1, 0; 0, 1)": `<d><e><m><mr><e>'1'</e><e>'0'</e></mr><mr><e>'0'</e><e>'1'</e></mr></m></e></d>`,
		"P(A|B)":       `'P'<d><e>'A'</e><e>'B'</e></d>`,
		"(n choose k)": `<d><e><f><fPr><type val="noBar"/></fPr><num>'n'</num><den>'k'</den></f></e></d>`,
		"x∈ℝ":          `'x∈'<r><rPr><scr val="double-struck"/></rPr><t>R</t></r>`,
		"2μ":           `<del>'1'</del><ins>'2'</ins><r><del><t>3</t></del></r><r><sym font="Symbol" char="F06D"/></r>`,
		"{x=1; y=2}": `<d><dPr><begChr val="{"/><endChr val=""/></dPr>
			<e><eqArr><e>'x&amp;=1'</e><e>'y&amp;=2'</e></eqArr></e></d>`,
	} {
		got := OMML(parse(t, "<oMath>"+source+"</oMath>", "<r><t>$1</t></r>"))
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
