package office

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/sdk"
)

// odt reads the body of an OpenDocument text.
type odt struct {
	file
	noteCounter
	listStyles map[string]*markup.Node
	// floating is what the current paragraph or table refers to. It is written after that.
	floating []func()
}

func (f file) openDocument() {
	if f.XML("META-INF/manifest.xml").Find("encryption-data") != nil {
		f.refuse(sdk.Encrypted, "the file is encrypted; save a copy without the password")
	}
	f.ContentType = "odt"
	f.properties(f.XML("meta.xml"))
	content := f.XML("content.xml")
	body := content.Find("body").Child("text")
	if body == nil {
		f.refuse(sdk.Unsupported, "the file is an OpenDocument, but not a text; save it as XLSX, PPTX or PDF")
	}
	o := &odt{file: f, listStyles: map[string]*markup.Node{}}
	for _, tree := range []*markup.Node{f.XML("styles.xml"), content} {
		for style := range tree.All("list-style") {
			o.listStyles[style.Attr("name")] = style
		}
	}
	o.blocks(body)
}

func (o *odt) blocks(n *markup.Node) {
	for _, kid := range n.Children() {
		o.block(kid)
	}
}

func (o *odt) block(n *markup.Node) {
	switch n.Name {
	case "tracked-changes": // it holds what was deleted
	case "h":
		o.Heading(number(n.Attr("outline-level")), o.text(n))
	case "p":
		if n.Attr("style-name") == "Title" {
			text := o.text(n)
			o.Title = cmp.Or(o.Title, text)
			o.Heading(1, text)
		} else {
			o.Paragraph(strings.TrimSpace(o.text(n)))
		}
	case "list":
		o.list(n, "", 0)
	case "table":
		var rows [][]string
		for row := range n.All("table-row") {
			var cells []string
			for _, cell := range row.Kids {
				if strings.HasSuffix(cell.Name, "table-cell") {
					cells = append(cells, o.text(cell))
				}
			}
			rows = append(rows, cells)
		}
		o.Table(rows)
	default:
		o.blocks(n)
	}
	o.settle()
}

func (o *odt) settle() {
	waiting := o.floating
	o.floating = nil
	for _, write := range waiting {
		write()
		o.settle()
	}
}

func (o *odt) list(n *markup.Node, style string, depth int) {
	style = cmp.Or(n.Attr("style-name"), style)
	numbered := false
	for level := range o.listStyles[style].All("list-level-style-number") {
		numbered = numbered || number(level.Attr("level")) == depth+1
	}
	count := 0
	for _, item := range n.Kids {
		for _, kid := range item.Kids {
			switch {
			case kid.Name == "list":
				o.list(kid, style, depth+1)
			case kid.Name == "p" && numbered && kid == item.Child("p"):
				count++
				o.Item(depth, strconv.Itoa(count)+".", o.text(kid))
			case kid.Name == "p":
				o.Item(depth, "-", o.text(kid))
			default:
				o.block(kid)
			}
		}
	}
}

func (o *odt) text(n *markup.Node) string {
	var out strings.Builder
	for _, kid := range n.Children() {
		switch kid.Name {
		case "":
			out.WriteString(strings.ReplaceAll(kid.Text, "\n", " "))
		case "s", "tab":
			out.WriteByte(' ')
		case "line-break":
			out.WriteByte('\n')
		case "binary-data":
		case "p", "h", "title", "desc":
			out.WriteString(" " + o.text(kid) + " ")
		case "a":
			text := o.text(kid)
			if target := kid.Attr("href"); !strings.HasPrefix(target, "#") {
				o.Link(sdk.LinkURL, target, text)
			}
			out.WriteString(text)
		case "note":
			mark := o.nextNote()
			out.WriteString(mark)
			o.floating = append(o.floating, func() { o.Paragraph(mark + ": " + compose.Squeeze(o.text(kid.Child("note-body")))) })
		case "annotation":
			var text string
			for p := range kid.All("p") {
				text += o.text(p) + " "
			}
			o.floating = append(o.floating, func() { o.Paragraph(comment(kid.Child("creator").Content(), text)) })
		case "text-box", "custom-shape":
			o.floating = append(o.floating, func() { o.blocks(kid) })
		default:
			out.WriteString(o.text(kid))
		}
	}
	return out.String()
}
