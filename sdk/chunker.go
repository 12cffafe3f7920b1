package sdk

// Chunker cuts a document into the passages that a search returns.
type Chunker struct {
	Info

	// Chunk returns ranges of the document's text. None is empty, and each
	// starts after the one before it; they may overlap. The document comes
	// without its picture, links and warnings.
	Chunk func(Settings, Document) ([]Range, error) `json:"-"`
}
