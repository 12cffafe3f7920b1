package office

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/markup"
)

func (o *odt) readControls(n *markup.Node) {
	for _, child := range n.Children() {
		id := child.Attr("id")
		if id != "" {
			o.controls[id] = child
		}
		o.readControls(child)
	}
}

// formField writes a form's control, one of Word's fields as LibreOffice saves it, or a content control.
func (o *odt) formField(out *textBuilder, n *markup.Node, format textFormat) {
	switch {
	case n.Name == "control":
		id := n.Attr("control")
		out.writeSeparated(controlText(o.controls[id]))
		delete(o.controls, id) // A control has one place, however often a damaged file names it.
	case n.Name == "placeholder" || isTrue(n.Attr("showing-place-holder")) || isStockPrompt(n.Content()):
		out.writeSeparated(unfilled(n.Content()))
	case n.Name != "content-control":
		out.writeSeparated(fieldmarkValue(n))
	case isTrue(n.Attr("checkbox")):
		out.writeSeparated(checkBox(isTrue(n.Attr("checked"))))
	default:
		o.spans(out, n, format)
	}
}

func controlText(control *markup.Node) string {
	if control == nil {
		return ""
	}
	// The attributes without "current" have only the value to which the form resets.
	var value string
	switch control.Name {
	case "password", "hidden", "button", "image", "image-frame":
		return ""
	case "fixed-text", "frame":
		return control.Attr("label")
	case "checkbox", "radio":
		isTicked := control.Attr("current-state") == "checked" || isTrue(control.Attr("current-selected"))
		return strings.TrimSpace(checkBox(isTicked) + " " + control.Attr("label"))
	case "listbox":
		var chosen []string
		for option := range control.All("option") {
			if isTrue(option.Attr("current-selected")) {
				chosen = append(chosen, cmp.Or(option.Attr("label"), option.Content(), option.Attr("value")))
			}
		}
		value = strings.Join(chosen, ", ")
	default:
		var lines []string
		for p := range control.All("p") {
			lines = append(lines, p.Content())
		}
		value = cmp.Or(control.Attr("current-value"), strings.Join(lines, " "), control.Attr("value"))
	}
	return cmp.Or(compose.Squeeze(value), unfilled(""))
}

// fieldmarkValue returns "" for a field whose value follows it as ordinary text.
func fieldmarkValue(n *markup.Node) string {
	parameters := map[string]string{}
	var entries []string
	for parameter := range n.All("param") {
		parameters[parameter.Attr("name")] = parameter.Attr("value")
		if parameter.Attr("name") == "Dropdown_ListEntry" {
			entries = append(entries, parameter.Attr("value"))
		}
	}
	switch path.Ext(n.Attr("type")) {
	case ".FORMCHECKBOX":
		return checkBox(isTrue(parameters["Checkbox_Checked"]))
	case ".FORMDROPDOWN":
		chosen, err := strconv.Atoi(parameters["Dropdown_Selected"])
		if err != nil || chosen < 0 || chosen >= len(entries) {
			return unfilled("")
		}
		return entries[chosen]
	}
	return ""
}
