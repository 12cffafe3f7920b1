// Subtitles is a loader for SubRip and WebVTT files. A hit cites the moment at
// which its words are spoken.
package main

import (
	"html"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
	"github.com/anole/anole/sdk/wasm"
)

func init() {
	wasm.Register(sdk.Module{Name: "subtitles", Version: "1.0.0", Loaders: []sdk.Loader{{
		Info:  sdk.Info{Name: "subtitles", Description: "Reads SubRip and WebVTT subtitles."},
		Match: []string{"*.srt", "*.vtt"},
		Load:  load,
	}}})
}

// A Wasm plugin's main never runs.
func main() {}

var (
	timing = regexp.MustCompile(`^((?:\d+:)?\d\d:\d\d)[.,]\d+ *-->`)
	markup = regexp.MustCompile(`</?[a-zA-Z0-9][^>]*>|\{\\[^}]*\}`)
)

func load(_ sdk.Settings, file sdk.File) ([]sdk.Document, error) {
	if !utf8.Valid(file.Data) {
		return nil, sdk.Errorf(sdk.Unsupported, "the file is not UTF-8; convert it")
	}

	doc := sdk.Document{ContentType: "subtitles"}
	var text strings.Builder
	// A cue is a line of times and then the words, up to a blank line. Outside a cue, moment is empty.
	moment := ""
	for line := range strings.SplitSeq(string(file.Data), "\n") {
		if match := timing.FindStringSubmatch(line); match != nil {
			moment = match[1]
			continue
		}
		if strings.TrimSpace(line) == "" {
			moment = ""
		}
		words := strings.Fields(html.UnescapeString(markup.ReplaceAllString(line, "")))
		if moment != "" && len(words) > 0 {
			doc.Marks = append(doc.Marks, sdk.Mark{At: text.Len(), Part: moment})
			text.WriteString(strings.Join(words, " ") + "\n")
		}
	}

	doc.Text = text.String()
	if doc.Text == "" {
		return nil, sdk.Errorf(sdk.NoText, "there are no subtitles in the file")
	}
	return []sdk.Document{doc}, nil
}
