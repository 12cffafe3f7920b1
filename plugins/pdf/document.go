package pdf

import (
	"cmp"
	"errors"
	"math"
	"strings"
	"time"

	"github.com/anole/anole/plugins/pdf/internal/layout"
	"github.com/anole/anole/sdk"
)

// These bound the walk of an outline, whose entries can form a loop.
const (
	maxEntries      = 20_000
	maxOutlineDepth = 9
)

// These are results of FPDF_GetLastError.
const (
	errorPassword = 4
	errorSecurity = 5
)

// A document is an open PDF. Each gets a new instance of PDFium, so that one file can neither read nor corrupt the
// next.
type document struct {
	*instance
	file  handle
	pages int
	// form is PDFium's form environment. It is 0 until a page has a form field.
	form handle
	// glyphs is a buffer that every page reuses.
	glyphs []layout.Glyph
}

func open(data []byte) (*document, error) {
	in, err := newInstance()
	if err != nil {
		return nil, sdk.Errorf(sdk.Unavailable, "PDFium could not start: %v", err)
	}
	d := &document{instance: in}
	d.file = d.call("FPDF_LoadMemDocument", d.store(data), len(data), 0)
	d.pages = d.call("FPDF_GetPageCount", d.file)
	if d.pages > 0 {
		return d, nil
	}
	defer d.close()
	cause := d.call("FPDF_GetLastError")
	if cause == errorPassword || cause == errorSecurity {
		return nil, sdk.Errorf(sdk.Encrypted, "the PDF is encrypted; save a copy without the password")
	}
	return nil, sdk.Errorf(sdk.Damaged, "the PDF is damaged or cut short")
}

// loadPage returns a page that the caller closes. It first clears the error that an earlier page may have left.
func (d *document) loadPage(index int) (handle, error) {
	d.err = nil
	loaded := d.call("FPDF_LoadPage", d.file, index)
	if loaded == 0 {
		return 0, cmp.Or(d.err, errors.New("the page is damaged"))
	}
	return loaded, nil
}

func (d *document) pageSize(loaded handle) (width, height float32) {
	width = math.Float32frombits(uint32(d.invoke("FPDF_GetPageWidthF", loaded)))
	height = math.Float32frombits(uint32(d.invoke("FPDF_GetPageHeightF", loaded)))
	return width, height
}

func (d *document) property(name string) string { return d.value("FPDF_GetMetaText", d.file, name) }

// date returns the day on which the file was made, or else changed. A PDF writes it as D:20240301120000+01'00'.
func (d *document) date() string {
	const digits = "20060102"
	for _, name := range []string{"CreationDate", "ModDate"} {
		written := strings.TrimPrefix(d.property(name), "D:")
		day, err := time.Parse(digits, written[:min(len(written), len(digits))])
		// A program without a clock writes the start of 1970 or 1980.
		if err == nil && day.Year() > 1980 {
			return day.Format(time.DateOnly)
		}
	}
	return ""
}

// attachedFiles returns the names of the files that belong to the document as a whole.
func (d *document) attachedFiles() (names []string) {
	for i := range min(d.call("FPDFDoc_GetAttachmentCount", d.file), maxEntries) {
		attachment := d.call("FPDFDoc_GetAttachment", d.file, i)
		names = append(names, d.text("FPDFAttachment_GetName", attachment))
	}
	return names
}

// hasXFA reports whether the file has a form in Adobe's XML format, which PDFium does not read.
func (d *document) hasXFA() bool {
	const ordinaryForm = 1
	return d.call("FPDF_GetFormType", d.file) > ordinaryForm
}

// outline returns as much of the bookmarks as can be read.
func (d *document) outline() (entries []layout.Entry) {
	steps := 0
	var walk func(parent handle, level int)
	walk = func(parent handle, level int) {
		mark := d.call("FPDFBookmark_GetFirstChild", d.file, parent)
		for mark != 0 && steps < maxEntries && level <= maxOutlineDepth {
			steps++
			destination := d.call("FPDFBookmark_GetDest", d.file, mark)
			if destination != 0 {
				entries = append(entries, layout.Entry{
					Title: d.text("FPDFBookmark_GetTitle", mark),
					Level: level,
					Page:  d.call("FPDFDest_GetDestPageIndex", d.file, destination),
				})
			}
			walk(mark, level+1)
			mark = d.call("FPDFBookmark_GetNextSibling", d.file, mark)
		}
	}
	walk(0, 1)
	return entries
}
