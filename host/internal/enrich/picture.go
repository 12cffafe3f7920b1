package enrich

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// TakesWhole reports whether a loaded document is stored whole, by [Whole], and is not cut into chunks.
// LeftOut says that it would be in another mode.
func TakesWhole(loaded *sdk.Document, c config.Config) (whole, leftOut bool) {
	isPicture := loaded.Image != nil
	return isPicture && c.Mode == config.Multimodal, isPicture && c.Mode != config.Multimodal
}

// Whole makes a document a picture that has no caption yet. Until it has, its name finds it.
func Whole(doc *corpus.Document, loaded *sdk.Document) {
	doc.Picture = &corpus.Picture{Image: *loaded.Image, Text: loaded.Text}
	given, _ := doc.Metadata["title"].(string)
	// A picture has no title of its own, so here a name that says something is embedded.
	name := path.Base(doc.Source)
	name = strings.TrimSuffix(name, path.Ext(name))
	if !saysSomething(name) {
		name = ""
	}
	doc.Title = corpus.Shorten(cmp.Or(given, doc.Title, strings.ToValidUTF8(name, "")), corpus.MaxHeading)
	compose(doc)
}

// cameraWords are those in the names that cameras and programs give to any picture.
var cameraWords = []string{"img", "dsc", "dscn", "dscf", "pxl", "image", "photo"}

func saysSomething(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return len(word) > 2 && !slices.Contains(cameraWords, word) })
}

// compose makes a picture's one chunk of all the words that there are for it. It loses their vector if they change.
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

// picture is a document that is one, and the file that has it.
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

// summarise brings the records of a batch into line with their pictures.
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
