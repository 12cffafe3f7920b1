package transform

import (
	"slices"
	"strings"

	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// AsLoaded returns what a transformer is shown of a stored document, whose file may not be there to read again.
func AsLoaded(doc *corpus.Document) sdk.Document {
	loaded := sdk.Document{
		Name: strings.ReplaceAll(doc.DocID, "#", "/"), Title: doc.Title, ContentType: doc.ContentType,
		Text: doc.Text, Metadata: doc.Metadata, Links: doc.Links,
	}
	if corpus.KeyInFile(doc.DocID, doc.Source) == "" {
		loaded.Name = doc.Source
	}

	for _, chunk := range doc.Chunks {
		if chunk.Part != "" {
			loaded.Marks = append(loaded.Marks, sdk.Mark{At: chunk.Start, Part: chunk.Part})
		}
		for _, heading := range chunk.Opens {
			at := sdk.Range{Start: chunk.Start, End: chunk.Start}
			block := sdk.Block{Kind: sdk.BlockHeading, Range: at, Level: heading.Level, Title: heading.Title}
			loaded.Blocks = append(loaded.Blocks, block)
		}
	}
	return loaded
}

// ApplyToStored makes a change to a stored document, whose chunks keep their citations. A chunk that the embedding
// model would now read differently loses its vectors, since much of the old text could be recovered from them.
func ApplyToStored(doc *corpus.Document, change sdk.Change) {
	e := newEditor(doc.Text, change)
	hasSameTitle := e.title(doc.Title) == doc.Title
	var chunks []corpus.Chunk
	for _, old := range doc.Chunks {
		chunk := e.chunk(old)
		isSame := hasSameTitle && slices.Equal(chunk.Headings, old.Headings) &&
			e.isSame(old.Range, chunk.Range) && e.isSame(old.TableHeader, chunk.TableHeader)
		if !isSame {
			isOfWords := func(embedding corpus.Embedding) bool { return embedding.Space != corpus.ImageSpace }
			chunk.Embeddings = slices.DeleteFunc(chunk.Embeddings, isOfWords)
		}
		if strings.TrimSpace(e.text[chunk.Start:chunk.End]) != "" {
			chunks = append(chunks, chunk)
		}
	}

	doc.Chunks = chunks
	doc.Text = e.text
	doc.Title = e.title(doc.Title)
	doc.Links = e.links(doc.Links)
	doc.Metadata = e.metadata(doc.Metadata)
	picture := doc.Picture
	if picture != nil {
		picture.Text = e.replace(picture.Text)
		picture.Caption = e.replace(picture.Caption)
		picture.AltTexts = e.replaceEach(picture.AltTexts)
	}
}

func (e *editor) isSame(before, after sdk.Range) bool {
	return e.old[before.Start:before.End] == e.text[after.Start:after.End]
}

func (e *editor) chunk(old corpus.Chunk) corpus.Chunk {
	chunk := old
	chunk.Range = e.moveRange(old.Range)
	chunk.TableHeader = e.moveRange(old.TableHeader)
	chunk.Part = e.name(old.Part)
	chunk.Headings = nil
	for _, heading := range old.Headings {
		heading = e.title(heading)
		if heading != "" {
			chunk.Headings = append(chunk.Headings, heading)
		}
	}
	chunk.Opens = nil
	for _, heading := range old.Opens {
		heading.Title = e.title(heading.Title)
		if heading.Title != "" {
			chunk.Opens = append(chunk.Opens, heading)
		}
	}
	chunk.Defines = nil
	for _, definition := range old.Defines {
		definition.Scope = e.replaceEach(definition.Scope)
		if e.title(definition.Name) == definition.Name {
			chunk.Defines = append(chunk.Defines, definition)
		}
	}
	return chunk
}
