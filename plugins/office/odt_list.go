package office

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/anole/anole/plugins/internal/markup"
)

// odtList is a list with those inside it.
type odtList struct {
	style string
	// counts has the number of the latest item at each depth.
	counts *[listLevels]int
	write  func(depth int, marker string, content element)
}

// list writes a list in the running text.
func (o *odt) list(e element) {
	o.readList(e, func(depth int, marker string, content element) {
		switch content.name {
		case "p":
			o.Item(depth, cmp.Or(marker, "-"), o.paragraphText(content.tree()))
		case "h":
			o.heading(content.tree(), marker)
		default:
			o.block(content)
		}
		o.flush()
	})
}

// innerList adds a list to the text of a cell or a note.
func (o *odt) innerList(out *textBuilder, n *markup.Node) {
	o.readList(inMemory(n), func(_ int, marker string, content element) {
		text := o.paragraphText(content.tree())
		// A number in an empty cell numbers its row, but a bullet there says nothing.
		if text != "" || marker != "-" {
			out.plain(marker + " " + text + " ")
		}
	})
}

// readList reads an outermost list, which may continue the numbers of an earlier one.
func (o *odt) readList(e element, write func(depth int, marker string, content element)) {
	list := odtList{style: e.attr("style-name"), write: write}
	if isTrue(e.attr("continue-numbering")) {
		list.counts = o.counters["style "+list.style]
	}
	list.counts = cmp.Or(o.counters[e.attr("continue-list")], list.counts, new([listLevels]int))
	o.counters["style "+list.style] = list.counts
	if e.attr("id") != "" {
		o.counters[e.attr("id")] = list.counts
	}
	o.items(e, list, 0)
}

func (o *odt) items(e element, list odtList, depth int) {
	list.style = cmp.Or(e.attr("style-name"), list.style)
	for item := range e.children {
		start := item.attr("start-value")
		// Only an item's first paragraph has its marker, and a list's header has none.
		isCounted := item.name == "list-item"
		// An item may have the number as it was last shown, which serves if the list has no style.
		shown := ""
		for child := range item.children {
			if child.name == "number" {
				shown = child.tree().Content()
				continue
			}
			marker := ""
			if isCounted && (child.name == "p" || child.name == "h") {
				marker = o.nextMarker(list, depth, start)
				if list.style == "" {
					marker = cmp.Or(shown, marker)
				}
				isCounted = false
			}
			if child.name == "list" {
				o.items(child, list, min(depth+1, listLevels-1))
			} else {
				list.write(depth, marker, child)
			}
		}
	}
}

// headingNumber advances the outline, and returns the marker of a heading that is in no list.
func (o *odt) headingNumber(n *markup.Node) string {
	if isTrue(n.Attr("is-list-header")) || !o.followsOutline(n.Attr("style-name")) {
		return ""
	}
	start := ""
	if isTrue(n.Attr("restart-numbering")) {
		start = cmp.Or(n.Attr("start-value"), "1")
	}
	depth := min(max(number(n.Attr("outline-level")), 1), listLevels) - 1
	return o.nextMarker(odtList{style: outlineStyle, counts: &o.headings}, depth, start)
}

var odtNumerals = map[string]string{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}

// nextMarker advances a list, and returns the marker of its new item. If start is not empty, it is that item's number.
func (o *odt) nextMarker(list odtList, depth int, start string) (marker string) {
	var levels [listLevels]*markup.Node
	for _, level := range o.listStyles[list.style].Children() {
		at := number(level.Attr("level")) - 1
		if at >= 0 && at < listLevels {
			levels[at] = level
		}
	}
	level := levels[depth]
	if start == "" && list.counts[depth] == 0 {
		start = level.Attr("start-value")
	}
	list.counts[depth]++
	if start != "" {
		list.counts[depth] = number(start)
	}
	clear(list.counts[depth+1:])
	if level == nil || level.Name == "list-level-style-bullet" || level.Name == "list-level-style-image" {
		font := level.Child("text-properties")
		return bullet(cmp.Or(o.fonts[font.Attr("font-name")], font.Attr("font-family")), level.Attr("bullet-char"))
	}
	if level.Attr("num-format") == "" {
		return "-" // The level only indents its items.
	}
	shown := min(max(number(level.Attr("display-levels")), 1), depth+1)
	var numerals []string
	for i := depth + 1 - shown; i <= depth; i++ {
		numerals = append(numerals, numeral(max(list.counts[i], 1), odtNumerals[levels[i].Attr("num-format")]))
	}
	marker = strings.Join(numerals, ".")
	return fmt.Sprintf("%.40s%s%.40s", level.Attr("num-prefix"), marker, level.Attr("num-suffix"))
}
