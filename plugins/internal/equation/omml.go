package equation

import (
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/inline"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/symbol"
)

// OMML writes an <m:oMath> element, or an <m:oMathPara> with each of its equations on a line.
// Tracked changes are read as if accepted.
func OMML(n *markup.Node) string {
	if n == nil || n.Name != "oMathPara" {
		return finish(sequence(n))
	}
	var lines []string
	for math := range n.All("oMath") {
		lines = append(lines, OMML(math))
	}
	return strings.Join(lines, "\n")
}

func sequence(n *markup.Node) term { return row(appendTerms(nil, n)...) }

func appendTerms(terms []term, n *markup.Node) []term {
	for _, child := range n.Children() {
		// These elements show no brackets, so their terms stand directly beside the outer ones.
		if child.Name == "ins" || child.Name == "moveTo" || child.Name == "box" || child.Name == "e" {
			terms = appendTerms(terms, child)
		} else {
			terms = append(terms, omml(child))
		}
	}
	return terms
}

func omml(n *markup.Node) term {
	if n.Name == "del" || n.Name == "moveFrom" || strings.HasSuffix(n.Name, "Pr") {
		return term{}
	}
	properties := n.Child(n.Name + "Pr")
	if properties.Child("ctrlPr", "del") != nil {
		return sequence(n) // The layout was deleted, but what it held may not be.
	}
	argument := func(name string) term { return sequence(n.Child(name)) }
	switch n.Name {
	case "r":
		return run(n)
	case "f":
		if properties.Child("type").Attr("val") == "noBar" {
			return stacked(argument("num"), argument("den"))
		}
		return divide(argument("num"), argument("den"))
	case "rad":
		if isOn(properties.Child("degHide")) {
			return root(argument("e"), term{})
		}
		return root(argument("e"), argument("deg"))
	case "sSub", "sSup", "sSubSup":
		return scripts(argument("e"), argument("sub"), argument("sup"))
	case "sPre":
		return prescripts(argument("e"), argument("sub"), argument("sup"))
	case "nary":
		operator := scripts(term{setting(properties, "chr", "∫"), word}, argument("sub"), argument("sup"))
		return term{row(operator, argument("e")).text, word}
	case "func":
		return apply(argument("fName"), argument("e"))
	case "limLow":
		return under(argument("e"), argument("lim"))
	case "limUpp":
		return scripts(argument("e"), term{}, argument("lim"))
	case "acc":
		return over(argument("e"), term{text: setting(properties, "chr", "\u0302")})
	case "bar", "groupChr":
		return barOrBrace(n, properties)
	case "d":
		open := setting(properties, "begChr", "(")
		closing := setting(properties, "endChr", ")")
		return fenced(open, setting(properties, "sepChr", "|"), closing, cells(n))
	case "m":
		return ommlMatrix(n)
	case "eqArr":
		return equationArray(n)
	case "phant":
		if properties.Child("show") != nil && !isOn(properties.Child("show")) {
			return term{}
		}
	case "borderBox":
		for _, stroke := range []string{"strikeH", "strikeBLTR", "strikeTLBR"} {
			if isOn(properties.Child(stroke)) {
				return term{text: inline.Strike(argument("e").text)}
			}
		}
	}
	return sequence(n)
}

func barOrBrace(n, properties *markup.Node) term {
	base := sequence(n.Child("e"))
	mark := term{text: "¯"}
	if n.Name == "groupChr" {
		mark.text = setting(properties, "chr", "⏟")
	}
	if setting(properties, "pos", "bot") == "top" {
		return over(base, mark)
	}
	return under(base, mark)
}

func ommlMatrix(n *markup.Node) term {
	var rows [][]term
	for line := range n.All("mr") {
		rows = append(rows, cells(line))
	}
	return matrix(rows)
}

func equationArray(n *markup.Node) term {
	var rows [][]term
	for _, line := range cells(n) {
		// Ampersands line the rows up, and a hash sets an equation's number apart.
		line.text = strings.ReplaceAll(strings.ReplaceAll(line.text, "&", ""), "#", " ")
		rows = append(rows, []term{line})
	}
	return matrix(rows)
}

func cells(n *markup.Node) (terms []term) {
	for cell := range n.All("e") {
		terms = append(terms, sequence(cell))
	}
	return terms
}

// run reads text. It may have two <rPr>, one for the equation and one for the document.
func run(n *markup.Node) term {
	text := runText(n)
	if n.Find("scr").Attr("val") == "double-struck" {
		text = doubleStruck(text)
	}
	if isOn(n.Find("strike")) || isOn(n.Find("dstrike")) {
		text = inline.Strike(text)
	}
	return term{text: text}
}

func runText(n *markup.Node) string {
	var text strings.Builder
	for _, child := range n.Children() {
		switch child.Name {
		case "t":
			text.WriteString(token(child.Content()))
		case "sym":
			code, _ := strconv.ParseUint(child.Attr("char"), 16, 16)
			sign, _ := symbol.Text(child.Attr("font"), string(rune(code)))
			text.WriteString(sign)
		case "br", "tab":
			text.WriteByte(' ')
		case "ins", "moveTo":
			text.WriteString(runText(child))
		}
	}
	return text.String()
}

func setting(properties *markup.Node, name, ifMissing string) string {
	if properties.Child(name) == nil {
		return ifMissing
	}
	return properties.Child(name).Attr("val")
}

func isOn(n *markup.Node) bool {
	value := n.Attr("val")
	return n != nil && value != "0" && value != "off" && value != "false"
}
