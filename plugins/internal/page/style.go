package page

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	source "github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/anole/anole/plugins/internal/inline"
)

// maxRules bounds the rules that are kept from a style sheet, because each is tried on every element. A real sheet has
// only a handful that raise, lower or strike out text.
const maxRules = 200

// Sheet is the rules of a style sheet that raise, lower or strike out text.
type Sheet []rule

type rule struct {
	selector    cascadia.Sel
	declaration string
}

// ParseSheet reads CSS.
func ParseSheet(text string) Sheet {
	if !strings.Contains(text, "line-through") && !strings.Contains(text, "vertical-align") {
		return nil
	}
	var sheet Sheet
	var selectors []string
	parser := css.NewParser(source.NewInputString(text), false)
	for len(sheet) < maxRules {
		kind, _, property := parser.Next()
		var value strings.Builder
		for _, token := range parser.Values() {
			value.Write(token.Data)
		}
		switch kind {
		case css.ErrorGrammar:
			if !parser.HasParseError() {
				return sheet
			}
		case css.QualifiedRuleGrammar, css.BeginRulesetGrammar:
			selectors = append(selectors, value.String())
		case css.EndRulesetGrammar:
			selectors = nil
		case css.DeclarationGrammar:
			sheet = sheet.with(selectors, string(property)+":"+value.String()+";")
		}
	}
	return sheet
}

func (s Sheet) with(selectors []string, declaration string) Sheet {
	if declared(declaration, inline.Style{}) == (inline.Style{}) {
		return s
	}
	// A selector that does not parse matches nothing, as in a browser.
	group, _ := cascadia.ParseGroupWithPseudoElements(strings.Join(selectors, ","))
	for _, selector := range group {
		if selector.PseudoElement() == "" {
			s = append(s, rule{selector, declaration})
		}
	}
	return s
}

func sheetOf(root *html.Node) Sheet {
	var sheet Sheet
	for n := range root.Descendants() {
		if n.DataAtom == atom.Style && n.FirstChild != nil && len(sheet) < maxRules {
			sheet = append(sheet, ParseSheet(n.FirstChild.Data)...)
		}
	}
	return sheet
}

// Apply puts each rule's declaration in the style attribute of the elements that it selects, before their own.
func (s Sheet) Apply(root *html.Node) {
	if len(s) == 0 {
		return
	}
	for n := range root.Descendants() {
		for _, r := range s[:min(len(s), maxRules)] {
			if n.Type == html.ElementNode && r.selector.Match(n) {
				style := html.Attribute{Key: "style", Val: r.declaration + Attr(n, "style")}
				n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "style" })
				n.Attr = append(n.Attr, style)
			}
		}
	}
}

// styleOf returns the style that an element gives itself.
func styleOf(n *html.Node) inline.Style {
	var style inline.Style
	if len(n.Attr) > 0 {
		// These classes are recognised by name, because the style sheet that defines them may be in another file.
		switch {
		case hasWord(n, "class", "line-through", "text-decoration-line-through", "strikethrough", "strikeout"):
			style.Struck = true
		case hasWord(n, "class", "superscript"):
			style.Position = inline.Raised
		case hasWord(n, "class", "subscript"):
			style.Position = inline.Lowered
		}
		style = declared(Attr(n, "style"), style)
	}
	// A tag such as <sup> overrules the style sheet, since many sheets reset it and get the look in another way.
	switch {
	case n.DataAtom == atom.Sup:
		style.Position = inline.Raised
	case n.DataAtom == atom.Sub:
		style.Position = inline.Lowered
	case n.DataAtom == atom.S || n.DataAtom == atom.Del || n.DataAtom == atom.Strike:
		style.Struck = true
	case isBlock(n.DataAtom) || n.DataAtom == atom.Img || n.DataAtom == atom.Input:
		style.Position = inline.Baseline
	}
	return style
}

// declared returns a style as some declarations of CSS change it.
func declared(declarations string, style inline.Style) inline.Style {
	for declaration := range strings.SplitSeq(strings.ToLower(declarations), ";") {
		property, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		switch strings.TrimSpace(property) {
		case "text-decoration", "text-decoration-line":
			style.Struck = strings.Contains(value, "line-through")
		case "vertical-align", "font-variant-position":
			style.Position = positions[strings.TrimSpace(value)]
		}
	}
	return style
}

var positions = map[string]inline.Position{"super": inline.Raised, "sub": inline.Lowered}
