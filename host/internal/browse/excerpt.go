package browse

import (
	"path"
	"slices"
	"strings"

	"github.com/anole/anole/host/internal/access"
	"github.com/anole/anole/host/internal/citation"
	"github.com/anole/anole/host/internal/config"
	"github.com/anole/anole/host/internal/crawl"
	"github.com/anole/anole/internal/backend"
	"github.com/anole/anole/internal/corpus"
	"github.com/anole/anole/sdk"
)

// A parser that starts in the middle of a block of code takes it for prose, so an excerpt comes with the text before
// it. A document of up to wholeTextBytes comes whole. A longer one comes from the heading above the excerpt, if that
// is within maxLeadIn chunks.
const (
	wholeTextBytes = 256 << 10
	maxLeadIn      = 32
)

// maxEndingBytes is how much of the end of a long Markdown file is searched for the definitions of its links, which
// authors gather there. Each hit on the page has an excerpt, so its cost must not grow with the file.
const maxEndingBytes = 2 << 20

// maxLineBytes is how far back the start of a line is looked for. It is enough for a row of a table, and far less than
// the reader shows at once, so that a transcript on one long line is still read a stretch at a time.
const maxLineBytes = 4 << 10

// ExcerptRequest asks for a run of a document's chunks, to lay them out for a person.
type ExcerptRequest struct {
	// Source names the document as in a [ReadRequest]. If it is a citation, it also names the excerpt's Passage.
	Source string
	// Focus is a citation of another place in the same document, such as an entry of its outline.
	Focus string
	// Choose returns the first and the last chunk to show. It is given those of the focus or else of the passage,
	// which are 0 if there is neither. Chunks that the document does not have are left out.
	Choose func(first, last int) (int, int)
}

// Excerpt is a run of a document's chunks. All its ranges count from the start of Text.
type Excerpt struct {
	citation.Document
	// Chunks are those that were chosen, from number First on.
	Chunks []corpus.Chunk
	First  int
	// Text has the chunks and some text around them. Before that it may have what a parser needs from elsewhere: a
	// table's header, or the definitions of Markdown links. StartsMidway is true if the document has more before it.
	Text         string
	StartsMidway bool
	// Shown is the part of Text that belongs to the chunks. It ends where the excerpt of the next chunk would start,
	// which is at the start of a line, so that no row of a table is in both.
	Shown sdk.Range
	// Passage and Focus are empty if the request names none. They may lie outside Text.
	Passage, Focus sdk.Range
	// Citation, Headings and PassageText are those of the passage.
	Citation    string
	Headings    []string
	PassageText string
	// HasOriginal is true of a PDF that can be opened as it is, at its address or from its file.
	HasOriginal bool
}

var markdownExtensions = strings.Fields(".md .markdown .mdx .mdown .mkd .mkdn .mdwn .mdc .qmd .rmd")

// IsMarkdown reports whether a person wrote the text as Markdown. That of other formats was written by their loaders.
func (e *Excerpt) IsMarkdown() bool {
	hasExtension := slices.Contains(markdownExtensions, strings.ToLower(path.Ext(e.DocID)))
	return e.ContentType == "notebook" || e.ContentType == "text" && hasExtension
}

// ReadExcerpt returns a run of a document's chunks.
func ReadExcerpt(db backend.Reader, policy *access.Policy, req ExcerptRequest) (*Excerpt, error) {
	entry, passage, err := citation.Resolve(db, policy, req.Source)
	if err != nil {
		return nil, err
	}
	excerpt := &Excerpt{Document: citation.DocumentOf(entry)}
	if entry.ContentType == "pdf" && entry.DocID == entry.Source {
		// The engine refuses to hand out a file that may hold what a transformer has taken out.
		c, err := config.Decode(db.State().Settings.Config)
		excerpt.HasOriginal = crawl.IsWeb(excerpt.Source) || err == nil && len(c.Transformers) == 0
	}

	var centre citation.Span
	if passage != nil {
		centre = *passage
		if err := excerpt.readPassage(db, entry, *passage); err != nil {
			return nil, err
		}
	}
	if req.Focus != "" {
		focused, focus, err := citation.Resolve(db, policy, req.Focus)
		if err != nil {
			return nil, err
		}
		if focus != nil && focused.Key == entry.Key {
			centre = *focus
			excerpt.Focus = focus.Range
		}
	}
	if entry.Chunks == 0 {
		return excerpt, nil
	}

	first, last := req.Choose(centre.First, centre.Last)
	first = min(max(first, 0), entry.Chunks-1)
	last = min(max(last, first), entry.Chunks-1)
	if err := excerpt.readChunks(db, entry, first, last); err != nil {
		return nil, err
	}
	return excerpt, excerpt.readText(db, entry)
}

