package pdf

import (
	"context"
	"fmt"
	"image"
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"github.com/anole/anole/plugins/pdf/internal/layout"
	"github.com/anole/anole/plugins/pdf/internal/tesseract"
	"github.com/anole/anole/sdk"
)

const (
	// scanPixels is the longer side of a page as tesseract sees it: 300 dpi for A4.
	scanPixels = 3500
	// maxTesseracts bounds the memory of the tesseracts that run side by side.
	maxTesseracts = 8
)

// OCRModule returns the "ocr" loader, which is the "pdf" loader with scanned pages read by tesseract. Tesseract gets
// only the pixels that PDFium has drawn, never the file. A module of its own has its own worker, so ordinary PDFs do
// not wait for a long scan.
func OCRModule() sdk.Module {
	language := sdk.Setting{
		Name: "language", Type: sdk.String, Default: "",
		Description: "Tesseract's names for the languages, such as deu or eng+fra. " +
			"If empty, each page's is chosen from those that are installed.",
	}
	return sdk.Module{Name: "ocr", Version: "1", Loaders: []sdk.Loader{{
		Info: sdk.Info{
			Name:        "ocr",
			Version:     version,
			Description: "The scanned pages of PDF and TIFF files, read by tesseract.",
			Settings:    []sdk.Setting{maxPages, language},
			Prepare: func(s sdk.Settings, _ sdk.Goal) (sdk.Status, error) {
				reader, err := tesseract.NewReader(s.String("language"))
				if err != nil {
					return sdk.Status{}, err
				}
				return sdk.Status{Abilities: reader.Languages()}, nil
			},
		},
		Seconds: 3600,
		Load: func(s sdk.Settings, f sdk.File) ([]sdk.Document, error) {
			reader, err := tesseract.NewReader(s.String("language"))
			if err != nil {
				return nil, err
			}
			return load(s, f, reader)
		},
	}}}
}

func (c *pageContent) needsOCR() bool { return c.isScanned || c.isUnmapped }

// recognise runs OCR on those of the pages that need it. One page is drawn while tesseract reads others.
func recognise(d *document, ocr *tesseract.Reader, pages []*pageContent) error {
	readers, ctx := errgroup.WithContext(context.Background())
	readers.SetLimit(min(runtime.GOMAXPROCS(0), maxTesseracts))
	for _, page := range pages {
		if !page.needsOCR() || ctx.Err() != nil {
			continue
		}
		picture, err := d.draw(page.index, scanPixels)
		if err != nil {
			page.isUndrawable = true
			continue
		}
		readers.Go(func() error {
			result, err := ocr.Read(ctx, picture)
			if err != nil {
				return fmt.Errorf("page %d: %w", page.index+1, err)
			}
			page.useOCR(result)
			return nil
		})
	}
	return readers.Wait()
}

// draw returns a picture of a page on white paper, with the given number of pixels on its longer side.
func (d *document) draw(index, pixels int) (*image.Gray, error) {
	const greyFormat, white = 1, -1
	loaded, err := d.loadPage(index)
	if err != nil {
		return nil, err
	}
	defer d.call("FPDF_ClosePage", loaded)
	width, height := d.pageSize(loaded)
	scale := float32(pixels) / max(width, height, 1)
	columns := max(int(width*scale), 1)
	rows := max(int(height*scale), 1)
	grey := image.NewGray(image.Rect(0, 0, columns, rows))

	buffer := d.allocate(len(grey.Pix))
	defer d.call("free", buffer)
	bitmap := d.call("FPDFBitmap_CreateEx", columns, rows, greyFormat, buffer, grey.Stride)
	defer d.call("FPDFBitmap_Destroy", bitmap)
	d.call("FPDFBitmap_FillRect", bitmap, 0, 0, columns, rows, white)
	d.call("FPDF_RenderPageBitmap", bitmap, loaded, 0, 0, columns, rows, 0, 0)
	copy(grey.Pix, d.view(buffer, len(grey.Pix)))
	return grey, d.err
}

// useOCR replaces a page's words with those that OCR has read, if there are any.
func (c *pageContent) useOCR(page tesseract.Page) {
	c.isDoubtful = page.IsDoubtful
	c.hasDroppedText = page.HasDropped
	if len(page.Lines) == 0 {
		return
	}
	c.Words = nil
	for _, line := range page.Lines {
		c.Words = append(c.Words, wordsOf(line)...)
	}
	// The rules are in the page's coordinates, and no longer match words that are in the picture's.
	c.Rules = nil
	c.isScanned = false
	c.isUnmapped = false
}

// wordsOf converts a line from pixels to points. Every word gets the height of the line, because its own height depends
// on which letters it has.
func wordsOf(line tesseract.Line) (words []layout.Word) {
	points := func(pixels int) float32 { return float32(pixels) * 72 / tesseract.DotsPerInch }
	for _, found := range line.Words {
		word := layout.Word{Text: norm.NFC.String(found.Text)}
		word.Estimated = true
		word.Size = points(line.Box.Dy())
		word.Top = points(line.Box.Min.Y)
		word.Bottom = points(line.Box.Max.Y)
		word.Baseline = word.Top + layout.Ascent*word.Size
		word.Left = points(found.Box.Min.X)
		word.Right = points(found.Box.Max.X)
		word.Attached = found.IsAttached
		words = append(words, word)
	}
	return words
}
