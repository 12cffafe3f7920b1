package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/lazyregexp"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/sdk"
)

// longestResult is how many bytes of a field's result are remembered, which is enough for the text of a link.
const longestResult = 500

// field is a code, such as HYPERLINK "https://example.org", and the result that Word last showed for it.
// Its parts are runs between marks, which may lie in several paragraphs.
type field struct {
	code, result strings.Builder
	// form has the settings and the value of a check box, a drop-down or a text input.
	form *markup.Node
}

func (w word) fieldCharacter(scope runScope, n *markup.Node) {
	switch n.Attr("fldCharType") {
	case "begin":
		w.fields = append(w.fields, &field{form: n.Child("ffData")})
	case "end":
		if len(w.fields) == 0 {
			return
		}
		ended := w.fields[len(w.fields)-1]
		w.fields = w.fields[:len(w.fields)-1]
		w.fieldResult(ended.result.String())
		w.endField(scope, ended.code.String(), ended.result.String(), ended.form)
	}
}

func (w word) fieldCode(text string) {
	if len(w.fields) > 0 {
		w.fields[len(w.fields)-1].code.WriteString(text)
	}
}

func (w word) fieldResult(text string) {
	if len(w.fields) == 0 {
		return
	}
	result := &w.fields[len(w.fields)-1].result
	if result.Len() < longestResult {
		result.WriteString(text)
	}
}

// endField adds what the field's result leaves out: the target of a link, or the value of a field that has no result.
func (w word) endField(scope runScope, code, result string, form *markup.Node) {
	name, rest, _ := strings.Cut(strings.TrimSpace(code), " ")
	name = strings.ToUpper(name)
	if name == "HYPERLINK" {
		target, _ := fieldArguments(rest)
		w.Link(sdk.LinkURL, target, result)
	}
	if strings.TrimSpace(result) != "" {
		return
	}
	switch {
	case form != nil:
		scope.out.writeSeparated(formValue(form))
	case name == "SYMBOL":
		character, switches := fieldArguments(rest)
		code, err := strconv.ParseUint(character, 0, 21)
		if err == nil {
			scope.format.useFont(cmp.Or(switches[`\f`], scope.format.font))
			w.write(scope, string(rune(code)))
		}
	case name == "MACROBUTTON":
		_, label, _ := strings.Cut(strings.TrimSpace(rest), " ")
		w.write(scope, strings.TrimSpace(label))
	case name == "EQ":
		// Word's oldest equations have no result, but their code is linear already: \f(3,8) is a fraction.
		scope.out.writeSeparated(strings.TrimSpace(rest))
	}
}

var fieldWord = lazyregexp.New(`"[^"]*"|[^\s"]+`)

// fieldArguments returns a code's argument, and the values of its switches, such as \l "top".
func fieldArguments(code string) (argument string, switches map[string]string) {
	switches = map[string]string{}
	pending := ""
	for _, word := range fieldWord().FindAllString(code, -1) {
		value := strings.ReplaceAll(strings.Trim(word, `"`), `\\`, `\`)
		switch {
		case word == `\h` || word == `\m` || word == `\n`: // These take no value.
		case len(word) == 2 && word[0] == '\\':
			pending = word
		case pending != "":
			switches[pending] = value
			pending = ""
		case argument == "":
			argument = value
		}
	}
	return argument, switches
}

func formValue(form *markup.Node) string {
	box := form.Child("checkBox")
	if box != nil {
		return checkBox(isOn(cmp.Or(box.Child("checked"), box.Child("default"))))
	}
	list := form.Child("ddList")
	entries := slices.Collect(list.All("listEntry"))
	chosen := number(cmp.Or(list.Child("result"), list.Child("default")).Attr("val"))
	value := form.Child("textInput", "default").Attr("val")
	if chosen >= 0 && chosen < len(entries) {
		value = entries[chosen].Attr("val")
	}
	return cmp.Or(strings.TrimSpace(value), unfilled(""))
}

// controlValue returns the text of a check box or of an unfilled content control. For any other control, differs is
// false, and the content is to be read as usual.
func (w word) controlValue(properties, content *markup.Node) (value string, differs bool) {
	box := properties.Child("checkbox")
	if box != nil {
		return checkBox(isOn(box.Child("checked"))), true
	}
	if properties == nil || properties.Child("picture") != nil {
		return "", false
	}
	shown := bareText(content)
	// A program that fills in a form may replace the prompt and leave the flag. LibreOffice may do the opposite.
	prompt, isKnown := w.prompts[properties.Child("placeholder", "docPart").Attr("val")]
	isReplaced := isKnown && compose.Squeeze(prompt) != compose.Squeeze(shown)
	if isStockPrompt(shown) || isOn(properties.Child("showingPlcHdr")) && !isReplaced {
		return unfilled(shown), true
	}
	return "", false
}

// isFormField tells a control that holds one value from one that only marks a part of the document.
func isFormField(properties *markup.Node) bool {
	kinds := []string{"showingPlcHdr", "checkbox", "text", "date", "dropDownList", "comboBox"}
	return slices.ContainsFunc(kinds, func(kind string) bool { return properties.Child(kind) != nil })
}

func (w word) inlineControl(scope runScope, n *markup.Node) {
	value, differs := w.controlValue(n.Child("sdtPr"), n.Child("sdtContent"))
	if differs {
		scope.out.writeSeparated(value)
	} else {
		w.runs(scope, n.Child("sdtContent"))
	}
}

// blockControl reads a content control around paragraphs. One may hold the whole document.
func (w word) blockControl(e element) {
	var properties *markup.Node
	for child := range e.children {
		switch {
		case child.name == "sdtPr":
			properties = child.tree()
		case child.name != "sdtContent":
		case !isFormField(properties):
			w.blocks(child)
		default:
			content := child.tree()
			value, differs := w.controlValue(properties, content)
			if differs {
				w.Paragraph(value)
			} else {
				w.blocks(inMemory(content))
			}
		}
	}
}
