package code

import (
	"strings"
	"testing"

	"github.com/anole/anole/plugins/internal/loadtest"
	"github.com/anole/anole/sdk"
)

var method = "    /**\n     * Adds.\n     */\n    int add() {\n" + strings.Repeat("        n++;\n\n", 90) + "    }"

// sources has the declarations of each file, which are joined by blank lines.
var sources = map[string][]string{
	"a.go": {
		"package a",
		"// A is.\nfunc A() {\n\tx := '`'\n\n\ty()\n}",
		"const s = `\n\nfunc no() {}\n`",
		"var z = \"/*\"",
	},
	"a.PY": {
		"@cache\ndef a():\n    \"\"\"Doc.\n\nnot code\n\"\"\"\n\n    pass",
		"try:\n    b()\n\nexcept E:\n    pass",
	},
	"a.rb":   {"def a\n  1\n\nend", "def b\nend"},
	"a.java": {"class A {\n    int n;", method, method + "\n}"},
}

func TestEachDeclarationIsARecord(t *testing.T) {
	for name, declarations := range sources {
		text := strings.Join(declarations, "\n\n")
		d := loadtest.Want(t, Loader(), name, strings.ReplaceAll(text, "\n", "\r\n"), text)
		loadtest.Blocks(t, d, sdk.BlockRecord, declarations...)
	}
	d := loadtest.Want(t, Loader(), "a.c", "int a()\n{\n  b();\n}\nint c();", "int a()\n{\n  b();\n}\nint c();")
	loadtest.Blocks(t, d, sdk.BlockRecord, "int a()\n{\n  b();\n}", "int c();")
	loadtest.Cited(t, d, "c()", sdk.Mark{Line: 5})
}

func FuzzLoad(f *testing.F) {
	for name, declarations := range sources {
		f.Add(name, strings.Join(declarations, "\n\n"))
	}
	for _, s := range samples(f) {
		f.Add(s.name, s.source)
	}
	f.Fuzz(func(t *testing.T, name, data string) { _, _ = loadtest.Try(t, Loader(), name, data) })
}
