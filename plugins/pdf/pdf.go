// Package pdf has the stock loaders for PDF files. It runs as a process, because
// PDFium is not an Extism module, but PDFium itself runs in a sandbox of its own:
// it is WebAssembly, and gets the file's bytes and nothing else.
package pdf

import (
	"bytes"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/pdf/internal/layout"
	"github.com/anole/anole/sdk"
)

// Module returns the "pdf" loader, and the "ocr" loader, which also reads scanned pages.
func Module() sdk.Module {
	pages := sdk.Setting{
		Name: "max_pages", Type: sdk.Integer, Default: 5000, Range: []float64{1, 1e6},
		Description: "A file with more pages is refused.",
	}
	language := sdk.Setting{
		Name: "language", Type: sdk.String, Default: "eng",
		Description: "Tesseract's name for the language, such as deu or eng+fra.",
	}
	return sdk.Module{Name: "pdf", Version: "1", Loaders: []sdk.Loader{{
		Info: sdk.Info{
			Name:        "pdf",
			Version:     "3",
			Description: "PDF, with its pages, headings, tables, form values and comments.",
			Settings:    []sdk.Setting{pages},
		},
		Match:   []string{"*.pdf"},
		Seconds: 300,
		Load:    func(s sdk.Settings, f sdk.File) ([]sdk.Document, error) { return load(s, f, nil) },
	}, {
		Info: sdk.Info{
			Name:        "ocr",
			Version:     "3",
			Description: "PDF, with scanned pages read by tesseract.",
			Settings:    []sdk.Setting{pages, language},
		},
		Seconds: 3600,
		Load: func(s sdk.Settings, f sdk.File) ([]sdk.Document, error) {
			return load(s, f, &tesseract{s.String("language")})
		},
	}}}
}

func load(settings sdk.Settings, file sdk.File, ocr *tesseract) ([]sdk.Document, error) {
	if !bytes.Contains(file.Data[:min(len(file.Data), 1024)], []byte("%PDF")) {
		return nil, decode.Mistaken(file.Data, "a PDF", ".txt")
	}
	d, err := open(file.Data)
	if err != nil {
		return nil, err
	}
	defer d.close()
	most := settings.Int("max_pages")
	if d.pages > most {
		return nil, sdk.Errorf(sdk.TooLarge,
			"too large: %d pages, and the limit is %d; raise the loader's setting max_pages, or split the file",
			d.pages, most)
	}
	w := &compose.Writer{Document: sdk.Document{ContentType: "pdf"}}
	w.Meta("author", d.property("Author"))
	w.Meta("tags", d.property("Keywords"))
	w.Meta("date", d.date())
	claimedTitle := d.property("Title")
	outline := d.outline()
	left := omissions{attachments: d.attachedFiles(), hasXFA: d.hasXFA(), usesOCR: ocr != nil}
	pages, err := readPages(d, ocr, &left)
	if err != nil {
		return nil, err
	}
	if err := left.refusal(pages); err != nil {
		return nil, err
	}
	left.warn(w)
	layout.Write(w, pages, outline, claimedTitle)
	return w.Finish(left.whyEmpty())
}

// readPages keeps only the finished lines of each page, so that memory follows the text and not the glyphs.
func readPages(d *document, ocr *tesseract, left *omissions) ([]layout.Page, error) {
	pages := make([]layout.Page, d.pages)
	var previous layout.Page
	for i := range pages {
		found, err := d.read(i)
		if err != nil {
			left.damaged = append(left.damaged, i+1)
			continue
		}
		if ocr != nil && (found.isScanned || found.isUnmapped) {
			words, err := ocr.read(d, i)
			if err != nil {
				return nil, err
			}
			found.replaceWords(words)
		}
		left.add(found, i+1)
		pages[i] = layout.Arrange(found.Content, previous)
		previous = pages[i]
	}
	return pages, nil
}

// replaceWords takes the words that OCR has read, if there are any.
func (r *reading) replaceWords(words []layout.Word) {
	if len(words) == 0 {
		return
	}
	r.Words = words
	// The picture has other coordinates than the page.
	r.Rules = nil
	r.isScanned = false
	r.isUnmapped = false
}
