package text

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

func TestEncodedPicturesAreLeftOut(t *testing.T) {
	line := strings.Repeat("iVB0Rw+/", 9)
	note := "A ![gate](data:image/png;base64," + line + line + "==) b\n<img src=\"data:image/gif;base64," +
		line + "\n" + line + "\nAA==\">\n\n[1]: data:image/png;base64," + line + line + "\nLast data:text/plain;base64,SGk="
	d := loadtest.Want(t, Loader(), "a.md", note, "A ![gate](data:image/png;base64,…) b\n"+
		"<img src=\"data:image/gif;base64,…\n\n\">\n\n[1]: data:image/png;base64,…\nLast data:text/plain;base64,SGk=")
	loadtest.Cited(t, d, "Last", sdk.Mark{Line: 7})

	const words = "---\nexcalidraw-plugin: parsed\n---\n## Text Elements\nBoiler ^a1\n"
	for _, shapes := range []string{"```compressed-json\nN4KAkARALg\n\nngDgUwg==\n```", "```json\n{\"type\": 1}\n\n\n```"} {
		note := words + "%%\n## Drawing\n" + shapes + "\n%%\n"
		loadtest.Want(t, Loader(), "a.excalidraw.md", note, "## Text Elements\nBoiler ^a1")
		d, _ := loadtest.Try(t, Loader(), "a.excalidraw.md", note+"Added")
		loadtest.Cited(t, d, "Added", sdk.Mark{Line: 14})
	}
}

func TestTablesKnowTheirHeaders(t *testing.T) {
	for _, c := range []struct{ name, before, header, rest string }{
		{"a.md", "Text\n\n", "| a | b |\n|---|---|", "\n| 1 | 2 |"},
		{"a.md", "", "<table>\n<tr><th>a</th></tr>", "\n<tr><td>1</td></tr></table>"},
		{"a.md", "", "", "<table>\n<tr><td>1</td></tr></table>"},
		{"a.adoc", "", "|===\n|a |b", "\n\n|1 |2\n|==="},
		{"a.adoc", "[%header]\n", "|===\n|a |b", "\n|1 |2\n|==="},
		{"a.adoc", "", "", "|===\n|1 |2\n|3 |4\n|==="},
		{"a.rst", "Text\n\n", "+---+\n| a |\n+===+", "\n| 1 |\n+---+"},
		{"a.rst", "", "=== ===\na   b\n=== ===", "\n1   2\n=== ==="},
		{"a.rst", "", "", "=== ===\n1   2\n=== ==="},
	} {
		d, err := loadtest.Try(t, Loader(), c.name, c.before+c.header+c.rest)
		if err != nil || len(d.Blocks) != 1 {
			t.Fatalf("%q gave %v, %v", c.header+c.rest, d.Blocks, err)
		}
		table := d.Blocks[0]
		if got := d.Text[table.Start:max(table.HeaderEnd, table.Start)]; got != c.header || table.Kind != sdk.BlockTable {
			t.Errorf("the header of %q is %q", c.header+c.rest, got)
		}
	}
}
