package data

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

var blob = strings.Repeat("iVBORw0KGgo+", 40)

var files = []struct {
	name, data, text, words string
	line                    int
}{
	{"a.json", "{\n\"db\": {\"port\": 5432,\n \"hosts\": [\"a\", \"b\"]},\n\"note\": \"caf\\u00e9\\nbar\", \"logo\": \"data:image/png;base64," + blob + "\"}",
		"db.port: 5432\ndb.hosts: a, b\nnote: café\n  bar\nlogo: data:image/png;base64,(base64)", "hosts", 3},
	{"a.json", "[{\"a\": 1},\n{\"a\": [[2], {\"b\": null}]}]", "a: 1\n\na: 2\na.b: null", "null", 2},
	{"a.jsonl", "{\"a\": 1}\n\n{\"a\": \n{\"a\": 3}\n", "a: 1\n\n{\"a\":\n\na: 3", "3", 4},
	{"a.YML", "base: &b\n  # in seconds\n  wait: 5\nother: *b\n---\n- name: x\n", "# in seconds\nbase.wait: 5\nother: *b\n\nname: x",
		"name", 6},
	{"a.toml", "title = 'T'\n\n[[db.replica]]\n# the first\nport = 1\nopts = {ssl = true}\n",
		"title: T\n\n# the first\ndb.replica.port: 1\ndb.replica.opts.ssl: true", "ssl", 6},
	{"a.xml", "<?xml version='1.0' encoding='ISO-8859-15'?>\n<shop xmlns='x'>\n<item id='7'>\n<note>5 \xa4 <b>or</b> less</note></item></shop>",
		"shop.item.@id: 7\nshop.item.note: 5 € or less", "less", 4},
	{"a.json", "// settings\n{\n\"url\": \"http://a/*b*/\", /* the\nrest */\n\"tabs\": [2, 4,],\n}",
		"// settings\n\nurl: http://a/*b*/\n/* the rest */\ntabs: 2, 4", "tabs", 5},
	{"a.json", `{"a": "\ud83c\udf32 \ud83c \"\/\\", "b": NaN, "c": {}}`, "a: 🌲 \ufffd \"/\\\nb: NaN\nc:", "c:", 1},
	{"a.jsonl", "1, \"cut\": 2}\n{\"a\": 1}\n", "1, \"cut\": 2}\n\na: 1", "a: 1", 2},
	{"a.yaml", "bucket: !Ref logs\n[a, b]: both\n", "bucket: !Ref logs\na b: both", "both", 2},
	{"a.toml", "a = '" + strings.Repeat("[", 300) + "'\nb = [\n 1, # one\n 2]",
		"a: " + strings.Repeat("[", 300) + "\nb: 1\n# one\nb: 2", "b: 2", 4},
	{"a.xml", `<p>10<sup>6</sup> on <d>1</d><m id="x">2</m>, <math><msup><mi>x</mi><mn>2</mn></msup></math></p>`,
		"p.m.@id: x\np: 10⁶ on 1 2, x²", "on", 1},
	{"a.xml", "<marks>\n<math><term>1</term><grade>2</grade></math></marks>",
		"marks.math.term: 1\nmarks.math.grade: 2", "grade", 2},
	{"a.json", `{"` + strings.Repeat("k", 300) + `": {"a": 1}}`, "…" + strings.Repeat("k", 198) + ".a: 1", "a: 1", 1},
}

func TestValuesStandBesideTheirKeys(t *testing.T) {
	for _, f := range files {
		t.Run(f.name, func(t *testing.T) {
			loadtest.Cited(t, loadtest.Want(t, Loader(), f.name, f.data, f.text), f.words, sdk.Mark{Line: f.line})
		})
	}
}

func TestEachItemOfALongListIsARecord(t *testing.T) {
	for name, data := range map[string]string{
		"a.json": `{"all": {"tree": [` + strings.Repeat(`{"name": "oak", "age": 3},`, 99) + `{"name": "oak", "age": 3}]}}`,
		"a.yaml": "all:\n tree:\n" + strings.Repeat("  - {name: oak, age: 3}\n", 100),
		"a.xml":  "<all>" + strings.Repeat("<tree><name>oak</name><age>3</age></tree>", 100) + "</all>",
	} {
		d, _ := loadtest.Try(t, Loader(), name, data)
		loadtest.Blocks(t, d, sdk.BlockRecord, strings.Split(strings.Repeat("|all.tree.name: oak\nall.tree.age: 3", 100), "|")[1:]...)
	}
}

func TestMalformedFilesAreIndexedAsText(t *testing.T) {
	for name, data := range map[string]string{"a.json": "{\n\"a\": 1 2}", "a.yaml": "a: [1\nb: 2", "a.toml": "a = = 1", "a.xml": "<a><b></a>", "a.ipynb": "{"} {
		if d := loadtest.Want(t, Loader(), name, data, data); len(d.Warnings) != 1 {
			t.Errorf("%s: %q", name, d.Warnings)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, n := range []int{300, 20_000} {
		lists := strings.Repeat("[", n) + strings.Repeat("]", n)
		for name, data := range map[string]string{"a.json": lists, "a.yaml": lists, "a.toml": "a = " + lists, "a.xml": strings.Repeat("<a>", n)} {
			loadtest.Refused(t, Loader(), name, data, sdk.TooLarge)
		}
	}
}

var notebook = `{"cells": [{"cell_type": "markdown", "source": ["# Rain\n", "It fell."]},
 {"cell_type": "code", "source": "plot()", "outputs": [{"data": {"image/png": "` + blob + `", "text/plain": ["<Figure>"]}},
  {"text": ["\u001b[1m42 mm\n"]}, {"ename": "KeyError", "evalue": "x"}]}]}`

func TestNotebook(t *testing.T) {
	d := loadtest.Want(t, Loader(), "a.ipynb", notebook, "# Rain\n\nIt fell.\n\n```\nplot()\n```\n\n42 mm\n\nKeyError: x")
	if loadtest.Cited(t, d, "42", sdk.Mark{Part: "cell=2"}); d.Title != "Rain" {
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
