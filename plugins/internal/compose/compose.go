// Package compose writes a document for a loader whose file is not itself the
// text. It keeps the offsets of blocks and marks, and sets structure down as
// Markdown would, which both people and models read well.
package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/plugins/internal/title"
	"github.com/anole/anole/sdk"
)

// These keep a reply within what the host accepts.
const (
	MaxText     = 400 << 20
	maxBlocks   = 1_000_000
	maxMarks    = 6_000_000
	maxLinks    = 10_000
	maxWarnings = 20
)

// MaxDepth is how deeply the elements or values of any format may nest.
const MaxDepth = 256

// ErrTooDeep refuses a file that is nested beyond [MaxDepth].
var ErrTooDeep = sdk.Errorf(sdk.TooLarge, "the file is nested more than %d deep; exclude it", MaxDepth)

// Writer builds a document. Set the fields that it has no method for directly.
type Writer struct {
	sdk.Document
	// HeadingsNameParts says that the headings are the names of sheets or slides, so that none is the title.
	HeadingsNameParts bool

	text strings.Builder
	// gap is the line ends owed before more text, and inList says that the last text was an item.
	gap    string
	inList bool
	// next is the mark for the next text. here is what the marks so far say of the end of the text.
	next    sdk.Mark
	hasNext bool
	here    sdk.Mark
	links   map[sdk.Link]bool
}

// Mark says where the next text comes from.
func (w *Writer) Mark(m sdk.Mark) {
	w.next = m
	w.hasNext = true
}

// Len is the length of the text so far.
func (w *Writer) Len() int { return w.text.Len() }

// Full reports whether the document has outgrown its limits, so that a loader can stop.
func (w *Writer) Full() bool { return w.text.Len() > MaxText || len(w.Marks) > maxMarks }

// Outgrows reports whether the text is full, or out of all proportion to the bytes of the file that it came
// from. Names that are repeated beside each value seldom double a file, but long ones beside millions of
// short values would fill the memory.
func (w *Writer) Outgrows(fileBytes int) bool { return w.Full() || w.Len() > 32<<20+4*fileBytes }

// Grow makes room for so many more bytes of text, which spares a large document its copies.
func (w *Writer) Grow(n int) { w.text.Grow(n) }

// Line writes text on a line of its own, and returns its range.
func (w *Writer) Line(text string) sdk.Range {
	if text = clean(text); text == "" || w.Full() {
		return sdk.Range{Start: w.Len(), End: w.Len()}
	}
	start := w.startLine(len(text))
	w.text.WriteString(text)
	if w.countsLines() {
		w.advance(strings.Count(text, "\n"))
	}
	return sdk.Range{Start: start, End: w.Len()}
}

// SqueezedLines is a faster [Writer.Line] for so many lines whose words have all been through [Squeeze].
func (w *Writer) SqueezedLines(text []byte, lines int) sdk.Range {
	if len(text) == 0 || w.Full() {
		return sdk.Range{Start: w.Len(), End: w.Len()}
	}
	start := w.startLine(len(text))
	w.text.Write(text)
	w.advance(lines - 1)
	return sdk.Range{Start: start, End: w.Len()}
}

// startLine writes what is owed before a text of some length, and returns where that text will start.
func (w *Writer) startLine(length int) int {
	// Grow doubles the room. A write would add a quarter, and leave more behind than Wasm can use again.
	w.text.Grow(len(w.gap) + length)
	w.text.WriteString(w.gap)
	w.advance(len(w.gap))
	if w.hasNext && w.next != w.here {
		w.here = w.next
		w.next.At = w.Len()
		w.Marks = appendDoubling(w.Marks, w.next)
	}
	w.hasNext = false
	w.gap = "\n"
	w.inList = false
	return w.Len()
}

