package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/anole/anole/"

type layer struct {
	folder string
	may    []string
}

func under(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(f string) bool { return path == f || strings.HasPrefix(path, f+"/") })
}

// TestImportsRunOneWay holds the tree to the layers in docs/architecture.md.
func TestImportsRunOneWay(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	must(t, err)
	// The first rule that fits a package lists the folders that it may import from.
	layers := []layer{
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
	owners := map[string]string{
		"go.etcd.io/bbolt": "store", "github.com/extism": "host/wasm", "github.com/tetratelabs/wazero": "host/wasm",
		"github.com/yalue/onnxruntime_go": "plugins/onnx", "github.com/spf13": "cmd", "github.com/opensearch-project": "internal/opensearch/rest",
	}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], module)
		at := slices.IndexFunc(layers, func(l layer) bool { return under(pkg, l.folder) })
		if at < 0 {
			t.Fatalf("%s is in no layer", pkg)
		}
		for _, imported := range fields[1:] {
			own, ours := strings.CutPrefix(imported, module)
			if ours && !under(own, layers[at].may...) || pkg == "sdk" && strings.Contains(imported, ".") {
				t.Errorf("%s must not import %s", pkg, imported)
			}
			for library, owner := range owners {
				// PDFium and tree-sitter are not Extism modules, and have runtimes of their own.
				ownRuntime := under(pkg, "plugins/pdf", "plugins/code/internal/treesitter") && strings.Contains(library, "wazero")
				isBuildTool := pkg == "plugins/stock/internal/generate"
				if under(imported, library) && !under(pkg, owner) && !ownRuntime && !isBuildTool {
					t.Errorf("%s imports %s, which only %s may", pkg, imported, owner)
				}
			}
		}
	}
}
