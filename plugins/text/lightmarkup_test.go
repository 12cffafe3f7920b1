package text

import (
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

const (
	rst  = "=====\nGuide\n=====\n\nSetup\n=====\n\nRun::\n\n  Not\n  ---\n\nMore\n----\n\n----\n\nUse\n==="
	adoc = "= Guide\n\n== Setup\n\n----\n== Not\n----\n\n|===\n|a\n|==="
	log  = "2025-03-01 10:00:00 failed\nTraceback:\n  at 10:00:00\n\n[10:00:01] again"
)

func TestOtherFormatsHaveTheirStructure(t *testing.T) {
	d := loadtest.Want(t, Loader(), "a.RST", rst, rst)
	loadtest.Blocks(t, d, sdk.BlockHeading, "#Guide", "##Setup", "###More", "##Use")
	loadtest.Blocks(t, d, sdk.BlockCode, "\n  Not\n  ---")
	d = loadtest.Want(t, Loader(), "a.adoc", adoc, adoc)
	loadtest.Blocks(t, d, sdk.BlockHeading, "#Guide", "##Setup")
	loadtest.Blocks(t, d, sdk.BlockTable, "|===\n|a\n|===")
	if d.Title != "Guide" {
		t.Error(d.Title)
	}
	d = loadtest.Want(t, Loader(), "a.log", log, log)
	loadtest.Blocks(t, d, sdk.BlockRecord, "2025-03-01 10:00:00 failed\nTraceback:\n  at 10:00:00", "[10:00:01] again")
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
		got := d.Text[table.Start:max(table.HeaderEnd, table.Start)]
		if got != c.header || table.Kind != sdk.BlockTable {
			t.Errorf("the header of %q is %q", c.header+c.rest, got)
		}
	}
}

func FuzzSections(f *testing.F) {
	for _, seed := range []string{rst, adoc, log} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		for extension := range scanners {
			_, _ = loadtest.Try(t, Loader(), extension, data)
		}
	})
}
