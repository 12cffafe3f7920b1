package table

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

var tables = map[string]struct{ csv, want string }{
	"decimal commas": {
		"item;price\nglue;1,50\ntape;2,25\n",
		"item | price\nitem: glue | price: 1,50\nitem: tape | price: 2,25",
	},
	"title rows": {
		"Stock\nas of May,,\n\nitem,n,bin\nglue,3,\n",
		"Stock\nas of May\nitem | n | bin\nitem: glue | n: 3",
	},
	"a word for a figure": {
		"host,port\nalpha,default\nbeta,8080\n",
		"host | port\nhost: alpha | port: default\nhost: beta | port: 8080",
	},
	"no first figure": {
		"item,count\ntape,n/a\nglue,3\n",
		"item | count\nitem: tape | count: n/a\nitem: glue | count: 3",
	},
	"Excel's hint":     {"sep=:\r\na:b\r\n1:2\r\n", "a | b\na: 1 | b: 2"},
	"spaces":           {"name, note\nfern, \"green, tall\"\n", "name | note\nname: fern | note: green, tall"},
	"a fence":          {"\n```csv\na,b\nx,1\n```\n", "a | b\na: x | b: 1"},
	"no header":        {"glue\t3\ntape\t4\n", "glue | 3\ntape | 4"},
	"years":            {"town,2020,2021\nVigo,5,6\n", "town | 2020 | 2021\ntown: Vigo | 2020: 5 | 2021: 6"},
	"a gap":            {"a,b\nx,1\n,\ny,2\nz,3\n", "a | b\na: x | b: 1\na: y | b: 2\na: z | b: 3"},
	"two tables":       {"a,b\nx,1\n\nc,d\ny,2\n", "a | b\na: x | b: 1\n\nc | d\nc: y | d: 2"},
	"an open quote":    {"a|b\n\"x|1\ny|2\n", "a | b\na: x|1\na: y | b: 2"},
	"inches":           {"a,b\n5\" nail,1\n", "a | b\na: 5\" nail | b: 1"},
	"one column":       {"note\nat 10:30\nlater\n", "note\nat 10:30\nlater"},
	"too many columns": {"a,b\n1,2,3\n", "a | b\na: 1 | b: 2 | 3"},
}

func TestValuesStandBesideTheirNames(t *testing.T) {
	for name, c := range tables {
		t.Run(name, func(t *testing.T) { loadtest.Want(t, Loader(), "a.csv", c.csv, c.want) })
	}
}

func TestRowsAndLinesAreThoseThatPeopleSee(t *testing.T) {
	const csv = "a,b\n\"one\ntwo\",1\n\nthree,2\n"
	d := loadtest.Want(t, Loader(), "a.csv", csv, "a | b\na: one two | b: 1\na: three | b: 2")
	loadtest.Cited(t, d, "one", sdk.Mark{Line: 2, Row: 2})
	loadtest.Cited(t, d, "three", sdk.Mark{Line: 5, Row: 4})
	loadtest.Blocks(t, d, sdk.BlockTable, strings.TrimSpace(d.Text))

	fenced := loadtest.Want(t, Loader(), "a.csv", tables["a fence"].csv, tables["a fence"].want)
	loadtest.Cited(t, fenced, "x", sdk.Mark{Line: 4, Row: 2})
}

func TestATableWithoutValuesIsRefused(t *testing.T) {
	loadtest.Refused(t, Loader(), "a.csv", ",,\n,,\n", sdk.NoText)
}

func TestATableThatNamesWouldSwellIsKeptAsTyped(t *testing.T) {
	name := strings.Repeat("depth", 12)
	header := "north " + name + ",south " + name + ",east " + name
	data := "\n" + header + "\n" + strings.Repeat("1,2,3\n", 250_000) + "7,8,9\n"
	d, err := loadtest.Try(t, Loader(), "a.csv", data)
	if err != nil || d.Text != data[1:] || d.Text[:d.Blocks[0].HeaderEnd] != header || len(d.Warnings) != 1 {
		t.Fatalf("%v %q %.300q", err, d.Warnings, d.Text)
	}
	loadtest.Cited(t, d, "7,8,9", sdk.Mark{Line: 250_003})
}

func FuzzLoad(f *testing.F) {
	for _, c := range tables {
		f.Add(c.csv)
	}
	f.Fuzz(func(t *testing.T, data string) { _, _ = loadtest.Try(t, Loader(), "a.csv", data) })
}
