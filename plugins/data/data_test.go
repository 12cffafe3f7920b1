package data

import (
	"slices"
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

var blob = strings.Repeat("iVBORw0KGgo+", 40)

var files = []struct {
	name, data, text string
	// The words must be cited at this line of the file.
	words string
	line  int
}{
	{
		name: "a.json",
		data: "{\n\"db\": {\"port\": 5432,\n \"hosts\": [\"a\", \"b\"]},\n" +
			"\"note\": \"caf\\u00e9\\nbar\", \"logo\": \"data:image/png;base64," + blob + "\"}",
		text:  "db.port: 5432\ndb.hosts: a, b\nnote: café\n  bar\nlogo: data:image/png;base64,(base64)",
		words: "hosts", line: 3,
	},
	{
		name:  "a.json",
		data:  "[{\"a\": 1},\n{\"a\": [[2], {\"b\": null}]}]",
		text:  "a: 1\n\na: 2\na.b: null",
		words: "null", line: 2,
	},
	{
		name:  "a.jsonl",
		data:  "{\"a\": 1}\n\n{\"a\": \n{\"a\": 3}\n",
		text:  "a: 1\n\n{\"a\":\n\na: 3",
		words: "3", line: 4,
	},
	{
		name:  "a.YML",
		data:  "base: &b\n  # in seconds\n  wait: 5\nother: *b\n---\n- name: x\n",
		text:  "# in seconds\nbase.wait: 5\nother: *b\n\nname: x",
		words: "name", line: 6,
	},
	{
		name:  "a.toml",
		data:  "title = 'T'\n\n[[db.replica]]\n# the first\nport = 1\nopts = {ssl = true}\n",
		text:  "title: T\n\n# the first\ndb.replica.port: 1\ndb.replica.opts.ssl: true",
		words: "ssl", line: 6,
	},
	{
		name: "a.xml",
		data: "<?xml version='1.0' encoding='ISO-8859-15'?>\n" +
			"<shop xmlns='x'>\n<item id='7'>\n<note>5 \xa4 <b>or</b> less</note></item></shop>",
		text:  "shop.item.@id: 7\nshop.item.note: 5 € or less",
		words: "less", line: 4,
	},
	{
		name:  "a.json",
		data:  "// settings\n{\n\"url\": \"http://a/*b*/\", /* the\nrest */\n\"tabs\": [2, 4,],\n}",
		text:  "// settings\n\nurl: http://a/*b*/\n/* the rest */\ntabs: 2, 4",
		words: "tabs", line: 5,
	},
	{
		name:  "a.json",
		data:  `{"a": "\ud83c\udf32 \ud83c \"\/\\", "b": NaN, "c": {}}`,
		text:  "a: 🌲 \ufffd \"/\\\nb: NaN\nc:",
		words: "c:", line: 1,
	},
	{
		name:  "a.jsonl",
		data:  "1, \"cut\": 2}\n{\"a\": 1}\n",
		text:  "1, \"cut\": 2}\n\na: 1",
		words: "a: 1", line: 2,
	},
	{
		name:  "a.yaml",
		data:  "bucket: !Ref logs\n[a, b]: both\n",
		text:  "bucket: !Ref logs\na b: both",
		words: "both", line: 2,
	},
	{
		name:  "a.toml",
		data:  "a = '" + strings.Repeat("[", 300) + "'\nb = [\n 1, # one\n 2]",
		text:  "a: " + strings.Repeat("[", 300) + "\nb: 1\n# one\nb: 2",
		words: "b: 2", line: 4,
	},
	{
		name:  "a.xml",
		data:  `<p>10<sup>6</sup> on <d>1</d><m id="x">2</m>, <math><msup><mi>x</mi><mn>2</mn></msup></math></p>`,
		text:  "p.m.@id: x\np: 10⁶ on 1 2, x²",
		words: "on", line: 1,
	},
	{
		name:  "a.xml",
		data:  "<marks>\n<math><term>1</term><grade>2</grade></math></marks>",
		text:  "marks.math.term: 1\nmarks.math.grade: 2",
		words: "grade", line: 2,
	},
	{
		name:  "a.json",
		data:  `{"` + strings.Repeat("k", 300) + `": {"a": 1}}`,
		text:  "…" + strings.Repeat("k", 198) + ".a: 1",
		words: "a: 1", line: 1,
	},
}

func TestValuesStandBesideTheirKeys(t *testing.T) {
	for _, f := range files {
		t.Run(f.name, func(t *testing.T) {
			loadtest.Cited(t, loadtest.Want(t, Loader(), f.name, f.data, f.text), f.words, sdk.Mark{Line: f.line})
		})
	}
}

func TestEachItemOfALongListIsARecord(t *testing.T) {
	const oak = `{"name": "oak", "age": 3}`
	for name, data := range map[string]string{
		"a.json": `{"all": {"tree": [` + strings.Repeat(oak+",", 99) + oak + `]}}`,
		"a.yaml": "all:\n tree:\n" + strings.Repeat("  - {name: oak, age: 3}\n", 100),
		"a.xml":  "<all>" + strings.Repeat("<tree><name>oak</name><age>3</age></tree>", 100) + "</all>",
	} {
		d, _ := loadtest.Try(t, Loader(), name, data)
		loadtest.Blocks(t, d, sdk.BlockRecord, slices.Repeat([]string{"all.tree.name: oak\nall.tree.age: 3"}, 100)...)
	}
}

func TestMalformedFilesAreIndexedAsText(t *testing.T) {
	for name, data := range map[string]string{
		"a.json": "{\n\"a\": 1 2}", "a.yaml": "a: [1\nb: 2", "a.toml": "a = = 1", "a.xml": "<a><b></a>", "a.ipynb": "{",
	} {
		d := loadtest.Want(t, Loader(), name, data, data)
		if len(d.Warnings) != 1 {
			t.Errorf("%s: %q", name, d.Warnings)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, n := range []int{300, 20_000} {
		lists := strings.Repeat("[", n) + strings.Repeat("]", n)
		for name, data := range map[string]string{
			"a.json": lists, "a.yaml": lists, "a.toml": "a = " + lists, "a.xml": strings.Repeat("<a>", n),
		} {
			loadtest.Refused(t, Loader(), name, data, sdk.TooLarge)
		}
	}
}

var notebook = `{"cells": [{"cell_type": "markdown", "source": ["# Rain\n", "It fell."]},
 {"cell_type": "code", "source": "plot()", "outputs": [
  {"data": {"image/png": "` + blob + `", "text/plain": ["<Figure>"]}},
  {"text": ["\u001b[1m42 mm\n"]}, {"ename": "KeyError", "evalue": "x"}]}]}`

func TestNotebook(t *testing.T) {
	const want = "# Rain\n\nIt fell.\n\n```\nplot()\n```\n\n42 mm\n\nKeyError: x"
	d := loadtest.Want(t, Loader(), "a.ipynb", notebook, want)
	loadtest.Cited(t, d, "42", sdk.Mark{Part: "cell=2"})
	if d.Title != "Rain" {
		t.Error(d.Title)
	}
}

func TestNotebookOutputs(t *testing.T) {
	d := loadtest.Want(t, Loader(), "a.ipynb", `{"cells": [{"outputs": [
		{"data": {"text/html": ["<p>Rain <b>fell</b>"], "text/plain": "<IPython.core.display.HTML object>"}},
		{"name": "stdout", "text": "<Response [200]>"},
		{"text": "`+strings.Repeat("1 ", 3000)+`"}]}]}`,
		"Rain fell\n\n<Response [200]>\n\n"+strings.Repeat("1 ", 2000)+"…")
	if len(d.Warnings) != 1 || !strings.Contains(d.Warnings[0], "cell 1") {
		t.Error(d.Warnings)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(".ipynb", notebook)
	for _, file := range files {
		f.Add(file.name, file.data)
	}
	f.Fuzz(func(t *testing.T, name, data string) { _, _ = loadtest.Try(t, Loader(), name, data) })
}