func (e *Excerpt) readPassage(db backend.Reader, entry *backend.Entry, passage citation.Span) error {
	first, err := db.Chunk(entry.Key, passage.First)
	if err != nil {
		return err
	}
	e.Passage = passage.Range
	e.Headings = first.Headings
	if e.Citation, err = citation.Of(db, entry, passage); err != nil {
		return err
	}
	e.PassageText, err = db.Text(entry.Key, passage.Range)
	return err
}

func (e *Excerpt) readChunks(db backend.Reader, entry *backend.Entry, first, last int) (err error) {
	e.First = first
	for n := first; n <= last; n++ {
		chunk, err := db.Chunk(entry.Key, n)
		if err != nil {
			return err
		}
		e.Chunks = append(e.Chunks, chunk)
	}

	e.Shown = sdk.Range{End: entry.Bytes}
	if first > 0 {
		e.Shown.Start, err = e.boundary(db, entry, e.Chunks[0])
	}
	if err != nil || last == entry.Chunks-1 {
		return err
	}
	next, err := db.Chunk(entry.Key, last+1)
	if err == nil {
		e.Shown.End, err = e.boundary(db, entry, next)
	}
	return err
}

// boundary returns where an excerpt that opens with a chunk starts, and where the one before it ends.
func (e *Excerpt) boundary(db backend.Reader, entry *backend.Entry, chunk corpus.Chunk) (int, error) {
	from := max(chunk.Start-maxLineBytes, 0)
	before, err := db.Text(entry.Key, sdk.Range{Start: from, End: chunk.Start})
	lineBreak := strings.LastIndexByte(before, '\n')
	lineStart := from + lineBreak + 1
	// The passage must stay in its own excerpt, even if its line goes on beyond that.
	startsPassage := lineStart <= e.Passage.Start && e.Passage.Start < chunk.Start
	if lineBreak < 0 || startsPassage {
		return chunk.Start, err
	}
	return lineStart, err
}

// readText reads the text around the chunks, and makes all ranges count from its start.
func (e *Excerpt) readText(db backend.Reader, entry *backend.Entry) error {
	around := citation.Span{Range: sdk.Range{End: entry.Bytes}}
	if entry.Bytes > wholeTextBytes {
		start, err := e.leadIn(db, entry)
		if err != nil {
			return err
		}
		around.Start = min(start.Start, e.Shown.Start)
		around.End = max(e.Shown.End, e.Chunks[len(e.Chunks)-1].End)
		around.TableHeader = start.TableHeader
	}
	text, err := around.Quote(db, entry.Key)
	if err != nil {
		return err
	}
	if entry.Bytes > wholeTextBytes && e.IsMarkdown() && strings.Contains(text, "]") {
		ending, err := db.Text(entry.Key, sdk.Range{Start: max(entry.Bytes-maxEndingBytes, 0), End: entry.Bytes})
		if err != nil {
			return err
		}
		text = definitionsIn(ending) + text
	}
	e.Text = text
	e.StartsMidway = around.Start > 0

	// Definitions and a table's header may have been put in front, so it is the ends that line up.
	shift := len(text) - around.End
	ranges := []*sdk.Range{&e.Shown, &e.Passage, &e.Focus}
	for i := range e.Chunks {
		ranges = append(ranges, &e.Chunks[i].Range)
	}
	for _, r := range ranges {
		r.Start += shift
		r.End += shift
	}
	return nil
}

// leadIn returns the chunk from which a long document's text is read.
func (e *Excerpt) leadIn(db backend.Reader, entry *backend.Entry) (corpus.Chunk, error) {
	chunk := e.Chunks[0]
	for n := e.First - 1; n >= max(e.First-maxLeadIn, 0) && len(chunk.Opens) == 0; n-- {
		earlier, err := db.Chunk(entry.Key, n)
		if err != nil {
			return corpus.Chunk{}, err
		}
		chunk = earlier
	}
	return chunk, nil
}
