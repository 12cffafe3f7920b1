package equation

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/anole/anole/plugins/internal/inline"
	"github.com/anole/anole/plugins/internal/markup"
)

// MathML writes a <math> element, or any part of one.
func MathML(n *markup.Node) string {
	if n == nil {
		return ""
	}
	return cmp.Or(finish(mathML(n)), n.Attr("alttext"))
}

func mathML(n *markup.Node) term {
	switch n.Name {
	case "":
		return term{text: token(strings.TrimSpace(n.Text))}
	case "mi", "mn", "mo", "mtext", "ms":
		return mathToken(n)
	case "mspace":
		return term{text: " "}
	case "mphantom", "annotation", "annotation-xml", "none":
		return term{}
	case "mtable":
		return mathTable(n)
	case "mmultiscripts":
		return multiscripts(n)
	case "math", "mrow", "mstyle", "mpadded", "mtd":
		return row(rowTerms(n)...)
	case "msqrt":
		return root(row(rowTerms(n)...), term{})
	}
	return mathLayout(n, arguments(n))
}

// mathLayout writes an element that arranges its children, such as a fraction or a power.
func mathLayout(n *markup.Node, children []term) term {
	// A damaged file may lack some of the arguments.
	at := func(i int) term {
		if i < len(children) {
			return children[i]
		}
		return term{}
	}
	switch n.Name {
	case "mfrac":
		thickness := n.Attr("linethickness")
		if thickness != "" && strings.Trim(thickness, "0.ptxem") == "" {
			return stacked(at(0), at(1))
		}
		return divide(at(0), at(1))
	case "mroot":
		return root(at(0), at(1))
	case "msub":
		return scripts(at(0), at(1), term{})
	case "msup":
		return scripts(at(0), term{}, at(1))
	case "msubsup", "munderover":
		return scripts(at(0), at(1), at(2))
	case "munder":
		return under(at(0), at(1))
	case "mover":
		return over(at(0), at(1))
	case "mfenced":
		separator := string(first(strings.TrimSpace(attribute(n, "separators", ","))))
		return fenced(attribute(n, "open", "("), separator, attribute(n, "close", ")"), children)
	case "menclose":
		return enclosed(attribute(n, "notation", ""), row(children...))
	case "maction":
		return at(0)
	case "semantics":
		return term{cmp.Or(at(0).text, n.Child("annotation").Content()), at(0).shape}
	case "apply":
		// Content MathML names an operator by an empty element, as in <apply><plus/>…</apply>.
		if len(children) > 0 {
			operator := term{text: cmp.Or(children[0].text, elements(n)[0].Name)}
			return row(operator, fenced("(", ", ", ")", children[1:]))
		}
	}
	return row(children...)
}

// rowTerms flattens rows within a row. They show no brackets, so their terms stand directly beside the outer ones.
func rowTerms(n *markup.Node) (terms []term) {
	for _, child := range elements(n) {
		if child.Name == "mrow" || child.Name == "mstyle" || child.Name == "mpadded" {
			terms = append(terms, rowTerms(child)...)
		} else {
			terms = append(terms, mathML(child))
		}
	}
	terms = slices.DeleteFunc(terms, func(t term) bool { return t.text == "" })
	isCases := len(terms) == 2 && terms[0].text == "{" && terms[1].shape == table
	if isCases {
		return []term{fenced("{", "", "", terms[1:])}
	}
	return terms
}

// elements returns the children of n, without the white space between them.
func elements(n *markup.Node) []*markup.Node {
	return slices.DeleteFunc(slices.Clone(n.Children()), func(child *markup.Node) bool {
		return child.Name == "" && strings.TrimSpace(child.Text) == ""
	})
}

func arguments(n *markup.Node) (terms []term) {
	for _, child := range elements(n) {
		terms = append(terms, mathML(child))
	}
	return terms
}

// attribute returns ifMissing only if the attribute is absent. An empty value matters: open="" means no bracket.
func attribute(n *markup.Node, name, ifMissing string) string {
	for _, a := range n.Attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ifMissing
}

func mathToken(n *markup.Node) term {
	text := token(strings.Trim(n.Content(), " \t\r\n"))
	if n.Attr("mathvariant") == "double-struck" {
		text = doubleStruck(text)
	}
	isName := utf8.RuneCountInString(text) > 1 && unicode.IsLetter(first(text))
	if isName || strings.ContainsAny(text, largeOperators) {
		return term{text, word}
	}
	return term{text: text}
}

func mathTable(n *markup.Node) term {
	var rows [][]term
	for _, line := range elements(n) {
		if line.Name == "mtr" || line.Name == "mlabeledtr" {
			rows = append(rows, arguments(line))
		} else {
			rows = append(rows, []term{mathML(line)})
		}
	}
	return matrix(rows)
}

// multiscripts reads a base and then pairs of a lower and an upper index. Those after <mprescripts/> go in front.
func multiscripts(n *markup.Node) term {
	children := elements(n)
	if len(children) == 0 {
		return term{}
	}
	const after, before = 0, 1
	var below, above [2][]term
	side := after
	count := 0
	for _, child := range children[1:] {
		switch {
		case child.Name == "mprescripts":
			side = before
			continue
		case count%2 == 0:
			below[side] = append(below[side], mathML(child))
		default:
			above[side] = append(above[side], mathML(child))
		}
		count++
	}
	base := scripts(mathML(children[0]), row(below[after]...), row(above[after]...))
	return prescripts(base, row(below[before]...), row(above[before]...))
}

func enclosed(notation string, content term) term {
	switch {
	case strings.Contains(notation, "strike"):
		return term{text: inline.Strike(content.text)}
	case notation == "radical":
		return root(content, term{})
	case notation == "top":
		return over(content, term{text: "¯"})
	}
	return content
}
