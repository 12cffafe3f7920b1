package office

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/markup"
)

const (
	listLevels        = 9
	longestStyleChain = 10
)

// outline works out a Word paragraph's heading level and its number, which the
// file leaves to styles and counters.
type outline struct {
	styles, lists, schemes map[string]*markup.Node
	// counters are by scheme: lists that share one continue each other, unless they restart.
	counters map[string]*[listLevels]int
	begun    map[string]bool
}

func newOutline(styles, numbering *markup.Node) *outline {
	index := func(root *markup.Node, name, key string) map[string]*markup.Node {
		nodes := map[string]*markup.Node{}
		for n := range root.All(name) {
			nodes[n.Attr(key)] = n
		}
		return nodes
	}
	return &outline{
		styles:   index(styles, "style", "styleId"),
		lists:    index(numbering, "num", "numId"),
		schemes:  index(numbering, "abstractNum", "abstractNumId"),
		counters: map[string]*[listLevels]int{},
		begun:    map[string]bool{},
	}
}

// inherited returns a style and those that it is based on, nearest first. They may form a loop.
func (o *outline) inherited(id string) (chain []*markup.Node) {
	for id != "" && o.styles[id] != nil && len(chain) < longestStyleChain {
		chain = append(chain, o.styles[id])
		id = o.styles[id].Child("basedOn").Attr("val")
	}
	return chain
}

func (o *outline) property(properties *markup.Node, path ...string) string {
	value := properties.Child(path...).Attr("val")
	for _, style := range o.inherited(properties.Child("pStyle").Attr("val")) {
		if value == "" {
			value = style.Child("pPr").Child(path...).Attr("val")
		}
	}
	return value
}

// heading returns a level from 1, or 0. A style's name is English in every language of Word.
func (o *outline) heading(properties *markup.Node) (level int, isTitle bool) {
	outlineLevel := o.property(properties, "outlineLvl")
	if outlineLevel != "" {
		return (number(outlineLevel) + 1) % (listLevels + 1), false // The last level means body text.
	}
	id := properties.Child("pStyle").Attr("val")
	name := strings.ToLower(cmp.Or(o.styles[id].Child("name").Attr("val"), id))
	if name == "title" {
		return 1, true
	}
	digits, isHeading := strings.CutPrefix(name, "heading")
	if isHeading {
		return number(digits), false
	}
	return 0, false
}

// count advances the paragraph's list, and returns its marker. That is empty outside a list.
func (o *outline) count(properties *markup.Node) (depth int, marker string) {
	id := o.property(properties, "numPr", "numId")
	if id == "" || id == "0" {
		return 0, ""
	}
	depth = min(max(number(o.property(properties, "numPr", "ilvl")), 0), listLevels-1)
	scheme := o.lists[id].Child("abstractNumId").Attr("val")
	var levels [listLevels]*markup.Node
	for _, from := range []*markup.Node{o.schemes[scheme], o.lists[id]} {
		for l := range from.All("lvl") {
			levels[min(max(number(l.Attr("ilvl")), 0), listLevels-1)] = l
		}
	}
	if o.counters[scheme] == nil {
		o.counters[scheme] = new([listLevels]int)
	}
	counts := o.counters[scheme]
	if !o.begun[id] {
		o.begun[id] = true
		for override := range o.lists[id].All("lvlOverride") {
			at := number(override.Attr("ilvl"))
			start := override.Child("startOverride")
			if start != nil && at >= 0 && at < listLevels {
				counts[at] = number(start.Attr("val")) - number(levels[at].Child("start").Attr("val"))
			}
		}
	}
	counts[depth]++
	clear(counts[depth+1:])
	marker = levels[depth].Child("lvlText").Attr("val")
	if !strings.Contains(marker, "%") || len(marker) > 100 {
		return depth, bullet(levels[depth].Child("rPr", "rFonts").Attr("ascii"), marker)
	}
	for i, l := range levels[:depth+1] {
		n := number(l.Child("start").Attr("val")) + max(counts[i], 1) - 1
		marker = strings.ReplaceAll(marker, "%"+strconv.Itoa(i+1), numeral(n, l.Child("numFmt").Attr("val")))
	}
	return depth, marker
}

func numeral(n int, format string) (s string) {
	switch {
	case n >= 1 && n <= 260 && strings.HasSuffix(format, "Letter"):
		s = strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case n >= 1 && n < 40 && strings.HasSuffix(format, "Roman"):
		s = strings.Repeat("x", n/10) + strings.Split(" i ii iii iv v vi vii viii ix", " ")[n%10]
	default:
		return strconv.Itoa(n)
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(s)
	}
	return s
}