func appendDoubling[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

func (w *Writer) countsLines() bool { return !w.here.Fixed && (w.here.Line > 0 || w.here.Row > 0) }

func (w *Writer) advance(lines int) {
	if w.countsLines() {
		w.here.Line += lines * min(w.here.Line, 1)
		w.here.Row += lines * min(w.here.Row, 1)
	}
}

// Break puts a blank line before the next text.
func (w *Writer) Break() {
	if w.Len() > 0 {
		w.gap = "\n\n"
	}
}

// Paragraph writes text between blank lines.
func (w *Writer) Paragraph(text string) sdk.Range {
	if strings.TrimSpace(text) == "" {
		return sdk.Range{}
	}
	w.Break()
	defer w.Break()
	return w.Line(text)
}

// Block says what a range that was just written is.
func (w *Writer) Block(kind sdk.BlockKind, r sdk.Range) {
	w.AddBlock(sdk.Block{Kind: kind, Range: r})
}

// AddBlock is [Writer.Block] for a block that has more than a kind and a range.
func (w *Writer) AddBlock(b sdk.Block) {
	if b.End > b.Start && len(w.Blocks) < maxBlocks {
		w.Blocks = appendDoubling(w.Blocks, b)
	}
}

// Heading writes a heading of a level from 1.
func (w *Writer) Heading(level int, words string) {
	if words = Squeeze(words); words == "" {
		return
	}
	level = min(max(level, 1), 9)
	if r := w.Paragraph(strings.Repeat("#", min(level, 6)) + " " + words); len(w.Blocks) < maxBlocks {
		w.Blocks = append(w.Blocks, sdk.Block{Kind: sdk.BlockHeading, Range: r, Level: level, Title: words})
	}
}

// Item writes an item of a list, at a depth from 0.
func (w *Writer) Item(depth int, marker, text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	if w.inList {
		w.gap = "\n"
	} else {
		w.Break()
	}
	w.Line(strings.Repeat("  ", min(max(depth, 0), 8)) + marker + " " + text)
	w.Break()
	w.inList = true
}

// Code writes text whose lines and spaces matter.
func (w *Writer) Code(text string) {
	if strings.TrimSpace(text) != "" {
		w.Block(sdk.BlockCode, w.Paragraph("```\n"+strings.Trim(clean(text), "\n")+"\n```"))
	}
}

// Link records a link, once.
func (w *Writer) Link(kind sdk.LinkKind, target, text string) {
	link := sdk.Link{Kind: kind, Target: Squeeze(target), Text: Squeeze(text)}
	if link.Target == "" || len(link.Target)+len(link.Text) > 4096 || w.links[link] || len(w.links) == maxLinks {
		return
	}
	if w.links == nil {
		w.links = map[sdk.Link]bool{}
	}
	w.links[link], w.Links = true, append(w.Links, link)
}

// Meta records a value of metadata, unless it is empty.
func (w *Writer) Meta(key, value string) {
	if value = Squeeze(value); value == "" || len(value) > 4096 {
		return
	}
	if w.Metadata == nil {
		w.Metadata = map[string]any{}
	}
	if w.Metadata[key] = value; key == "tags" {
		var tags []any
		for tag := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || r == ';' }) {
			tags = append(tags, strings.TrimSpace(tag))
		}
		w.Metadata[key] = tags
	}
}

// Warn tells the user what was lost or guessed. A warning is given once, however often its cause comes.
func (w *Writer) Warn(format string, args ...any) {
	warning := Squeeze(fmt.Sprintf(format, args...))
	if len(w.Warnings) < maxWarnings && !slices.Contains(w.Warnings, warning) {
		w.Warnings = append(w.Warnings, warning)
	}
}

// Finish returns the document. Without any text it returns a no_text error that
// says ifEmpty. The title defaults to a heading that opens the text and names all of it.
func (w *Writer) Finish(ifEmpty string) ([]sdk.Document, error) {
	if w.Full() {
		return nil, sdk.Errorf(sdk.TooLarge, "the file has over %d MB or %d million pieces of text; split it or exclude it",
			MaxText>>20, maxMarks/1_000_000)
	} else if w.Len() == 0 {
		return nil, sdk.Errorf(sdk.NoText, "%s", ifEmpty)
	}
	w.text.WriteByte('\n')
	w.Text = w.text.String()
	w.Title = Squeeze(w.Title)
	if w.Title == "" && !w.HeadingsNameParts {
		w.Title = title.FromOpeningHeading(w.Text, w.Blocks)
	}
	return []sdk.Document{w.Document}, nil
}
