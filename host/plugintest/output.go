package plugintest

import (
	"bytes"
	"unicode/utf8"

	"github.com/anole/anole/sdk"
)

// Output is what a plugin made of one input.
type Output struct {
	Plugin string   `json:"plugin"`
	Kind   sdk.Kind `json:"kind"`
	// Items are set for a source, and Alternatives for an expander.
	Items        []Item            `json:"items,omitempty"`
	Alternatives []sdk.Alternative `json:"alternatives,omitempty"`
	// Change is set for a transformer.
	Change *Change `json:"change,omitempty"`
	// Documents are what a loader returned, or the document after a transformer's change. The other kinds give Pieces.
	Documents []Document `json:"documents,omitempty"`
	Pieces    []Piece    `json:"pieces,omitempty"`
	Warnings  []string   `json:"warnings,omitempty"`
	// Error is the plugin's refusal, or the host's account of its crash.
	Error string `json:"error,omitempty"`
	// Log is what the plugin printed, with any panic in full.
	Log string `json:"log,omitempty"`
}

// Document is an [sdk.Document] whose JSON includes the text and the part.
type Document struct {
	sdk.Document
	Text string `json:"text"`
	Part *Part  `json:"part,omitempty"`
}

func show(d sdk.Document) Document {
	shown := Document{Document: d, Text: d.Text}
	if d.Part != nil {
		shown.Part = &Part{*d.Part, contentOf(d.Part.Data)}
	}
	return shown
}

// Part is a file within a file, with its content.
type Part struct {
	sdk.Part
	Content
}

// Item is what a source has listed, with its content or the Error from reading it.
type Item struct {
	sdk.Item
	Content
	Error string `json:"error,omitempty"`
}

// Content stands for the bytes that the host would load. It has their Text only if they are UTF-8.
type Content struct {
	Bytes int    `json:"bytes"`
	Text  string `json:"text,omitempty"`
}

func contentOf(data []byte) Content {
	content := Content{Bytes: len(data)}
	if utf8.Valid(data) && !bytes.Contains(data, []byte{0}) {
		content.Text = string(data)
	}
	return content
}

// Change is an [sdk.Change] whose edits say what they replace.
type Change struct {
	sdk.Change
	Edits []Edit `json:"edits,omitempty"`
}

// Edit is an [sdk.Edit] with the Old text of its range.
type Edit struct {
	sdk.Edit
	Old string `json:"old"`
}

// Piece is a chunk, a window with its vector, a hit with its score, or a caption.
type Piece struct {
	Range  *sdk.Range `json:"range,omitempty"`
	Text   string     `json:"text"`
	Vector []float32  `json:"vector,omitempty"`
	*sdk.Score
}
