package office

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/inline"
	"github.com/anole/anole/plugins/internal/markup"
)

const (
	// smallestShift is in half points. Converters move text by less, only to line it up.
	smallestShift = 3
	// longestShifted is in bytes. A longer text that was moved up or down is neither an index nor an exponent.
	longestShifted = 20
)

// wordFormat tracks separately the properties that have the same effect, such as single and double strikes, because a
// style may set one and a run clear the other.
type wordFormat struct {
	textFormat
	// otherFont is for the characters beyond ASCII.
	otherFont            string
	strike, doubleStrike bool
	// shift is how far the text is raised, in half points.
	shift float64
}

// runScope is where runs are written, and the format that they have unless they say otherwise.
type runScope struct {
	out    *textBuilder
	format wordFormat
	// hasBaseline says that some of the paragraph's text is on the line, so that other text can stand out from it.
	hasBaseline bool
}

func (w word) scopeOf(out *textBuilder, paragraph *markup.Node) runScope {
	scope := runScope{out: out}
	w.applyStyle(&scope.format, paragraph.Child("pPr", "pStyle").Attr("val"))
	for run := range paragraph.All("r") {
		shift := w.scopeOfRun(scope, run).format.shift
		if math.Abs(shift) < smallestShift && strings.TrimSpace(run.Child("t").Content()) != "" {
			scope.hasBaseline = true
			break
		}
	}
	return scope
}

func (w word) scopeOfRun(scope runScope, run *markup.Node) runScope {
	format := &scope.format
	properties := run.Child("rPr")
	w.applyStyle(format, properties.Child("rStyle").Attr("val"))
	format.apply(properties)
	isShifted := math.Abs(format.shift) >= smallestShift && scope.hasBaseline && format.Position == inline.Baseline
	if isShifted && len(bareText(run)) <= longestShifted {
		format.Position = shiftedBy(format.shift)
	}
	return scope
}

func (w word) applyStyle(format *wordFormat, id string) {
	for _, style := range slices.Backward(w.inherited(id)) {
		format.apply(style.Child("rPr"))
	}
}

// useFont sets one font for all characters.
func (f *wordFormat) useFont(name string) {
	f.font = name
	f.otherFont = name
}

// apply overrides a format with the properties of a style or a run.
func (f *wordFormat) apply(properties *markup.Node) {
	for _, property := range properties.Children() {
		switch property.Name {
		case "strike":
			f.strike = isOn(property)
		case "dstrike":
			f.doubleStrike = isOn(property)
		case "vanish":
			f.hidden = isOn(property)
		case "vertAlign":
			f.Position = wordPositions[property.Attr("val")]
		case "position":
			f.shift = halfPoints(property.Attr("val"))
		case "rFonts":
			ascii := cmp.Or(property.Attr("asciiTheme"), property.Attr("ascii"))
			f.font = cmp.Or(ascii, f.font)
			f.otherFont = cmp.Or(property.Attr("hAnsiTheme"), property.Attr("hAnsi"), ascii, f.otherFont)
		}
	}
	f.Struck = f.strike || f.doubleStrike
}

var wordPositions = map[string]inline.Position{"superscript": inline.Raised, "subscript": inline.Lowered}

// halfPoints reads "6", or "3pt" as strict files have it.
func halfPoints(value string) float64 {
	points, isPoints := strings.CutSuffix(value, "pt")
	if isPoints {
		return 2 * decimal(points)
	}
	return decimal(value)
}
