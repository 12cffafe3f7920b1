package data

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/blobs"
	"github.com/anole/anole/plugins/internal/chars"
	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/page"
	"github.com/anole/anole/sdk"
)

// An output of over maxOutputBytes is a log or a dump, and would bury the notebook.
const maxOutputBytes = 4000

// A notebookReader reads a Jupyter notebook, and holds only one cell in memory at a time.
type notebookReader struct {
	jsonScanner
	out      *compose.Writer
	hasCells bool
	cells    int
	// cutCells has the numbers of the cells with an output that was cut short.
	cutCells []int
}

func readNotebook(w *compose.Writer, text string) error {
	r := &notebookReader{jsonScanner: jsonScanner{text: text, line: 1}, out: w}
	r.sheet()
	if r.peek() != 0 {
		r.expected("the end of the file")
	}
	switch {
	case r.err != nil:
		return r.err
	case !r.hasCells:
		return errors.New("it has no cells")
	case len(r.cutCells) > 0:
		w.Warn("only the first %d bytes of an output are indexed; %d had more, the first in cell %d",
			maxOutputBytes, len(r.cutCells), r.cutCells[0])
	}
	w.ContentType = "notebook"
	return nil
}

// sheet reads the notebook, or one of the worksheets that version 3 has.
func (r *notebookReader) sheet() {
	for key := range r.members {
		switch key {
		case "cells":
			r.hasCells = true
			for range r.members {
				r.cell()
			}
		case "worksheets":
			for range r.members {
				r.sheet()
			}
		default:
			r.skip()
		}
	}
}

func (r *notebookReader) cell() {
	var kind, source string
	var outputs []string
	for key := range r.members {
		switch key {
		case "cell_type":
			kind = r.joined()
		case "source", "input":
			source = blobs.Replace(r.joined())
		case "outputs":
			for range r.members {
				outputs = append(outputs, r.output())
			}
		default:
			r.skip()
		}
	}
	r.cells++
	r.out.Mark(sdk.Mark{Part: "cell=" + strconv.Itoa(r.cells)})
	if kind == "code" {
		r.out.Code(source)
	} else {
		writeMarkdown(r.out, source)
	}
	for _, output := range outputs {
		if len(output) > maxOutputBytes {
			output = chars.Prefix(output, maxOutputBytes) + "…"
			r.cutCells = append(r.cutCells, r.cells)
		}
		r.out.Paragraph(output)
	}
}

// output returns the form of an output that reads best as text, if it has one.
func (r *notebookReader) output() string {
	forms := map[string]string{}
	r.readForms(forms)
	plain := cmp.Or(forms["text/plain"], forms["text"])
	if isObjectPlaceholder(plain) && forms["name"] == "" {
		plain = ""
	}
	failure := strings.Trim(forms["ename"]+": "+forms["evalue"], ": ")
	text := cmp.Or(forms["text/markdown"], plain, forms["text/latex"], failure)
	if text == "" {
		text = htmlText(forms["text/html"])
	}
	return blobs.Replace(text)
}

func (r *notebookReader) readForms(forms map[string]string) {
	for key := range r.members {
		switch key {
		case "data":
			r.readForms(forms)
		case "text", "name", "ename", "evalue", "text/plain", "text/markdown", "text/latex", "text/html":
			forms[key] = r.joined()
		default:
			r.skip()
		}
	}
}

// isObjectPlaceholder is true of what is printed in place of a picture or a widget, such as <Figure size 640x480>.
func isObjectPlaceholder(text string) bool {
	return strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">") && !strings.Contains(text, "\n")
}

func htmlText(source string) string {
	if source == "" {
		return ""
	}
	// Only the start of the text is kept, so there is no need to parse all of a huge source.
	const maxSource = 250 * maxOutputBytes
	root, err := page.Parse(source[:min(len(source), maxSource)])
	if err != nil {
		return source
	}
	var w compose.Writer
	page.Write(&w, root, false)
	documents, _ := w.Finish("")
	if len(documents) == 0 {
		return ""
	}
	return documents[0].Text
}

// joined reads text that a notebook keeps as one string, or as a list of them.
func (r *notebookReader) joined() string {
	if r.peek() == '"' {
		return r.scalar()
	}
	var text strings.Builder
	for range r.members {
		text.WriteString(r.joined())
	}
	return text.String()
}

func writeMarkdown(w *compose.Writer, source string) {
	var prose strings.Builder
	isFenced := false
	for line := range strings.Lines(source) {
		if strings.HasPrefix(line, "```") {
			isFenced = !isFenced
		}
		marks, title, _ := strings.Cut(line, " ")
		if isFenced || marks == "" || strings.Trim(marks, "#") != "" {
			prose.WriteString(line)
			continue
		}
		w.Paragraph(strings.TrimSpace(prose.String()))
		prose.Reset()
		w.Heading(len(marks), title)
	}
	w.Paragraph(strings.TrimSpace(prose.String()))
}
