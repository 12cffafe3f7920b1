package enrich

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// MakePicture turns a document into a picture, which has one chunk and no caption yet. Until it has one, it is found by
// its file's name.
func MakePicture(doc *corpus.Document, loaded *sdk.Document) {
	doc.Picture = &corpus.Picture{Image: *loaded.Image, Text: loaded.Text}
	given, _ := doc.Metadata["title"].(string)
	// A file's name is otherwise never embedded, but a name such as "red-barn" is often all the title that a picture
	// has.
	name := path.Base(doc.Source)
	name = strings.TrimSuffix(name, path.Ext(name))
	if !isDescriptive(name) {
		name = ""
	}
	doc.Title = corpus.Shorten(cmp.Or(given, doc.Title, strings.ToValidUTF8(name, "")), corpus.MaxHeading)
	compose(doc)
}

// cameraWords are the words in the names that cameras and programs give to any picture, as in IMG_0042.
var cameraWords = []string{"img", "dsc", "dscn", "dscf", "pxl", "image", "photo"}

func isDescriptive(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	hasMeaning := func(word string) bool { return len(word) > 2 && !slices.Contains(cameraWords, word) }
	return slices.ContainsFunc(words, hasMeaning)
}

// compose makes a picture's text, and its one chunk, from its caption, its own text and its alt texts. If the text
// changes, the chunk loses the vector of the old text.
func compose(doc *corpus.Document) {
	lines := slices.Concat([]string{doc.Picture.Caption, doc.Picture.Text}, doc.Picture.AltTexts)
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	text := cmp.Or(strings.Join(lines, "\n"), doc.Title, "picture")
	if len(doc.Chunks) == 0 {
		doc.Chunks = make([]corpus.Chunk, 1)
	}
	chunk := &doc.Chunks[0]
	if text != doc.Text {
		chunk.Embeddings = slices.DeleteFunc(chunk.Embeddings, isOfText)
	}
	doc.Text = text
	chunk.Range = sdk.Range{End: len(text)}
}

// A picture is a document with an image, and the file that it is in.
type picture struct {
	*corpus.Document
	file *File
}

func (b *Batch) pictures() (pictures []picture) {
	for _, f := range b.Files {
		for _, doc := range f.Documents {
			if doc.Picture != nil {
				pictures = append(pictures, picture{doc, f})
			}
		}
	}
	return pictures
}

// pictureWork is the work on the pictures of the files that pass a test.
func pictureWork(task string, lacks func(*backend.File) bool) *Work {
	return &Work{Task: task, Unit: "pictures", Left: func(f *backend.File) int {
		if f.Pictures > 0 && lacks(f) {
			return f.Pictures
		}
		return 0
	}}
}

// summarise updates the Described field of each record in a batch from the file's pictures.
func (b *Batch) summarise() {
	summaries := map[*File]backend.Described{}
	for _, p := range b.pictures() {
		own := backend.Described{
			AltTexts:  p.file.Record.Described.AltTexts,
			Captioner: p.Picture.Captioner,
			Embedded:  hasPixelVector(p.Document),
		}
		if others, known := summaries[p.file]; known {
			own.Embedded = own.Embedded && others.Embedded
			if own.Captioner != others.Captioner {
				// No captioner has this fingerprint, so the file stays in the backlog.
				own.Captioner = "several"
			}
		}
		summaries[p.file] = own
	}
	for f, summary := range summaries {
		f.Changed = f.Changed || summary != f.Record.Described
		f.Record.Described = summary
	}
}

func hasPixelVector(doc *corpus.Document) bool {
	return slices.ContainsFunc(doc.Chunks[0].Embeddings, func(e corpus.Embedding) bool { return !isOfText(e) })
}
