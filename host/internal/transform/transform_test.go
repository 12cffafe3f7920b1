package transform

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/host/internal/annotate"
	"github.com/anole/anole/sdk"
)

func editOf(text, old, replacement string) sdk.Edit {
	start := strings.Index(text, old)
	return sdk.Edit{Range: sdk.Range{Start: start, End: start + len(old)}, Text: replacement}
}

func TestNothingReplacedSurvivesBesideTheText(t *testing.T) {
	const text = "# Key hunter2\n\nSee it.\n\n## Merger\n\nIn [May](plans/may.md).\n\n## End\n"
	heading := func(line, title string) sdk.Block {
		return sdk.Block{Kind: sdk.BlockHeading, Level: 1, Title: title, Range: editOf(text, line, "").Range}
	}
	got := Apply(sdk.Document{
		Text: text, Title: "Key hunter2",
		Blocks: []sdk.Block{
			heading("# Key hunter2", "Key hunter2"), heading("## Merger", "Merger"), heading("## End", "End"),
		},
		Links:    []sdk.Link{{Target: "plans/may.md", Text: "May"}, {Target: "a?key=hunter2"}},
		Metadata: map[string]any{"keys": []any{map[string]any{"old": "swordfish", "new": "hunter2"}}, "owner": "x"},
	}, sdk.Change{
		Edits: []sdk.Edit{
			editOf(text, "hunter2", "*"),
			editOf(text, "## Merger\n\nIn [May](plans/may.md).\n\n", ""),
		},
		Replace:  map[string]string{"swordfish": "*"},
		Metadata: map[string]any{"owner": nil, "checked": true},
	})
	want := sdk.Document{
		Text: "# Key *\n\nSee it.\n\n## End\n", Title: "Key *",
		Blocks: []sdk.Block{
			{Kind: sdk.BlockHeading, Level: 1, Title: "Key *", Range: sdk.Range{End: 7}},
			{Kind: sdk.BlockHeading, Level: 1, Range: sdk.Range{Start: 18, End: 18}},
			{Kind: sdk.BlockHeading, Level: 1, Title: "End", Range: sdk.Range{Start: 18, End: 24}},
		},
		Links:    []sdk.Link{{Target: "a?key=*"}},
		Metadata: map[string]any{"keys": []any{map[string]any{"old": "*", "new": "*"}}, "checked": true},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// placeOf returns the line and page that a citation of an offset would have.
func placeOf(doc sdk.Document, offset int) sdk.Mark {
	cursor := annotate.NewCursor(doc.Text, doc.Marks)
	cursor.Advance(offset)
	place := cursor.Mark
	place.At = 0
	return place
}

func TestEveryWordKeepsItsPlace(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		doc := sdk.Document{Marks: []sdk.Mark{{Line: 1}}}
		var change sdk.Change
		for n := range 30 {
			if random.IntN(6) == 0 {
				doc.Marks = append(doc.Marks, sdk.Mark{At: len(doc.Text), Line: 100 * (n + 1), Page: n})
			}
			doc.Text += fmt.Sprintf("<%d>", n) + []string{"", " ", "\n", "\n\n"}[random.IntN(4)]
		}
		for start := random.IntN(20); start < len(doc.Text); start += random.IntN(20) {
			end := min(start+random.IntN(15), len(doc.Text))
			replacement := []string{"", "x", "\n", "x\ny\n", "\nx"}[random.IntN(5)]
			change.Edits = append(change.Edits, sdk.Edit{Range: sdk.Range{Start: start, End: end}, Text: replacement})
			start = end
		}

		changed := Apply(doc, change)
		e := newEditor(doc.Text, change)
		for offset := range len(doc.Text) {
			isEdited := func(edit sdk.Edit) bool { return edit.Start <= offset && offset < edit.End }
			if slices.ContainsFunc(change.Edits, isEdited) {
				continue
			}
			moved := e.move(offset+1) - 1
			was := placeOf(doc, offset)
			now := placeOf(changed, moved)
			if changed.Text[moved] != doc.Text[offset] || now != was {
				t.Fatalf("seed %d: byte %d was at %+v, and is at %+v", seed, offset, was, now)
			}
		}
		for i := 1; i < len(changed.Marks); i++ {
			if changed.Marks[i].At < changed.Marks[i-1].At {
				t.Fatalf("seed %d: the marks are out of order: %+v", seed, changed.Marks)
			}
		}
	}
}
