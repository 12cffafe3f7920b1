package rank

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// maxText bounds a description, and all of a tool's parameters.
const maxText = 8 << 10

// Tool is the part of a tool's definition that is searched.
type Tool struct {
	Server, Name, Title, Description string
	Schema                           json.RawMessage
}

var wordBoundary = regexp.MustCompile(`([a-z\d])([A-Z])|[_./:-]+`)

// spelledOut turns an identifier into words, for a model that was trained on prose.
func spelledOut(name string) string {
	return strings.Join(strings.Fields(wordBoundary.ReplaceAllString(name, "$1 $2")), " ")
}

func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), maxText)], "") }

// parameters returns a line for each parameter, with its description and its choices.
func (t Tool) parameters() (lines []string) {
	var schema struct {
		Properties map[string]struct {
			Description string
			Enum        []string
		}
	}
	_ = json.Unmarshal(t.Schema, &schema) // Whatever has another shape is left out.
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		p := schema.Properties[name]
		lines = append(lines, spelledOut(name)+": "+p.Description+" "+strings.Join(p.Enum, " "))
	}
	return lines
}

// prose returns the description on one line, or else whatever stands in for it.
func (t Tool) prose() string {
	oneLine := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	description := oneLine(t.Description)
	if description == "" {
		description = oneLine(t.Title + " " + strings.Join(t.parameters(), " "))
	}
	return clip(cmp.Or(description, spelledOut(t.Name)))
}

// boilerplate returns the parameters that so many of a server's tools take that they tell none apart.
func (g Group) boilerplate() map[string]bool {
	// A parameter is boilerplate if more than three tools, and more than a tenth of them, take it.
	const fewTools = 3
	uses := map[string]int{}
	common := map[string]bool{}
	for _, t := range g.Tools {
		for _, line := range t.parameters() {
			uses[line]++
			common[line] = uses[line] > max(fewTools, len(g.Tools)/10)
		}
	}
	return common
}

func (t Tool) document(key int, boilerplate map[string]bool) *corpus.Document {
	own := slices.DeleteFunc(t.parameters(), func(line string) bool { return boilerplate[line] })
	doc := &corpus.Document{
		Key: uint64(key), Source: t.Server, Title: t.Name, Text: clip(t.Title + "\n" + t.Description),
		Metadata: map[string]any{"parameters": clip(strings.Join(own, "\n"))},
	}
	doc.Chunks = []corpus.Chunk{{Range: sdk.Range{End: len(doc.Text)}}}
	return doc
}
