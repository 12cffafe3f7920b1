package pdf

import (
	"cmp"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/pdf/internal/layout"
)

// These are PDFium's numbers for the types of a form field.
const (
	pushButton     = 1
	checkBox       = 2
	radioButton    = 3
	comboBox       = 4
	listBox        = 5
	signatureField = 7
)

const (
	passwordFlag = 1 << 13
	maxOptions   = 10_000
)

// openForm lets PDFium gather the fields. It is given no callbacks, and this build of it runs no scripts.
func (d *document) openForm() {
	const version, roomForCallbacks = 1, 512
	callbacks := make([]byte, roomForCallbacks)
	callbacks[0] = version
	d.form = d.call("FPDFDOC_InitFormFillEnvironment", d.file, d.store(callbacks))
}

func (p *pageReader) readField(widget handle, box layout.Box) {
	if p.form == 0 {
		p.openForm()
	}
	kind := p.call("FPDFAnnot_GetFormFieldType", p.form, widget)
	if kind < 0 {
		// PDFium finds the fields that the form does not list only when it is shown their page.
		p.call("FORM_OnAfterLoadPage", p.page, p.form)
		p.isKnownToForm = true
		kind = p.call("FPDFAnnot_GetFormFieldType", p.form, widget)
	}
	property := func(function string) string { return compose.Squeeze(p.text(function, p.form, widget)) }
	field := layout.Field{Box: box}
	field.Name = cmp.Or(property("FPDFAnnot_GetFormFieldAlternateName"), property("FPDFAnnot_GetFormFieldName"))
	switch kind {
	case pushButton, signatureField:
		return
	case checkBox, radioButton:
		field.IsBox = true
		field.Value = layout.EmptyBox
		if p.isChecked(widget) {
			field.Value = layout.CheckedBox
		}
		if kind == radioButton {
			field.Name += ": " + property("FPDFAnnot_GetFormFieldExportValue")
		}
	case comboBox, listBox:
		field.Value = cmp.Or(p.chosenOptions(widget), property("FPDFAnnot_GetFormFieldValue"))
	default:
		// A viewer shows only dots for a password.
		if p.call("FPDFAnnot_GetFormFieldFlags", p.form, widget)&passwordFlag != 0 {
			return
		}
		field.Value = property("FPDFAnnot_GetFormFieldValue")
		if kind < 0 {
			field.Value = compose.Squeeze(p.value("FPDFAnnot_GetStringValue", widget, "V"))
		}
	}
	if field.Value != "" {
		p.Fields = append(p.Fields, field)
	}
}

// isChecked goes by the appearance state that a box shows. Only a box without one is judged by its field's value.
func (p *pageReader) isChecked(widget handle) bool {
	state := p.value("FPDFAnnot_GetStringValue", widget, "AS")
	if state == "" {
		state = p.value("FPDFAnnot_GetStringValue", widget, "V")
	}
	if state == "" {
		return p.succeeds("FPDFAnnot_IsChecked", p.form, widget)
	}
	return state != "Off"
}

// chosenOptions returns the words that a list shows for its value, which may itself be a code.
func (p *pageReader) chosenOptions(widget handle) string {
	var chosen []string
	for i := range min(p.call("FPDFAnnot_GetOptionCount", p.form, widget), maxOptions) {
		if p.succeeds("FPDFAnnot_IsOptionSelected", p.form, widget, i) {
			chosen = append(chosen, p.text("FPDFAnnot_GetOptionLabel", p.form, widget, i))
		}
	}
	return compose.Squeeze(strings.Join(chosen, ", "))
}
