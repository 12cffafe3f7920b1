// Package transform applies a transformer's change to a document. Citations still name the lines of the original file,
// and nothing that was replaced in the text survives in the title, the headings, the links or the metadata.
//
// Begin with [Apply], which is for a document that was just loaded. [ApplyToStored] is for one that has its chunks.
package transform

import (
	"maps"
	"slices"
	"strings"

	"github.com/anole/anole/sdk"
)

// Apply returns a loaded document with a change made. It ignores Drop and Warnings.
func Apply(doc sdk.Document, change sdk.Change) sdk.Document {
	e := newEditor(doc.Text, change)
	doc.Text = e.text
	doc.Marks = e.marks(doc.Marks)
	doc.Links = e.links(doc.Links)
	doc.Metadata = e.metadata(doc.Metadata)

	oldTitle := doc.Title
	doc.Title = e.title(oldTitle)
	doc.Blocks = slices.Clone(doc.Blocks)
	for i, old := range doc.Blocks {
		doc.Blocks[i] = e.block(old)
		if old.Title != "" && old.Title == oldTitle {
			doc.Title = doc.Blocks[i].Title
		}
	}
	doc.Definitions = e.definitions(doc.Definitions)
	return doc
}

func (e *editor) block(old sdk.Block) sdk.Block {
	b := old
	b.Range = e.moveRange(old.Range)
	b.HeaderEnd = e.move(old.HeaderEnd)
	before := e.old[old.Start:old.End]
	after := e.text[b.Start:b.End]
	at := strings.Index(before, old.Title)
	switch {
	case old.Title == "" || before == after:
		b.Title = e.replace(old.Title)
	case at >= 0:
		title := e.moveRange(sdk.Range{Start: old.Start + at, End: old.Start + at + len(old.Title)})
		b.Title = strings.Join(strings.Fields(e.text[title.Start:title.End]), " ")
	default:
		// The heading has markup among its words, which the loader had left out of the title.
		b.Title = strings.Join(strings.Fields(strings.Trim(after, "#=- \n")), " ")
	}
	return b
}

// definitions moves the definitions to their new offsets, and leaves out those whose names have been edited.
func (e *editor) definitions(old []sdk.Definition) (edited []sdk.Definition) {
	for _, d := range old {
		wasInText := strings.HasPrefix(e.old[d.NameAt:], d.Name)
		d.Range = e.moveRange(d.Range)
		d.NameAt = e.move(d.NameAt)
		if d.NameAt >= d.End || wasInText && !strings.HasPrefix(e.text[d.NameAt:], d.Name) {
			continue
		}
		d.Name = e.replace(d.Name)
		d.Scope = e.replaceEach(d.Scope)
		edited = append(edited, d)
	}
	return edited
}

func (e *editor) links(old []sdk.Link) (edited []sdk.Link) {
	for _, link := range old {
		link.Target = e.unlessSlug(e.title(link.Target))
		link.Text = e.title(link.Text)
		if link.Target != "" {
			edited = append(edited, link)
		}
	}
	return edited
}

func (e *editor) metadata(old map[string]any) map[string]any {
	if len(old)+len(e.change.Metadata) == 0 {
		return old
	}
	changed := map[string]any{}
	for key, value := range old {
		changed[key] = e.value(value)
	}
	maps.Copy(changed, e.change.Metadata)
	maps.DeleteFunc(changed, func(key string, value any) bool {
		_, isSet := e.change.Metadata[key]
		return isSet && value == nil
	})
	return changed
}

// value replaces within all the strings of a JSON value.
func (e *editor) value(old any) any {
	switch v := old.(type) {
	case string:
		return e.replace(v)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = e.value(item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			object[key] = e.value(item)
		}
		return object
	}
	return old
}
