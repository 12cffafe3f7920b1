// Package pdf has the stock loaders for PDF files. It runs as a process, because
// PDFium is not an Extism module, but PDFium itself runs in a sandbox of its own:
// it is WebAssembly, and gets the file's bytes and nothing else.
package pdf

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/decode"
	"github.com/anole/anole/plugins/pdf/internal/layout"
	"github.com/anole/anole/sdk"
)

const switchOn = "install tesseract and run anole config set 'loaders.ocr.match=*.pdf'"

// Module returns the "pdf" loader, and the "ocr" loader, which also reads scanned pages.
func Module() sdk.Module {
	pages := sdk.Setting{Name: "max_pages", Type: sdk.Integer, Default: 5000, Range: []float64{1, 1e6}, Description: "A file with more pages is refused."}
	return sdk.Module{Name: "pdf", Version: "1", Loaders: []sdk.Loader{{
		Info: sdk.Info{
			Name:        "pdf",
			Version:     "2",
			Description: "PDF, with its pages and outline.",
			Settings:    []sdk.Setting{pages},
		},
		Match:   []string{"*.pdf"},
		Seconds: 300,
		Load:    func(s sdk.Settings, f sdk.File) ([]sdk.Document, error) { return load(s, f, nil) },
	}, {
		Info: sdk.Info{
			Name:        "ocr",
			Version:     "2",
			Description: "PDF, with scanned pages read by tesseract.",
			Settings: []sdk.Setting{
				pages, {Name: "language", Type: sdk.String, Default: "eng", Description: "Tesseract's name for the language, such as deu or eng+fra."},
			},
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
	if most := settings.Int("max_pages"); d.pages > most {
		return nil, sdk.Errorf(sdk.TooLarge, "too large: %d pages, and the limit is %d; raise the loader's setting max_pages, or split the file", d.pages, most)
	}
	w := &compose.Writer{Document: sdk.Document{ContentType: "pdf"}}
	pages := make([]layout.Page, d.pages)
	var scanned, broken []int
	for i := range pages {
		page, unread, err := d.read(i)
		if err == nil && unread && ocr != nil {
			var words []layout.Word
			if words, err = ocr.read(d, i); err != nil {
				return nil, err
			} else if len(words) > 0 {
				page, unread = layout.Arrange(words), false
			}
		}
		if pages[i] = page; err != nil {
			broken = append(broken, i+1)
		} else if unread {
			scanned = append(scanned, i+1)
		}
	}
	if len(broken) == d.pages {
		return nil, sdk.Errorf(sdk.Damaged, "the PDF is damaged: none of its pages can be read")
	}
	remedy := "to read them, " + switchOn
	if ocr != nil {
		remedy = "tesseract found no words there either"
	}
	if len(scanned)+len(broken) == d.pages && len(scanned) > 0 {
		return nil, sdk.Errorf(sdk.NoText, "the PDF's pages are scanned, with no text layer; %s", remedy)
	} else if len(scanned) > 0 {
		w.Warnings = append(w.Warnings, fmt.Sprintf("some pages are pictures with no text layer (%s); %s", list(scanned), remedy))
	}
	if len(broken) > 0 {
		w.Warnings = append(w.Warnings, fmt.Sprintf("some pages are damaged, and were left out (%s)", list(broken)))
	}
	w.Meta("author", d.property("Author"))
	w.Meta("tags", d.property("Keywords"))
	layout.Write(w, pages, d.outline(), d.property("Title"))
	return w.Finish("the PDF has no text: its pages are blank")
}

func list(pages []int) string {
	var numbers []string
	for _, page := range pages[:min(len(pages), 10)] {
		numbers = append(numbers, strconv.Itoa(page))
	}
	if more := len(pages) - len(numbers); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(numbers, ", "), more)
	}
	return strings.Join(numbers, ", ")
}
