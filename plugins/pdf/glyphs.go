package pdf

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/anole/anole/plugins/pdf/internal/layout"
)

// These are values of PDF's text rendering mode.
const (
	filledAndStroked = 2
	invisible        = 3
)

// A run is what the glyphs of one text object have in common.
type run struct {
	object handle
	font   font
	glyph  layout.Glyph
	// isUnmapped says that the font does not tell which character the run's first glyph is.
	isUnmapped bool
}

// characters returns the character at each of PDFium's indexes. A surrogate pair may take two indexes.
func (p *pageReader) characters() []rune {
	count := p.call("FPDFText_CountChars", p.textPage)
	if count <= 0 {
		return nil
	}
	characters := make([]rune, count)
	buffer := p.allocate(4 * (count + 1))
	defer p.call("free", buffer)
	if p.call("FPDFText_GetText", p.textPage, 0, count, buffer) == count+1 {
		for i, unit := range unitsOf(p.view(buffer, 2*count)) {
			characters[i] = rune(unit)
		}
		return characters
	}
	// FPDFText_GetText has left some characters out, so its indexes are off. Asking for each is slower, but exact.
	for i := range characters {
		characters[i] = rune(p.call("FPDFText_GetUnicode", p.textPage, i))
	}
	return characters
}

// readGlyphs returns the page's glyphs in the order of drawing. They are valid until the next page is read.
func (p *pageReader) readGlyphs(characters []rune) []layout.Glyph {
	glyphs := p.glyphs[:0]
	var current run
	var unmapped, unsized []int
	spacing := layout.LineEnd
	for i := 0; i < len(characters); i++ {
		character := characters[i]
		if unicode.IsSpace(character) {
			spacing = max(spacing, p.spacingOf(character, i))
			continue
		}
		object := p.call("FPDFText_GetTextObject", p.textPage, i)
		if object != current.object {
			current = p.runAt(i, object)
		}
		glyph := current.glyph
		p.call("FPDFText_GetLooseCharBox", p.textPage, i, p.scratch)
		glyph.Box = p.rectangle()
		glyph.Before = spacing
		spacing = layout.NoSpace
		isUnmapped := current.isUnmapped && p.call("FPDFText_HasUnicodeMapError", p.textPage, i) == 1
		switch {
		case (character == 2 || character == 0xfffe) && p.call("FPDFText_IsHyphen", p.textPage, i) == 1:
			// PDFium puts one of these for a hyphen that ends a line, and no line end after it.
			character = '-'
			isUnmapped = false
			spacing = layout.LineEnd
		case utf16.IsSurrogate(character) && i+1 < len(characters) && utf16.IsSurrogate(characters[i+1]):
			i++
			character = utf16.DecodeRune(character, characters[i])
		}
		glyph.Rune = current.font.character(character, isUnmapped)
		if (isUnmapped || isCode(glyph.Rune)) && !current.font.hasSigns {
			unmapped = append(unmapped, len(glyphs))
		}
		if current.font.name == "" {
			unsized = append(unsized, len(glyphs))
		}
		glyphs = append(glyphs, glyph)
	}
	p.glyphs = glyphs
	estimateSizes(glyphs, unsized)
	p.isUnmapped = blankCodes(glyphs, unmapped)
	return slices.DeleteFunc(glyphs, func(glyph layout.Glyph) bool { return glyph.Rune == 0 })
}

func (p *pageReader) spacingOf(space rune, index int) layout.Spacing {
	switch {
	case space == '\n':
		return layout.LineEnd
	case p.call("FPDFText_IsGenerated", p.textPage, index) == 1:
		return layout.Gap
	}
	return layout.Space
}

// runAt describes the text object that starts with the character at an index.
func (p *pageReader) runAt(index int, object handle) run {
	r := run{object: object, font: p.fontOf(object)}
	r.isUnmapped = p.call("FPDFText_HasUnicodeMapError", p.textPage, index) == 1
	r.glyph.Style = r.font.style

	p.call("FPDFText_GetMatrix", p.textPage, index, p.scratch)
	drawn := p.matrix().then(p.upright)
	size := math.Abs(math.Float64frombits(p.invoke("FPDFText_GetFontSize", p.textPage, index)))
	r.glyph.Size = float32(size) * drawn.heightScale()
	r.glyph.Rotated = !drawn.runsRight()

	p.call("FPDFText_GetCharOrigin", p.textPage, index, p.scratch, p.scratch+8)
	_, r.glyph.Baseline = p.upright.point(p.double(0), p.double(1))
	if r.font.hasLargeSigns {
		// These signs hang down from their origin.
		r.glyph.Baseline += layout.Ascent * r.glyph.Size
	}

	switch p.call("FPDFTextObj_GetTextRenderMode", object) {
	case filledAndStroked:
		// This is how a font without a bold face is made bold.
		r.glyph.Bold = true
	case invisible:
		// This is the text that OCR has laid over a scan.
		r.glyph.Estimated = true
	}
	return r
}

// estimateSizes corrects the sizes of the glyphs at some indexes, which are in Type 3 fonts. Such a font may use any
// unit, so a size that does not fit the widths of its glyphs is replaced by twice their mean width.
func estimateSizes(glyphs []layout.Glyph, indexes []int) {
	widths := map[float32]float32{}
	counts := map[float32]float32{}
	for _, i := range indexes {
		widths[glyphs[i].Size] += glyphs[i].Width()
		counts[glyphs[i].Size]++
	}
	for _, i := range indexes {
		glyph := &glyphs[i]
		meanWidth := widths[glyph.Size] / counts[glyph.Size]
		if meanWidth > 2*glyph.Size || meanWidth < glyph.Size/10 {
			glyph.Size = 2 * meanWidth
			glyph.Estimated = true
		}
	}
}

// isCode is true of control characters, private use characters and U+FFFD, which all stand for an unknown character.
func isCode(r rune) bool {
	return r < ' ' || r >= 0xe000 && r <= 0xf8ff || r == unicode.ReplacementChar
}

// blankCodes sets the glyphs without a Unicode mapping to 0, and reports whether it did. It leaves them if they
// are too few to be more than icons, or if they look like words, as they do where a font's codes follow ASCII.
func blankCodes(glyphs []layout.Glyph, unmapped []int) bool {
	const maxIcons = 8
	kinds := map[rune]bool{}
	lower, vowels := 0, 0
	for _, i := range unmapped {
		r := glyphs[i].Rune
		kinds[r] = true
		if r >= 'a' && r <= 'z' {
			lower++
		}
		if r == 'a' || r == 'e' || r == 'i' || r == 'o' || r == 'u' {
			vowels++
		}
	}
	areIcons := len(kinds) <= maxIcons && 2*len(unmapped) <= len(glyphs)
	areWords := 3*lower > len(unmapped) && 4*vowels > lower
	if areIcons || areWords {
		return false
	}
	for _, i := range unmapped {
		glyphs[i].Rune = 0
	}
	return true
}
