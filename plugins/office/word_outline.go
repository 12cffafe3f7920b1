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
	// counters has the number reached at each level, by numbering scheme. Lists that share a scheme continue each
	// other, unless they restart.
	counters  map[string]*[listLevels]int
	isStarted map[string]bool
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
		styles:    index(styles, "style", "styleId"),
		lists:     index(numbering, "num", "numId"),
		schemes:   index(numbering, "abstractNum", "abstractNumId"),
		counters:  map[string]*[listLevels]int{},
		isStarted: map[string]bool{},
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

// heading returns a paragraph's heading level from 1, or 0 for body text. It can go by a style's name, because the file
// has the English name whatever the language of Word.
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

// nextMarker advances the paragraph's list, and returns its marker, such as "2.a)". The marker is empty outside a list.
func (o *outline) nextMarker(properties *markup.Node) (depth int, marker string) {
	const longestMarker = 100
	id := o.property(properties, "numPr", "numId")
	if id == "" || id == "0" {
		return 0, ""
	}
	depth = listDepth(o.property(properties, "numPr", "ilvl"))
	scheme := o.lists[id].Child("abstractNumId").Attr("val")
	// The list's own levels override those of its scheme.
	var levels [listLevels]*markup.Node
	for _, from := range []*markup.Node{o.schemes[scheme], o.lists[id]} {
		for level := range from.All("lvl") {
			levels[listDepth(level.Attr("ilvl"))] = level
		}
	}

	if o.counters[scheme] == nil {
		o.counters[scheme] = new([listLevels]int)
	}
	counts := o.counters[scheme]
	if !o.isStarted[id] {
		o.isStarted[id] = true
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

	// In a template such as "%1.%2)", each placeholder stands for the number of that level.
	marker = levels[depth].Child("lvlText").Attr("val")
	if !strings.Contains(marker, "%") || len(marker) > longestMarker {
		return depth, bullet(levels[depth].Child("rPr", "rFonts").Attr("ascii"), marker)
	}
	for i, level := range levels[:depth+1] {
		n := number(level.Child("start").Attr("val")) + max(counts[i], 1) - 1
		marker = strings.ReplaceAll(marker, "%"+strconv.Itoa(i+1), numeral(n, level.Child("numFmt").Attr("val")))
	}
	return depth, marker
}

// listDepth reads the depth of a list's item, from 0, and clamps it to the levels that there are.
func listDepth(value string) int { return min(max(number(value), 0), listLevels-1) }

// numeral writes a number in one of Word's formats, such as lowerLetter (a to z, then aa) or upperRoman. Numbers that
// are too large for it, and other formats, get digits.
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
