package data

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/sdk"
)

// longestOutput is in bytes. Beyond it an output is a log or a dump, and would bury the notebook.
const longestOutput = 4000

// lines is text that a notebook keeps as one string, or as a list of them.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var list []string
	if json.Unmarshal(data, &list) != nil {
		return json.Unmarshal(data, (*string)(l))
	}
	*l = lines(strings.Join(list, ""))
	return nil
}

type cell struct {
	Type    string `json:"cell_type"`
	Source  lines
	Input   lines // in version 3
	Outputs []struct {
		Text          lines
		Ename, Evalue string
		Data          struct {
			Plain    lines `json:"text/plain"`
			Markdown lines `json:"text/markdown"`
		}
	}
}

func readNotebook(w *compose.Writer, text string) error {
	var notebook struct {
		Cells      []cell
		Worksheets []struct{ Cells []cell }
	}
	if err := json.Unmarshal([]byte(text), &notebook); err != nil {
		return err
	}
	for _, sheet := range notebook.Worksheets {
		notebook.Cells = append(notebook.Cells, sheet.Cells...)
	}
	if notebook.Cells == nil {
		return errors.New("it has no cells")
	}
	w.ContentType = "notebook"
	for i, c := range notebook.Cells {
		w.Mark(sdk.Mark{Part: "cell=" + strconv.Itoa(i+1)})
		if source := withoutBlobs(string(c.Source + c.Input)); c.Type == "code" {
			w.Code(source)
		} else {
			writeMarkdown(w, source)
		}
		for _, o := range c.Outputs {
			output := withoutBlobs(cmp.Or(string(cmp.Or(o.Data.Markdown, o.Data.Plain, o.Text)), strings.Trim(o.Ename+": "+o.Evalue, ": ")))
			if len(output) > longestOutput {
				output = strings.ToValidUTF8(output[:longestOutput], "") + "…"
			}
			// What stands for a picture or an object says nothing.
			if !strings.HasPrefix(output, "<") || strings.Contains(output, "\n") {
				w.Paragraph(output)
			}
		}
	}
	return nil
}

func writeMarkdown(w *compose.Writer, source string) {
	var prose strings.Builder
	fenced := false
	for line := range strings.Lines(source) {
		fenced = fenced != strings.HasPrefix(line, "```")
		if marks, title, _ := strings.Cut(line, " "); !fenced && marks != "" && strings.Trim(marks, "#") == "" {
			w.Paragraph(strings.TrimSpace(prose.String()))
			prose.Reset()
			w.Heading(len(marks), title)
		} else {
			prose.WriteString(line)
		}
	}
	w.Paragraph(strings.TrimSpace(prose.String()))
}
