// Package code is the stock loader for source code and configuration. In the languages that it has a grammar for,
// it finds definitions. In nearly every other, layout shows where declarations start.
//
// It runs as a process, so that it outlives a parser that fails and still loads the file. The parsers themselves
// are WebAssembly, and get the file's text and nothing else.
//
// Begin with load. Package symbols finds the definitions, and layout.go the declarations that indentation shows.
package code

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/anole/anole/plugins/code/internal/symbols"
	"github.com/anole/anole/plugins/code/internal/treesitter"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/sdk"
)

// Module returns the module of the "code" loader.
func Module() sdk.Module {
	return sdk.Module{Name: "code", Version: "1", MaxCalls: treesitter.MaxCalls, Loaders: []sdk.Loader{Loader()}}
}

// Loader returns the "code" loader.
func Loader() sdk.Loader {
	return sdk.Loader{
		Info: sdk.Info{
			Name:        "code",
			Version:     "2",
			Description: "Source code and configuration, with its definitions.",
			Settings:    []sdk.Setting{decode.Setting},
		},
		Match: globs(),
		// This is long enough for the parser's own limits to strike first, after which the file is still loaded.
		Seconds: 300,
		Load:    load,
	}
}

func load(settings sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	doc, err := decode.File(settings, file.Data, "")
	if err != nil || strings.TrimSpace(doc.Text) == "" {
		return nil, err
	}

	extension := strings.ToLower(path.Ext(file.Name))
	language := languageOf(file.Name, doc.Text)
	doc.ContentType = "code"
	doc.Metadata = map[string]any{"language": language}
	if isGenerated(doc.Text) {
		doc.Metadata["role"] = "generated"
	}
	doc.Blocks = appendDeclarations(nil, scanLines(doc.Text, extension), 0, 0)

	doc.Definitions, err = symbols.Find(language, extension, doc.Text)
	// A parser that cannot start is no fault of the file, which is tried again by the next run.
	if _, isCoded := errors.AsType[*sdk.Error](err); isCoded {
		return nil, err
	}
	if err != nil {
		doc.Warnings = append(doc.Warnings, fmt.Sprintf("its text is searched, but it has no definitions: %v", err))
	}
	return []sdk.Document{doc}, nil
}
