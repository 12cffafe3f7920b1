package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/anole/anole/"

// A layer is a folder, and the folders of this module that its packages may import from.
type layer struct {
	folder    string
	mayImport []string
}

// layers are those of docs/architecture.md. A package belongs to the first that contains it.
var layers = []layer{
	{"cmd/bench", []string{"cmd", "host", "index", "internal", "plugins", "sdk", "store"}},
	{"cmd", []string{"cmd", "host", "index", "internal", "plugins/stock", "sdk"}},
	{"examples", []string{"host", "plugins/stock", "sdk"}},
	{"plugins/stock", []string{"plugins", "host/plugin", "host/wasm", "internal", "sdk"}},
	{"plugins", []string{"plugins", "internal/cachedir", "internal/simd", "internal/wasmcache", "sdk"}},
	{"host/gateway", []string{"host", "index", "internal", "sdk"}},
	{"host/web", []string{"host", "internal", "sdk"}},
	{"host/mcp", []string{"host", "internal", "sdk"}},
	{"host", []string{"host/internal", "host/plugin", "store", "index", "internal", "sdk"}},
	{"store", []string{"store", "index", "internal", "sdk"}},
	{"index", []string{"index", "internal", "sdk"}},
	{"internal", []string{"internal", "sdk"}},
	{"sdk", []string{"sdk"}},
}

// libraryUsers has the only folders that may import each of these libraries.
var libraryUsers = map[string][]string{
	"go.etcd.io/bbolt":                {"store"},
	"github.com/opensearch-project":   {"internal/opensearch/rest"},
	"github.com/spf13":                {"cmd"},
	"github.com/yalue/onnxruntime_go": {"plugins/onnx"},
	// The generator runs each stock module once, to ask for its description.
	"github.com/extism": {"host/wasm", "plugins/stock/internal/generate"},
	// PDFium and tree-sitter are not Extism modules, and have runtimes of their own.
	"github.com/tetratelabs/wazero": {
		"host/wasm", "plugins/stock/internal/generate", "plugins/pdf", "plugins/code/internal/treesitter",
	},
}

func isUnder(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return path == folder || strings.HasPrefix(path, folder+"/")
	})
}

func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	list := exec.Command("go", "-C", "../..", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")
	listing, err := list.Output()
	must(t, err)
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], module)
		at := slices.IndexFunc(layers, func(l layer) bool { return isUnder(pkg, l.folder) })
		if at < 0 {
			t.Fatalf("%s is in no layer", pkg)
		}

		for _, imported := range fields[1:] {
			folder, isOurs := strings.CutPrefix(imported, module)
			if isOurs && !isUnder(folder, layers[at].mayImport...) {
				t.Errorf("%s must not import %s", pkg, imported)
			}
			// Only the standard library has no dot in its paths.
			if pkg == "sdk" && strings.Contains(imported, ".") {
				t.Errorf("sdk must import only the standard library, and not %s", imported)
			}
			for library, users := range libraryUsers {
				if isUnder(imported, library) && !isUnder(pkg, users...) {
					t.Errorf("%s imports %s, which only %q may", pkg, imported, users)
				}
			}
		}
	}
}
