package pdf

import (
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"github.com/anole/anole/plugins/pdf/internal/layout"
)

// stamp is the most letters that a scanner adds to a page, such as its number.
const stamp = 20

// read returns a page's text. Unread says that the page shows something, but has
// no text for it, or only codes that mean nothing without their font.
func (d *document) read(index int) (_ layout.Page, unread bool, _ error) {
	text, err := d.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: d.page(index)})
	if err != nil {
		return nil, false, err
	}
	defer func() { _, _ = d.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.TextPage}) }()
	units, err := d.characters(text.TextPage)
	if err != nil {
		return nil, false, err
	}
	letters, codes := 0, 0
	for _, u := range units {
		if r := rune(u); unicode.IsLetter(r) || unicode.IsDigit(r) || utf16.IsSurrogate(r) {
			letters++
		} else if r >= 0xe000 && r <= 0xf8ff || r == unicode.ReplacementChar || unicode.IsControl(r) && !unicode.IsSpace(r) {
			codes++
		}
	}
	if codes > letters || letters == 0 {
		return nil, codes > 0 || d.shows(index, false), nil
	}
	words, err := d.words(text.TextPage, units)
	return layout.Arrange(words), letters <= stamp && d.shows(index, true), err
}

// characters returns UTF-16 with one unit for each of PDFium's indexes.
func (d *document) characters(text references.FPDF_TEXTPAGE) ([]uint16, error) {
	count, err := d.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text})
	if err != nil || count.Count <= 0 {
		return nil, err
	}
	if all, err := d.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: text, Count: count.Count}); err == nil {
		if units := utf16.Encode([]rune(all.Text)); len(units) == count.Count {
			return units, nil
		}
	}
	// The quick way left some out.
	units := make([]uint16, count.Count)
	for i := range units {
		c, err := d.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: i})
		if err != nil {
			return nil, err
		}
		units[i] = uint16(min(c.Unicode, 0xffff))
	}
	return units, nil
}

// words asks for the boxes of only a word's first and last character, since calls are most of the cost.
func (d *document) words(text references.FPDF_TEXTPAGE, units []uint16) (words []layout.Word, _ error) {
	// PDFium puts one of these for a hyphen that ends a line, and no line end after it.
	isHyphen := func(i int) bool { return units[i] == 2 || units[i] == 0xfffe }
	isSpace := func(i int) bool { return unicode.IsSpace(rune(units[i])) }
	newLine := true
	for start := 0; start < len(units); {
		if isSpace(start) {
			newLine = newLine || units[start] == '\n'
			start++
			continue
		}
		end := start + 1
		for end < len(units) && !isSpace(end) && !isHyphen(end-1) {
			end++
		}
		word := layout.Word{NewLine: newLine}
		if newLine = isHyphen(end - 1); newLine {
			units[end-1] = '-'
		}
		d.mendLigatures(text, units[start:end], start)
		word.Text = string(utf16.Decode(units[start:end]))
		for i := start; i < end; i = max(i+1, end-1) {
			reply, err := d.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: i})
			if err != nil {
				return nil, err
			}
			box := layout.Box{Left: reply.Rect.Left, Right: reply.Rect.Right, Top: -reply.Rect.Top, Bottom: -reply.Rect.Bottom}
			if i == start {
				word.Box = box
			} else {
				word.Left, word.Right = min(word.Left, box.Left), max(word.Right, box.Right)
			}
		}
		words, start = append(words, word), end
	}
	return words, nil
}

// mendLigatures undoes a fault in right-to-left text. PDFium turns a line round
// letter by letter, and with it the letters of one glyph, which were in order.
func (d *document) mendLigatures(text references.FPDF_TEXTPAGE, word []uint16, index int) {
	from := 0
	var glyph structs.FPDF_FS_RECTF
	for i := range len(word) + 1 {
		var box structs.FPDF_FS_RECTF
		if i < len(word) && layout.IsRightToLeft(rune(word[i])) {
			if reply, err := d.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: index + i}); err == nil {
				box = reply.Rect
			}
		}
		if box != glyph || box.Left == box.Right {
			slices.Reverse(word[from:i])
			from, glyph = i, box
		}
	}
}

// shows reports whether a page has a picture over most of it. Unless onlyScans is set, a smaller one or a drawing will do.
func (d *document) shows(index int, onlyScans bool) bool {
	count, err := d.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: d.page(index)})
	size, sizeErr := d.GetPageSize(&requests.GetPageSize{Page: d.page(index)})
	if err != nil || sizeErr != nil {
		return false
	}
	// A blank page may still have a background and a rule.
	const drawing = 20
	for i := range min(count.Count, drawing) {
		object, err := d.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: d.page(index), Index: i})
		if err != nil {
			continue
		}
		kind, err := d.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || kind.Type != enums.FPDF_PAGEOBJ_IMAGE && (onlyScans || kind.Type != enums.FPDF_PAGEOBJ_FORM) {
			continue
		}
		b, err := d.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
		if !onlyScans || err == nil && float64((b.Right-b.Left)*(b.Top-b.Bottom)) > 0.7*size.Width*size.Height {
			return true
		}
	}
	return !onlyScans && count.Count > drawing
}
