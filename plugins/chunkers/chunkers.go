// Package chunkers holds the stock ways of cutting a document into passages.
//
// Begin with [Structure], the default. It divides a document into sections (section.go), and then cuts each where that
// costs least (cost.go). Source code is cut between its definitions instead (code.go).
//
// Every chunker returns ranges that have no white space at either end, start
// in increasing order, and together cover every other character of the text.
package chunkers

import (
	"github.com/anole/anole/plugins/internal/setting"
	"github.com/anole/anole/sdk"
)

const maxSize = 1_000_000

func sizeSetting(unit string, least, byDefault int) sdk.Setting {
	return sdk.Setting{
		Name:        "size",
		Type:        sdk.Integer,
		Description: "Greatest length of a chunk, in " + unit + ".",
		Default:     byDefault,
		Range:       []float64{float64(least), maxSize},
	}
}

func overlapSetting(unit string, byDefault int) sdk.Setting {
	return sdk.Setting{
		Name:        "overlap",
		Type:        sdk.Integer,
		Description: "How many " + unit + " of a chunk's end are repeated in the next. Less than size.",
		Default:     byDefault,
		Range:       []float64{0, maxSize},
	}
}

type cutFunc func(text string, size, overlap int) []sdk.Range

// overlapping makes a chunker that reads only the text, and whose two settings
// are a size and an overlap.
func overlapping(info sdk.Info, size, overlap sdk.Setting, cut cutFunc) sdk.Chunker {
	info.Settings = []sdk.Setting{size, overlap}
	chunk := func(settings sdk.Settings, doc sdk.Document) ([]sdk.Range, error) {
		n, err := setting.Int(settings, size)
		if err != nil {
			return nil, err
		}
		shared, err := setting.Int(settings, overlap)
		if err != nil {
			return nil, err
		}
		if shared >= n {
			return nil, sdk.Errorf(sdk.InvalidSettings,
				"overlap (%d) must be less than size (%d); lower overlap or raise size", shared, n)
		}
		return cut(doc.Text, n, shared), nil
	}
	return sdk.Chunker{Info: info, Chunk: chunk}
}
