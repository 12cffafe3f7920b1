package office

import (
	"cmp"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/symbol"
)

// This file has the warnings about content that is not read.

const (
	unreadInk     = "handwriting or a drawing in ink was not read; convert it to text"
	unreadControl = "the value of an ActiveX control was not read; save the file as PDF to keep it"
	unreadChart   = "a chart was saved without its values; open the file and save it again"
)

// decorations are programs whose embedded objects are only pictures, or the invisible data of an add-in.
var decorations = []string{"PBrush", "Paint.", "MSPhotoEd.", "Photoshop.", "MS_ClipArt", "TCLayout."}

// embeddedObject warns of another program's object, which is named as in "Excel.Sheet.12" or not at all.
// It returns what stands for the object in a sentence.
func (f file) embeddedObject(program string) (mark string) {
	switch {
	case strings.HasPrefix(program, "Equation."):
		f.Warn("an equation made with Equation Editor 3 or MathType was not read; convert it to an Office equation")
		return "[equation]"
	case slices.ContainsFunc(decorations, func(name string) bool { return strings.HasPrefix(program, name) }):
		return ""
	}
	f.Warn("an embedded object (%.60s) was not read; save it as a file of its own", cmp.Or(program, "OLE"))
	return "[embedded object]"
}

func (f file) warnOfSymbols(font string) {
	f.Warn("some symbols (font: %.60s) are not known, and were written as %c; retype them as Unicode characters",
		cmp.Or(font, "default"), symbol.Unknown)
}
