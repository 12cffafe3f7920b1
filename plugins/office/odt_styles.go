package office

import (
	"cmp"
	"encoding/xml"
	"math"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/inline"
	"github.com/anole/anole/plugins/internal/markup"
)

// odtStyles has named styles and automatic ones, which is how OpenDocument writes any direct formatting.
type odtStyles struct {
	styles     map[styleKey]odtStyle
	listStyles map[string]*markup.Node
	// fonts gives the family for the name under which the file declares a font.
	fonts map[string]string
}

// outlineStyle is the key of the list style that numbers headings. No style's name can have a space.
const outlineStyle = "outline style"

type styleKey struct{ family, name string }

// odtStyle has the properties that matter, each empty unless the style sets it.
type odtStyle struct {
	parent, position, lineThrough, display, fontName, fontFamily string
	// weight is for cells, and visibility for slides.
	weight, visibility string
	// leavesOutline says that the style names a list style of its own, or none, in place of that of headings.
	leavesOutline bool
}

func newOdtStyles() odtStyles {
	return odtStyles{
		styles:     map[styleKey]odtStyle{},
		listStyles: map[string]*markup.Node{},
		fonts:      map[string]string{},
	}
}

// readStyles adds the styles, list styles and fonts that are defined in e.
func (s odtStyles) readStyles(e element) {
	switch e.name {
	case "font-face":
		s.fonts[e.attr("name")] = e.attr("font-family")
	case "list-style":
		n := e.tree()
		s.listStyles[n.Attr("name")] = n
	case "outline-style":
		s.listStyles[outlineStyle] = e.tree()
	case "style":
		n := e.tree()
		family := n.Attr("family")
		if !slices.Contains([]string{"text", "paragraph", "table-cell", "drawing-page"}, family) {
			return
		}
		text := n.Child("text-properties")
		s.styles[styleKey{family, n.Attr("name")}] = odtStyle{
			leavesOutline: leavesOutline(n),
			parent:        n.Attr("parent-style-name"),
			position:      text.Attr("text-position"),
			lineThrough:   cmp.Or(text.Attr("text-line-through-style"), text.Attr("text-line-through-type")),
			display:       text.Attr("display"),
			fontName:      text.Attr("font-name"),
			fontFamily:    text.Attr("font-family"),
			weight:        text.Attr("font-weight"),
			visibility:    n.Child("drawing-page-properties").Attr("visibility"),
		}
	default:
		for child := range e.children {
			s.readStyles(child)
		}
	}
}

// styled returns a format as it is changed by a style and by those that it inherits from. The chain is bounded, since
// in a damaged file it may form a loop.
func (s odtStyles) styled(format textFormat, family, name string) textFormat {
	var chain []odtStyle
	for name != "" && len(chain) < longestStyleChain {
		style := s.styles[styleKey{family, name}]
		chain = append(chain, style)
		name = style.parent
	}
	for _, style := range slices.Backward(chain) {
		if style.position != "" {
			format.Position = odtPosition(style.position)
		}
		if style.lineThrough != "" {
			format.Struck = style.lineThrough != "none"
		}
		if style.display != "" {
			format.hidden = style.display == "none"
		}
		if style.weight != "" {
			format.isBold = style.weight == "bold"
		}
		format.font = cmp.Or(s.fonts[style.fontName], style.fontName, style.fontFamily, format.font)
	}
	return format
}

// odtPosition reads a shift and a size, as in "super 58%" or "-33% 100%".
func odtPosition(value string) inline.Position {
	// Text of full size that is moved by less than this percentage is only being lined up.
	const smallestPercentage = 15
	shift, size, _ := strings.Cut(strings.ReplaceAll(value, "%", ""), " ")
	isSmaller := size != "" && decimal(size) < 100
	switch {
	case shift == "super":
		return inline.Raised
	case shift == "sub":
		return inline.Lowered
	case isSmaller || math.Abs(decimal(shift)) >= smallestPercentage:
		return shiftedBy(decimal(shift))
	}
	return inline.Baseline
}

// followsOutline reports whether a heading in a style takes the number that the document gives its level.
func (s odtStyles) followsOutline(name string) bool {
	for range longestStyleChain {
		style := s.styles[styleKey{"paragraph", name}]
		if style.leavesOutline {
			return false
		}
		if strings.HasPrefix(name, "Heading_20_") {
			return true
		}
		name = style.parent
	}
	return false
}

// leavesOutline reports whether a style replaces the numbering of headings. It looks for the attribute and not for its
// value, because an empty list style switches numbering off.
func leavesOutline(style *markup.Node) bool {
	return slices.ContainsFunc(style.Attrs, func(a xml.Attr) bool {
		return a.Name.Local == "list-style-name" && a.Value != "Outline"
	})
}

// isTitle is true of the style Title, and of the automatic style of a title that was formatted further.
func (s odtStyles) isTitle(name string) bool {
	return name == "Title" || name != "Subtitle" && s.styles[styleKey{"paragraph", name}].parent == "Title"
}
