package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/anole/anole/cmd/anole/internal/term"
	"github.com/anole/anole/host/plugintest"
)

// These bound what is shown of a part or an item. --json shows all of it.
const (
	previewLines = 5
	previewWidth = 120
)

// showOutput prints the result of plugin run.
func (a *app) showOutput(o *plugintest.Output) {
	for _, item := range o.Items {
		a.showItem(item)
	}
	for _, alternative := range o.Alternatives {
		weight := fmt.Sprintf("weight %.2f  ", alternative.Weight)
		a.stdout.Line(term.Bold(weight), term.Plain(term.OneLine(alternative.Query)))
	}
	if o.Change != nil {
		a.showChange(o.Change)
	}
	for i, d := range o.Documents {
		a.showLoaded(i+1, d)
	}
	for i, p := range o.Pieces {
		a.showPiece(i+1, p)
	}
	results := len(o.Items) + len(o.Alternatives) + len(o.Documents) + len(o.Pieces)
	if results == 0 && o.Change == nil && o.Error == "" {
		a.stdout.Line(term.Plain("The " + string(o.Kind) + " returned nothing."))
	}

	a.warn(o.Warnings)
	a.stderr.Indented(term.Dim("log: "), o.Log)
	if o.Error != "" {
		a.stderr.Line(term.Red("error: "), term.Plain(o.Error))
	}
}

// showField prints a value as JSON, unless it is empty.
func (a *app) showField(name string, value any) {
	text, _ := json.Marshal(value)
	if !slices.Contains([]string{"null", `""`, "[]", "{}", `"0001-01-01T00:00:00Z"`}, string(text)) {
		a.stdout.Line(term.Dim("  "+name+": "), term.Plain(string(text)))
	}
}

func (a *app) showLoaded(number int, d plugintest.Document) {
	if d.Part == nil {
		a.stdout.Line(term.Bold(fmt.Sprintf("document %d ", number)), term.Cyan(term.OneLine(d.Title)))
	} else {
		name := cmp.Or(d.Part.Name, "the whole file, converted")
		a.stdout.Line(term.Bold(fmt.Sprintf("part %d ", number)), term.Cyan(term.OneLine(name)))
		a.showField("title", d.Title)
	}
	a.showField("key", d.Key)
	a.showField("content_type", d.ContentType)
	a.showField("date", d.Date)
	a.showField("metadata", d.Metadata)
	a.showField("blocks", d.Blocks)
	a.showField("marks", d.Marks)
	a.showField("definitions", d.Definitions)
	a.showField("links", d.Links)
	a.showField("warnings", d.Warnings)
	a.showField("image", d.Image)
	a.stdout.Indented(term.Dim("  │ "), d.Text)
	if d.Part != nil {
		a.showField("extension", d.Part.Extension)
		a.showField("error", d.Part.Error)
		a.showContent(d.Part.Content)
	}
}

func (a *app) showItem(item plugintest.Item) {
	a.stdout.Line(term.Bold("item "), term.Cyan(term.OneLine(item.ID)))
	a.showField("version", item.Version)
	a.showField("extension", item.Extension)
	a.showField("title", item.Title)
	a.showField("date", item.Date)
	a.showField("metadata", item.Metadata)
	a.showField("error", item.Error)
	a.showContent(item.Content)
}

func (a *app) showContent(content plugintest.Content) {
	a.showField("bytes", content.Bytes)
	shown := 0
	for line := range strings.Lines(content.Text) {
		if shown == previewLines {
			a.stdout.Line(term.Dim("  │ …"))
			return
		}
		a.stdout.Line(term.Dim("  │ "), term.Plain(fmt.Sprintf("%.*s", previewWidth, strings.TrimRight(line, "\r\n"))))
		shown++
	}
}

func (a *app) showChange(change *plugintest.Change) {
	if change.Drop {
		a.stdout.Line(term.Plain("The transformer drops the document."))
		return
	}
	a.stdout.Line(term.Bold(plural(len(change.Edits), "edit")))
	for _, edit := range change.Edits {
		location := fmt.Sprintf("  bytes %d-%d: ", edit.Start, edit.End)
		replacement := fmt.Sprintf("%.*q → %.*q", previewWidth, edit.Old, previewWidth, edit.Text)
		a.stdout.Line(term.Dim(location), term.Plain(replacement))
	}
	a.showField("replace", change.Replace)
	a.showField("metadata", change.Metadata)
}

func (a *app) showPiece(number int, p plugintest.Piece) {
	head := fmt.Sprintf("%d.", number)
	if p.Range != nil {
		head += fmt.Sprintf(" bytes %d-%d", p.Range.Start, p.Range.End)
	}
	if p.Vector != nil {
		head += fmt.Sprintf(", %d dimensions, from %.3f", len(p.Vector), p.Vector[:min(4, len(p.Vector))])
	}
	if p.Score != nil {
		a.stdout.Line(term.Bold(fmt.Sprintf("%s score %.3f", head, p.Value)))
		a.showField("parts", p.Parts)
	} else {
		a.stdout.Line(term.Bold(head))
	}
	a.stdout.Indented(term.Dim("  │ "), p.Text)
}
