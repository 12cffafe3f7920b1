package pdf

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/pdf/internal/layout"
	"github.com/anole/anole/sdk"
)

const illegibleRemedy = "install tesseract's pack for their language, or scan them better"

// omissions records what a file has that the loader did not read. Pages are numbered from 1.
type omissions struct {
	scanned, unmapped, damaged, annotated []int
	// illegible are the pages on which OCR has dropped text.
	illegible []int
	// incomplete counts the pages that OCR, or OCR in another language, might read better.
	incomplete  int
	attachments []string
	hasXFA      bool
	usesOCR     bool
}

func (o *omissions) add(found *pageContent) {
	page := found.index + 1
	if found.isUndrawable {
		o.damaged = append(o.damaged, page)
		return
	}
	if found.needsOCR() || found.isDoubtful {
		o.incomplete++
	}
	if found.hasDroppedText {
		o.illegible = append(o.illegible, page)
	} else if found.isScanned {
		o.scanned = append(o.scanned, page)
	}
	if found.isUnmapped {
		o.unmapped = append(o.unmapped, page)
	}
	if found.hasUnreadAnnotations {
		o.annotated = append(o.annotated, page)
	}
	o.attachments = append(o.attachments, found.attachments...)
}

// refusal returns an error if no page could be read.
func (o *omissions) refusal(pages []layout.Page) error {
	hasAdditions := slices.ContainsFunc(pages, layout.Page.HasAdditions)
	switch {
	case len(o.damaged) == len(pages):
		return sdk.Errorf(sdk.Damaged, "the PDF is damaged: none of its pages can be read")
	case len(o.scanned)+len(o.damaged) == len(pages) && !hasAdditions:
		return sdk.Errorf(sdk.NoText, "%s", o.whyEmpty())
	}
	return nil
}

// whyEmpty says why a file that gave no text did so.
func (o *omissions) whyEmpty() string {
	switch {
	case len(o.illegible) > 0:
		return "the pages are scanned, and their text was recognised with too little confidence; " + illegibleRemedy
	case len(o.scanned) > 0:
		return "the pages are scanned, with no text layer" + o.ocrOutcome()
	case len(o.unmapped) > 0:
		return "the PDF's fonts do not say which letters they draw" + o.ocrOutcome()
	case o.hasXFA:
		return "the PDF is an XFA form, which is not read; print it to a new PDF"
	case len(o.attachments) > 0:
		return fmt.Sprintf("the PDF has only attached files (%s); save them beside it", list(o.attachments))
	}
	return "the PDF has no text: its pages are blank"
}

// ocrOutcome is the end of a sentence about pages without text. Where OCR has not run, the host adds why not.
func (o *omissions) ocrOutcome() string {
	if o.usesOCR {
		return "; tesseract found no words there either"
	}
	return ""
}

// addIncompletePages tells the host how many pages of a file without text are worth another try.
func (o *omissions) addIncompletePages(err error) error {
	refusal, isRefusal := errors.AsType[*sdk.Error](err)
	if isRefusal && refusal.Code == sdk.NoText {
		refusal.IncompletePages = o.incomplete
	}
	return err
}

func (o *omissions) warn(w *compose.Writer) {
	if len(o.scanned) > 0 {
		w.Warn("some pages are pictures with no text layer (%s)%s", list(o.scanned), o.ocrOutcome())
	}
	if len(o.illegible) > 0 {
		w.Warn("some pages have text that was recognised with low confidence, and left out (%s); %s",
			list(o.illegible), illegibleRemedy)
	}
	if len(o.unmapped) > 0 {
		w.Warn("some pages have text in a font without a Unicode mapping, which was left out (%s)%s",
			list(o.unmapped), o.ocrOutcome())
	}
	if len(o.damaged) > 0 {
		w.Warn("some pages are damaged, and were left out (%s)", list(o.damaged))
	}
	if len(o.annotated) > 0 {
		w.Warn("some pages have sound, video, 3D models or over %d annotations, which were not read (%s)",
			maxAnnotations, list(o.annotated))
	}
	if len(o.attachments) > 0 {
		w.Warn("attached files are not read (%s); to index them, save them beside the PDF", list(o.attachments))
	}
	if o.hasXFA {
		w.Warn("the PDF has an XFA form, which is not read; if values are missing, print it to a new PDF")
	}
}

// list names the first few of some pages or files.
func list[T any](items []T) string {
	const maxNamed = 10
	var names []string
	for _, item := range items[:min(len(items), maxNamed)] {
		names = append(names, fmt.Sprintf("%.80s", fmt.Sprint(item)))
	}
	more := len(items) - len(names)
	if more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}
