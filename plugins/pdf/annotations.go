package pdf

import (
	"cmp"
	"html"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/lazyregexp"
	"github.com/anole/anole/plugins/pdf/internal/layout"
)

// These are PDFium's numbers for the subtypes of an annotation.
const (
	linkAnnotation       = 2
	highlightAnnotation  = 9
	underlineAnnotation  = 10
	squigglyAnnotation   = 11
	strikeOutAnnotation  = 12
	popupAnnotation      = 16
	attachmentAnnotation = 17
	soundAnnotation      = 18
	movieAnnotation      = 19
	widgetAnnotation     = 20
	screenAnnotation     = 21
	modelAnnotation      = 25
	richMediaAnnotation  = 26
)

const (
	hiddenFlag = 1 << 1
	// maxAnnotations is the limit for one page. Placing each annotation takes a search of the page's words.
	maxAnnotations = 5000
)

var markupTag = lazyregexp.New(`<[^>]*>`)

func (p *pageReader) readAnnotations() {
	count := p.call("FPDFPage_GetAnnotCount", p.page)
	p.hasUnreadAnnotations = count > maxAnnotations
	for i := range min(count, maxAnnotations) {
		annotation := p.call("FPDFPage_GetAnnot", p.page, i)
		if annotation != 0 && p.call("FPDFAnnot_GetFlags", annotation)&hiddenFlag == 0 {
			p.readAnnotation(annotation)
		}
		p.call("FPDFPage_CloseAnnot", annotation)
	}
}

func (p *pageReader) readAnnotation(annotation handle) {
	p.call("FPDFAnnot_GetRect", annotation, p.scratch)
	box := p.rectangle()
	switch p.call("FPDFAnnot_GetSubtype", annotation) {
	case linkAnnotation:
		p.readLink(annotation, box)
	case widgetAnnotation:
		p.readField(annotation, box)
	case popupAnnotation:
		// A pop-up is only the window of another annotation.
	case attachmentAnnotation:
		attachment := p.call("FPDFAnnot_GetFileAttachment", annotation)
		p.attachments = append(p.attachments, p.text("FPDFAttachment_GetName", attachment))
		p.readComment(annotation, box, nil)
	case soundAnnotation, movieAnnotation, screenAnnotation, modelAnnotation, richMediaAnnotation:
		p.hasUnreadAnnotations = true
	case strikeOutAnnotation:
		marked := p.markedBy(annotation, box)
		p.StruckOut = append(p.StruckOut, marked...)
		p.readComment(annotation, box, marked)
	case highlightAnnotation, underlineAnnotation, squigglyAnnotation:
		p.readComment(annotation, box, p.markedBy(annotation, box))
	default:
		p.readComment(annotation, box, nil)
	}
}

// markedBy returns a box for each line of the text that an annotation marks.
func (p *pageReader) markedBy(annotation handle, whole layout.Box) (marked []layout.Box) {
	const maxLines = 200
	for i := range min(p.call("FPDFAnnot_CountAttachmentPoints", annotation), maxLines) {
		if p.succeeds("FPDFAnnot_GetAttachmentPoints", annotation, i, p.scratch) {
			// Programs disagree about the order of the four corners.
			otherCorners := p.upright.box(p.float(4), p.float(5), p.float(6), p.float(7))
			marked = append(marked, p.rectangle().Union(otherCorners))
		}
	}
	if len(marked) == 0 {
		return []layout.Box{whole}
	}
	return marked
}

func (p *pageReader) readComment(annotation handle, box layout.Box, marked []layout.Box) {
	entry := func(key string) string {
		return compose.Squeeze(p.value("FPDFAnnot_GetStringValue", annotation, key))
	}
	text := entry("Contents")
	if text == "" {
		// Some programs keep a comment only as rich text, which is XHTML.
		text = compose.Squeeze(html.UnescapeString(markupTag().ReplaceAllString(entry("RC"), " ")))
	}
	if text != "" {
		p.Comments = append(p.Comments, layout.Comment{Box: box, Author: entry("T"), Text: text, Marked: marked})
	}
}

// readLink keeps a link that leads out of the file.
func (p *pageReader) readLink(annotation handle, box layout.Box) {
	action := p.call("FPDFLink_GetAction", p.call("FPDFAnnot_GetLink", annotation))
	if action == 0 {
		return
	}
	address := p.narrowText("FPDFAction_GetURIPath", p.file, action)
	path := p.narrowText("FPDFAction_GetFilePath", action)
	target := strings.ToValidUTF8(cmp.Or(address, path), "")
	if target != "" {
		p.Links = append(p.Links, layout.Link{Box: box, Target: target})
	}
}
