package rank

import (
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

// Tool is what there is to find a tool by.
type Tool struct {
	Server, Name, Title, Description string
	Schema                           json.RawMessage
}

var seam = regexp.MustCompile(`([a-z\d])([A-Z])|[_./:-]+`)

// words spells out an identifier, for a model that was trained on prose.
func words(name string) string {
	return strings.Join(strings.Fields(seam.ReplaceAllString(name, "$1 $2")), " ")
}

func clip(s string) string { return strings.ToValidUTF8(s[:min(len(s), maxText)], "") }

// parameters returns a line for each, with its description and its choices.
func (t Tool) parameters() (lines []string) {
	var schema struct {
		Properties map[string]struct {
			Description string
			Enum        []string
		}
	}
	_ = json.Unmarshal(t.Schema, &schema) // what has another shape is left out
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		p := schema.Properties[name]
		lines = append(lines, words(name)+": "+p.Description+" "+strings.Join(p.Enum, " "))
	}
	return lines
}

// inputs are the two texts whose vectors are averaged. The first sentence says what a tool
// does, and would alone be lost in the advice that follows it.
func (t Tool) inputs() [2]sdk.Input {
	text := strings.Join(strings.Fields(t.Description), " ")
	if text == "" {
		text = t.Title + " " + strings.Join(t.parameters(), " ")
	}
	text, name := clip(text), strings.TrimSpace(words(t.Server)+" "+words(t.Name))
	first, _, _ := strings.Cut(text, ". ")
	return [2]sdk.Input{{Context: name, Text: text}, {Context: name, Text: first}}
}

// boilerplate returns the parameters that so many of a server's tools take that they tell none apart.
func (g Group) boilerplate() map[string]bool {
	uses, common := map[string]int{}, map[string]bool{}
	for _, t := range g.Tools {
		for _, line := range t.parameters() {
			uses[line]++
			common[line] = uses[line] > max(3, len(g.Tools)/10)
		}
	}
	return common
}

func (t Tool) document(key int, vector []float32, boilerplate map[string]bool) *corpus.Document {
	own := slices.DeleteFunc(t.parameters(), func(line string) bool { return boilerplate[line] })
	doc := &corpus.Document{
		Key: uint64(key), Source: t.Server, Title: t.Name, Text: clip(t.Title + "\n" + t.Description),
		Metadata: map[string]any{"parameters": clip(strings.Join(own, "\n"))},
	}
	doc.Chunks = []corpus.Chunk{{Range: sdk.Range{End: len(doc.Text)}}}
	if vector != nil {
		doc.Chunks[0].Embeddings = []corpus.Embedding{{Space: corpus.TextSpace, Vectors: [][]float32{vector}}}
	}
	return doc
}
