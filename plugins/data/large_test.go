package data

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/anole/anole/plugins/internal/compose"
	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

func TestValuesAreNotHeldBackForLong(t *testing.T) {
	out := newValues(new(compose.Writer), 0)
	out.open("", 1)
	out.open("rows", 1)
	for range 10_000 {
		out.open("", 1)
		out.scalar("name", "oak", 1)
		if len(out.queue) > 2*maxRecordBytes {
			t.Fatalf("%d events are held back", len(out.queue))
		}
		out.close()
	}
}

func TestAFileOfOneLineNeedsOneMark(t *testing.T) {
	d, _ := loadtest.Try(t, Loader(), "a.json", "["+strings.Repeat(`{"a":1,"b":2},`, 1000)+`{"last":3}]`)
	loadtest.Cited(t, d, "last", sdk.Mark{Line: 1})
	if len(d.Marks) != 1 {
		t.Errorf("it has %d marks", len(d.Marks))
	}
}

func TestALongListOfNumbersIsWrapped(t *testing.T) {
	d, _ := loadtest.Try(t, Loader(), "a.json", `{"x": [`+strings.Repeat("1.5,\n", 999)+"7]}")
	lines := strings.Split(strings.TrimSpace(d.Text), "\n")
	if len(lines) != 5 || strings.Count(d.Text, "1.5") != 999 || !strings.HasPrefix(lines[4], "x: 1.5, 1.5") {
		t.Errorf("got %d lines: %.100q", len(lines), d.Text)
	}
}

const manifest = `%YAML 1.1
---
# about the defaults
defaults: &usual
  wait: 5 # seconds
  motto: |
    - not an item
    # nor a comment
servers:
- name: oak
  <<: *usual
  ports: [1,
    2]
  disks:
    - - size: 1
        kind: fast
      - size: 2
# between items
-
  name: elm
  note: "two
    lines"
- &third
  name: ash
- |
  key: only text
:symbol:
  :inner: 1
.hidden: 2
? complex
: value
"quoted: key":
  deep:
    deeper: !Ref bucket
--- {flow: true}
---
- last: *third
`

// citedLines returns each line of text that is no comment, with the line of the file that it cites.
func citedLines(t *testing.T, text string, pieceSize int) (lines []string, comments int) {
	t.Helper()
	w := new(compose.Writer)
	err := readYAMLInPieces(w, text, pieceSize)
	if err != nil {
		t.Fatalf("in pieces of %d bytes: %v", pieceSize, err)
	}
	documents, _ := w.Finish("")
	d := documents[0]
	at := 0
	for line := range strings.Lines(d.Text) {
		if line != "\n" && line[0] != '#' {
			lines = append(lines, fmt.Sprint(loadtest.Place(d, at).Line, " ", line))
		}
		at += len(line)
	}
	return lines, strings.Count(d.Text, "#")
}

func TestYAMLReadsAlikeHoweverItIsCut(t *testing.T) {
	want, wantComments := citedLines(t, manifest, len(manifest))
	for size := range len(manifest) {
		got, comments := citedLines(t, manifest, size)
		if !slices.Equal(got, want) || comments != wantComments {
			t.Fatalf("in pieces of %d bytes, with %d comments:\n%s\nwant %d and:\n%s",
				size, comments, got, wantComments, want)
		}
	}
}

func FuzzYAMLPieces(f *testing.F) {
	f.Add(manifest, 20)
	f.Fuzz(func(t *testing.T, text string, pieceSize int) {
		w := new(compose.Writer)
		err := readYAMLInPieces(w, text, pieceSize)
		documents, _ := w.Finish("")
		if err == nil && len(documents) > 0 && !utf8.ValidString(documents[0].Text) {
			t.Errorf("%q", documents[0].Text)
		}
	})
}

func TestAValueTooLargeToParseIsIndexedAsText(t *testing.T) {
	list := "[" + strings.Repeat("1234567,", maxParsedBytes/8) + "0]"
	for name, data := range map[string]string{"a.yaml": "a: " + list, "a.toml": "a = " + list} {
		d, _ := loadtest.Try(t, Loader(), name, data)
		if d.Text != data || len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], "over 16 MB") {
			t.Errorf("%s: %q", name, d.Warnings)
		}
	}
}

func TestAFileThatKeysWouldSwellIsIndexedAsText(t *testing.T) {
	data := `{"` + strings.Repeat("key ", 100) + `": [` + strings.Repeat(`"a",`, 200_000) + `"b"]}`
	d, _ := loadtest.Try(t, Loader(), "a.json", data)
	if d.Text != data || len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], "too large") {
		t.Errorf("%q %.300q", d.Warnings, d.Text)
	}
}
