// Package compose builds the document for a format whose text has to be extracted, such as Word or HTML. It writes
// headings, lists and code as Markdown, which people and assistants both read well, and records the offsets of the
// blocks and marks. A loader fills a [Writer] and calls [Writer.Finish].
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
	// maxValueBytes bounds a link or a value of metadata.
	maxValueBytes = 4096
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
	// gap holds the line ends to write before any more text.
	gap string
	// inList is true if the last text was an item of a list.
	inList bool
	// nextMark is the mark for the next text, if hasNextMark is true.
	nextMark    sdk.Mark
	hasNextMark bool
	// impliedMark is the location that the existing marks already give to the end of the text, since lines and rows go
	// up at each line end. A new mark that says the same is left out.
	impliedMark sdk.Mark
	links       map[sdk.Link]bool
}

// Mark says where the next text comes from.
func (w *Writer) Mark(m sdk.Mark) {
	w.nextMark = m
	w.hasNextMark = true
}

// Len is the length of the text so far.
func (w *Writer) Len() int { return w.text.Len() }

// Full reports whether the document has outgrown its limits, so that a loader can stop.
func (w *Writer) Full() bool { return w.text.Len() > MaxText || len(w.Marks) > maxMarks }

// Outgrows reports whether the text is full, or out of all proportion to the bytes of the file that it came
// from. Names that are repeated beside each value seldom double a file, but long ones beside millions of
// short values would fill the memory.
func (w *Writer) Outgrows(fileBytes int) bool {
	const allowance, maxGrowth = 32 << 20, 4
	return w.Full() || w.Len() > allowance+maxGrowth*fileBytes
}

// Grow makes room for n more bytes of text, so that a large document is not copied as it grows.
func (w *Writer) Grow(n int) { w.text.Grow(n) }

// Line writes text on a line of its own, and returns its range.
func (w *Writer) Line(text string) sdk.Range {
	text = clean(text)
	if text == "" || w.Full() {
		return sdk.Range{Start: w.Len(), End: w.Len()}
	}
	start := w.startLine(len(text))
	w.text.WriteString(text)
	if w.countsLines() {
		w.advance(strings.Count(text, "\n"))
	}
	return sdk.Range{Start: start, End: w.Len()}
}

// SqueezedLines is a faster [Writer.Line] for a known number of lines whose words have been through [Squeeze].
func (w *Writer) SqueezedLines(text []byte, lines int) sdk.Range {
	if len(text) == 0 || w.Full() {
		return sdk.Range{Start: w.Len(), End: w.Len()}
	}
	start := w.startLine(len(text))
	w.text.Write(text)
	w.advance(lines - 1)
	return sdk.Range{Start: start, End: w.Len()}
}

// startLine writes the gap and the mark before a text of some length, and returns where that text will start.
func (w *Writer) startLine(length int) int {
	// Grow doubles the capacity, whereas a plain write would add only a quarter. That leaves fewer discarded copies,
	// whose memory a Wasm guest can never give back.
	w.text.Grow(len(w.gap) + length)
	w.text.WriteString(w.gap)
	w.advance(len(w.gap))
	if w.hasNextMark && w.nextMark != w.impliedMark {
		w.impliedMark = w.nextMark
		w.nextMark.At = w.Len()
		w.Marks = appendDoubling(w.Marks, w.nextMark)
	}
	w.hasNextMark = false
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

func (w *Writer) countsLines() bool {
	return !w.impliedMark.Fixed && (w.impliedMark.Line > 0 || w.impliedMark.Row > 0)
}

// advance moves the implied mark down by some lines. A line or a row of zero means that the format has no such number,
// so it stays zero.
func (w *Writer) advance(lines int) {
	if w.countsLines() {
		w.impliedMark.Line += lines * min(w.impliedMark.Line, 1)
		w.impliedMark.Row += lines * min(w.impliedMark.Row, 1)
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

// Block records that a range which was just written is a table, code or the like.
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
	words = Squeeze(words)
	if words == "" {
		return
	}
	const maxLevel, maxMarkdownLevel = 9, 6
	level = min(max(level, 1), maxLevel)
	r := w.Paragraph(strings.Repeat("#", min(level, maxMarkdownLevel)) + " " + words)
	w.AddBlock(sdk.Block{Kind: sdk.BlockHeading, Range: r, Level: level, Title: words})
}

// Item writes an item of a list, at a depth from 0.
func (w *Writer) Item(depth int, marker, text string) {
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	if w.inList {
		w.gap = "\n"
	} else {
		w.Break()
	}
	const maxIndents = 8
	w.Line(strings.Repeat("  ", min(max(depth, 0), maxIndents)) + marker + " " + text)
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
	isTooLong := len(link.Target)+len(link.Text) > maxValueBytes
	if link.Target == "" || isTooLong || w.links[link] || len(w.links) == maxLinks {
		return
	}
	if w.links == nil {
		w.links = map[sdk.Link]bool{}
	}
	w.links[link] = true
	w.Links = append(w.Links, link)
}

// Meta records a value of metadata, unless it is empty.
func (w *Writer) Meta(key, value string) {
	value = Squeeze(value)
	if value == "" || len(value) > maxValueBytes {
		return
	}
	if w.Metadata == nil {
		w.Metadata = map[string]any{}
	}
	w.Metadata[key] = value
	if key == "tags" {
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
		return nil, sdk.Errorf(sdk.TooLarge,
			"the file has over %d MB or %d million pieces of text; split it or exclude it",
			MaxText>>20, maxMarks/1_000_000)
	}
	if w.Len() == 0 {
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
