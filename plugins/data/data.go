// Package data is the stock loader for JSON, YAML, TOML, XML and notebooks. It writes each value on a line with the
// path of its keys, so {"db": {"port": 5432}} becomes "db.port: 5432".
//
// Each format has a reader, such as json.go, that reports the file's values in order. values.go groups them into
// records, and printer.go writes the lines. Notebooks are prose and code, and notebook.go writes them directly.
package data

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/sniff"
	"github.com/anole/anole/sdk"
)

// maxParsedBytes bounds the YAML or TOML that a parser is given at once, since it builds a tree of all of it.
const maxParsedBytes = 16 << 20

// After one of these errors, the file is indexed as plain text.
var (
	errValueTooLarge = fmt.Errorf("one value has over %d MB", maxParsedBytes>>20)
	errTooMuchText   = errors.New("with the keys beside each value it would be too large")
)

type format struct {
	name string
	read func(w *compose.Writer, text string) error
}

var (
	jsonFormat = format{"JSON", readJSON}
	formats    = map[string]format{
		".yaml":  {"YAML", readYAML},
		".yml":   {"YAML", readYAML},
		".toml":  {"TOML", readTOML},
		".xml":   {"XML", readXML},
		".ipynb": {"a notebook", readNotebook},
	}
)

// Loader returns the "data" loader. A file with an unknown extension is read as JSON.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info: sdk.Info{
			Name:        "data",
			Version:     "4",
			Description: "JSON, YAML, TOML, XML and notebooks, with each value beside its keys.",
			Settings:    []sdk.Setting{decode.Setting},
		},
		Match: strings.Fields("*.json *.jsonl *.ndjson *.yaml *.yml *.toml *.xml *.ipynb"),
		Load:  load,
	}
}

func load(settings sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	f, known := formats[strings.ToLower(path.Ext(file.Name))]
	if !known {
		f = jsonFormat
	}
	plain, err := decode.File(settings, file.Data, markup.Declared(file.Data))
	if err != nil || strings.TrimSpace(plain.Text) == "" {
		return nil, err
	}
	if sniff.IsHTML(file.Data) {
		return nil, decode.Mistaken(file.Data, f.name, "")
	}

	plain.ContentType = "data"
	w := &compose.Writer{Document: sdk.Document{ContentType: "data", Warnings: plain.Warnings}}
	err = f.read(w, plain.Text)
	if err == nil && w.Full() {
		err = errTooMuchText
	}

	coded, hasCode := errors.AsType[*sdk.Error](err)
	switch {
	case hasCode:
		return nil, coded
	case err != nil:
		warning := fmt.Sprintf("it was indexed as text, because it cannot be read as %s (%.200s)",
			f.name, compose.Squeeze(err.Error()))
		plain.Warnings = append(plain.Warnings, warning)
		return []sdk.Document{plain}, nil
	case w.Len() == 0 && w.ContentType == "data": // The file has no values, like "{}".
		return []sdk.Document{plain}, nil
	}
	return w.Finish("the notebook's cells are empty")
}
