// Package data is the stock loader for JSON, YAML, TOML, XML and notebooks. It
// writes each value on a line with the path of its keys.
package data

import (
	"errors"
	"path"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/internal/markup"
	"github.com/anole/anole/plugins/internal/sniff"
	"github.com/anole/anole/sdk"
)

type format struct {
	name string
	read func(w *compose.Writer, text string) error
}

var (
	jsonFormat = format{"JSON", readJSON}
	formats    = map[string]format{
		".yaml": {"YAML", readYAML}, ".yml": {"YAML", readYAML}, ".toml": {"TOML", readTOML}, ".xml": {"XML", readXML}, ".ipynb": {"a notebook", readNotebook},
	}
)

// Loader returns the "data" loader. A file with an unknown extension is read as JSON.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info: sdk.Info{
			Name:        "data",
			Version:     "2",
			Description: "JSON, YAML, TOML, XML and notebooks, with each value beside its keys.",
		},
		Match: strings.Fields("*.json *.jsonl *.ndjson *.yaml *.yml *.toml *.xml *.ipynb"),
		Load:  load,
	}
}

func load(_ sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	f, known := formats[strings.ToLower(path.Ext(file.Name))]
	if !known {
		f = jsonFormat
	}
	plain, err := decode.Document(file.Data, markup.Declared(file.Data))
	if err != nil || strings.TrimSpace(plain.Text) == "" {
		return nil, err
	} else if sniff.IsHTML(file.Data) {
		return nil, decode.Mistaken(file.Data, f.name, "")
	}
	w := &compose.Writer{Document: sdk.Document{ContentType: "data", Warnings: plain.Warnings}}
	err = f.read(w, plain.Text)
	if refusal, ok := errors.AsType[*sdk.Error](err); ok {
		return nil, refusal
	} else if err != nil {
		reason := []rune(compose.Squeeze(err.Error()))
		plain.ContentType = "data"
		plain.Warnings = append(plain.Warnings, "it was indexed as text, because it cannot be read as "+f.name+" ("+string(reason[:min(len(reason), 200)])+")")
		return []sdk.Document{plain}, nil
	} else if w.Len() == 0 && w.ContentType == "data" { // such as {} or a file of comments
		return []sdk.Document{plain}, nil
	}
	return w.Finish("the notebook's cells are empty")
}
