// Package pdf has the stock loaders for PDF files. It runs as a process, because PDFium is not an Extism module. PDFium
// itself still runs in a sandbox: it is WebAssembly, and gets the file's bytes and nothing else.
//
// Begin with load. For each page, page.go asks PDFium for the glyphs, ruling lines and annotations, and internal/layout
// turns those into paragraphs, headings and tables. ocr.go reads the pages that are only pictures.
package pdf

import (
	"bytes"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/pdf/internal/layout"
	"github.com/anole/anole/plugins/pdf/internal/tesseract"
	"github.com/anole/anole/sdk"
)

// version is shared by both loaders, which differ only in whether they read scanned pages.
const version = "4"

var maxPages = sdk.Setting{
	Name: "max_pages", Type: sdk.Integer, Default: 5000, Range: []float64{1, 1e6},
	Description: "A file with more pages is refused.",
}

// Module returns the "pdf" loader, which leaves scanned pages to that of [OCRModule].
func Module() sdk.Module {
	return sdk.Module{Name: "pdf", Version: "1", Loaders: []sdk.Loader{{
		Info: sdk.Info{
			Name:        "pdf",
			Version:     version,
			Description: "PDF, with its pages, headings, tables, form values and comments.",
			Settings:    []sdk.Setting{maxPages},
		},
		Match:    []string{"*.pdf"},
		Seconds:  300,
		Fallback: "ocr",
		Load:     func(s sdk.Settings, f sdk.File) ([]sdk.Document, error) { return load(s, f, nil) },
	}}}
}

// load reads a PDF. It leaves scanned pages unread if ocr is nil.
func load(settings sdk.Settings, file sdk.File, ocr *tesseract.Reader) ([]sdk.Document, error) {
	// Like other readers, PDFium accepts some junk before the signature.
	const maxSignatureOffset = 1024
	if !bytes.Contains(file.Data[:min(len(file.Data), maxSignatureOffset)], []byte("%PDF")) {
		return nil, decode.Mistaken(file.Data, "a PDF", ".txt")
	}
	d, err := open(file.Data)
	if err != nil {
		return nil, err
	}
	defer d.close()
	limit := settings.Int("max_pages")
	if d.pages > limit {
		return nil, sdk.Errorf(sdk.TooLarge,
			"too large: %d pages, and the limit is %d; raise the loader's setting max_pages, or split the file",
			d.pages, limit)
	}

	w := &compose.Writer{Document: sdk.Document{ContentType: "pdf"}}
	w.Meta("author", d.property("Author"))
	w.Meta("tags", d.property("Keywords"))
	w.Meta("date", d.date())
	claimedTitle := d.property("Title")
	outline := d.outline()
	omitted := omissions{attachments: d.attachedFiles(), hasXFA: d.hasXFA(), usesOCR: ocr != nil}

	pages, err := readPages(d, ocr, &omitted)
	if err != nil {
		return nil, err
	}
	if err := omitted.refusal(pages); err != nil {
		return nil, omitted.addIncompletePages(err)
	}

	omitted.warn(w)
	w.IncompletePages = omitted.incomplete
	layout.Write(w, pages, outline, claimedTitle)
	docs, err := w.Finish(omitted.whyEmpty())
	return docs, omitted.addIncompletePages(err)
}

// readPages keeps only the finished lines of each page, so that memory follows the text and not the glyphs.
func readPages(d *document, ocr *tesseract.Reader, omitted *omissions) ([]layout.Page, error) {
	// Pages are taken in groups, whose scans are recognised side by side.
	const groupSize = 32
	pages := make([]layout.Page, d.pages)
	var previous layout.Page
	for start := 0; start < d.pages; start += groupSize {
		var group []*pageContent
		for index := start; index < min(start+groupSize, d.pages); index++ {
			content, err := d.read(index)
			if err != nil {
				omitted.damaged = append(omitted.damaged, index+1)
				continue
			}
			content.index = index
			group = append(group, &content)
		}
		if ocr != nil {
			if err := recognise(d, ocr, group); err != nil {
				return nil, err
			}
		}
		for _, content := range group {
			omitted.add(content)
			pages[content.index] = layout.Arrange(content.Content, previous)
			previous = pages[content.index]
		}
	}
	return pages, nil
}
