package pdf

import (
	"cmp"
	"errors"
	"slices"
	"unicode"

	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/pdf/internal/layout"
)

// maxStampLetters is the most text that a scanner adds to a page, such as its number. A page with no more than that can
// still be a scan.
const maxStampLetters = 20

// pageReader reads one loaded page.
type pageReader struct {
	*document
	page, textPage handle
	// upright converts the page's coordinates to those of package layout, in which most text runs to the right and y
	// grows downwards.
	upright matrix
	fonts   map[handle]font
	// isKnownToForm says that the form environment refers to the page, and must be told before the page is closed.
	isKnownToForm bool
	pageContent
}

// pageContent is what was found on a page.
type pageContent struct {
	layout.Content
	index int
	// hasDroppedText says that OCR has found text that it could not make out, and isDoubtful that it might do better
	// with another language.
	hasDroppedText, isDoubtful bool
	// isUndrawable says that PDFium has failed to make a picture of it.
	isUndrawable bool
	// isScanned says that the page shows something, but has no text for it.
	isScanned bool
	// isUnmapped says that some of its text is only codes that mean nothing without their font.
	isUnmapped bool
	// attachments are the names of the files that are pinned to it.
	attachments []string
	// hasUnreadAnnotations says that it has a sound, a film or a model, or more annotations than are read.
	hasUnreadAnnotations bool
}

func (d *document) read(index int) (pageContent, error) {
	loaded, err := d.loadPage(index)
	if err != nil {
		return pageContent{}, err
	}
	defer d.call("FPDF_ClosePage", loaded)
	p := &pageReader{document: d, page: loaded, fonts: map[handle]font{}}
	p.textPage = d.call("FPDFText_LoadPage", loaded)
	if p.textPage == 0 {
		return pageContent{}, cmp.Or(d.err, errors.New("the page's text is damaged"))
	}
	defer d.call("FPDFText_ClosePage", p.textPage)

	characters := p.characters()
	p.upright = p.orientation(characters)
	glyphs := p.readGlyphs(characters)
	letters := 0
	for _, glyph := range glyphs {
		if chars.InWord(glyph.Rune) {
			letters++
		}
	}
	if letters > 0 {
		p.readRules()
	}
	p.readAnnotations()
	if p.isKnownToForm {
		p.call("FORM_OnBeforeClosePage", p.page, p.form)
	}
	p.Words = layout.Words(glyphs, p.Rules, p.StruckOut)
	p.isScanned = letters <= maxStampLetters && !p.isUnmapped && p.isPicture(letters > 0)
	return p.pageContent, d.err
}

// orientation finds which way most of the text runs, since a wide table is often printed sideways.
func (p *pageReader) orientation(characters []rune) matrix {
	const samples = 24
	frames := []matrix{{a: 1, d: -1}, {b: 1, c: 1}, {a: -1, d: 1}, {b: -1, c: -1}}
	votes := make([]int, len(frames))
	// A page without text is turned as the file says.
	votes[p.call("FPDFPage_GetRotation", p.page)&3]++
	for i := 0; i < len(characters); i += len(characters)/samples + 1 {
		if unicode.IsSpace(characters[i]) || !p.succeeds("FPDFText_GetMatrix", p.textPage, i, p.scratch) {
			continue
		}
		drawn := p.matrix()
		for turn, frame := range frames {
			if drawn.then(frame).runsRight() {
				votes[turn] += 2
			}
		}
	}
	return frames[slices.Index(votes, slices.Max(votes))]
}

// isPicture reports whether a page with next to no text shows a picture instead. If it has any text, the picture must
// cover most of it. Otherwise a smaller picture or a drawing will do.
func (p *pageReader) isPicture(hasText bool) bool {
	// A blank page may still have a few objects, such as a background and a rule.
	const maxBlankObjects = 20
	const minScanCoverage = 0.7
	count := p.call("FPDFPage_CountObjects", p.page)
	width, height := p.pageSize(p.page)
	for i := range min(count, maxBlankObjects) {
		object := p.call("FPDFPage_GetObject", p.page, i)
		kind := p.call("FPDFPageObj_GetType", object)
		if !hasText && (kind == imageObject || kind == formObject) {
			return true
		}
		bounds := p.bounds(object, p.upright)
		if kind == imageObject && bounds.Width()*bounds.Height() > minScanCoverage*width*height {
			return true
		}
	}
	return !hasText && count > maxBlankObjects && len(p.Fields) == 0
}

// rectangle returns the rectangle that the last call has put in the scratch memory.
func (p *pageReader) rectangle() layout.Box {
	return p.upright.box(p.float(0), p.float(1), p.float(2), p.float(3))
}
