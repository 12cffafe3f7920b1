package sdk

// Transformer changes or drops a document after it is loaded, and before anything of it is stored.
// If it fails, the document is not stored.
type Transformer struct {
	Info

	// Transform returns what is to change. The document comes without its picture and warnings.
	Transform func(Settings, Document) (Change, error) `json:"-"`
}

// Change is what a transformer does to a document. Its zero value does nothing.
type Change struct {
	// Edits are in order and do not overlap. The host moves blocks and marks along, so citations stay exact.
	// It replaces the same words in the title, headings, links and metadata.
	Edits []Edit `json:"edits,omitempty"`
	// Replace has replacements in the title, headings, links and metadata, for words that are not in the text.
	Replace map[string]string `json:"replace,omitempty"`
	// Metadata is added to the document's metadata. A nil value removes its key.
	Metadata map[string]any `json:"metadata,omitempty"`
	// Drop leaves the whole document out.
	Drop     bool     `json:"drop,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Edit puts Text in the place of a range of the document's text. Either may be empty.
type Edit struct {
	Range
	Text string `json:"text,omitempty"`
}
