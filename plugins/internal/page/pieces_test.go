package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/compose"
)

// linesOf writes a page in pieces of a size, and returns the lines that are not blank.
func linesOf(t *testing.T, source string, size int) (lines []string, count int) {
	t.Helper()
	w := new(compose.Writer)
	for piece := range pieces(source, size) {
		root, err := Parse(piece)
		if err != nil {
			t.Fatal(err)
		}
		Write(w, root, false)
		count++
	}
	documents, err := w.Finish("")
	if err != nil {
		t.Fatal(err)
	}
	return strings.FieldsFunc(documents[0].Text, func(r rune) bool { return r == '\n' }), count
}

func repeat(format string) string {
	var text strings.Builder
	for i := range 50 {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestPiecesReadAsTheWholePage(t *testing.T) {
	source := "<title>a<p>b</title><main>" + repeat("<h2>Part %d</h2><p>Some <b>words</b><script>'<p>'</script>") +
		"</p><div hidden>" + repeat("<p>unseen %d") + "</div><del>" + repeat("<p>old %d</p>") + "</del>" +
		"<ol start=7>" + repeat("<li>step %d<ul><li>detail</ul>") + "</ol>"
	want, _ := linesOf(t, source, len(source))
	got, count := linesOf(t, source, 200)
	if count < 20 || !slices.Equal(got, want) {
		t.Errorf("%d pieces give\n%q\nwant\n%q", count, got, want)
	}
}

func TestEachPieceOfATableHasItsHeader(t *testing.T) {
	source := "<table><thead><tr><th>Bus<th>Stop</thead><tbody>" + repeat("<tr><td rowspan=2>%d<td>Mill<tr><td>Pier")
	want, _ := linesOf(t, source, len(source))
	got, count := linesOf(t, source, 200)
	isHeader := func(line string) bool { return line == "| Bus | Stop |" || line == "|---|---|" }
	length := len(got)
	rows := slices.DeleteFunc(got, isHeader)
	if count < 10 || length-len(rows) != 2*count || !slices.Equal(rows, want[2:]) {
		t.Errorf("%d pieces give %d lines, with the rows %q", count, length, rows)
	}
}

func FuzzPieces(f *testing.F) {
	f.Add("<table><tr><th>a<tr><td rowspan=2><OL><li>b</table><svg/>")
	f.Fuzz(func(t *testing.T, source string) {
		length := 0
		for piece := range pieces(source, 5) {
			length += len(piece)
		}
		if length < len(source) {
			t.Errorf("the pieces have %d of %d bytes", length, len(source))
		}
	})
}
